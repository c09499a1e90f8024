#!/usr/bin/env python3
"""Measures what MPS and the tuner gain on one NVIDIA GPU, as ratios within this run.
tests/hardware/run calls it, and docs/hardware.md explains the tables."""
import argparse
import contextlib
import json
import math
import os
import random
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from workloads import HELD_OUT, MAIN, WORKLOADS

HERE = os.path.dirname(os.path.realpath(__file__))
CONTROL = "nvidia-cuda-mps-control"
CONNECTIONS = "CUDA_DEVICE_MAX_CONNECTIONS", "CUDA_DEVICE_MAX_COPY_CONNECTIONS"
Rates = dict[str, float]


@dataclass
class Setup:
    options: str | None = None  # gpurun's; None launches without it
    site_daemon: bool = False
    env: dict[str, str] = field(default_factory=dict)


def say(text: str) -> None:
    print(time.strftime("%T"), text, file=sys.stderr, flush=True)


def output_of(command: list[str], env: dict[str, str], stdin: str = "", cwd: str = ".") -> str:
    """No time limit: a signal to an MPS client with work in flight can hang the GPU."""
    done = subprocess.run(command, env={**os.environ, **env}, input=stdin, capture_output=True,
                          text=True, cwd=cwd)
    if done.returncode != 0 or "warning:" in done.stderr:
        raise RuntimeError(f"{shlex.join(command)}\n{done.stdout}{done.stderr}")
    return done.stdout


@contextlib.contextmanager
def private_pipes(start_daemon: bool) -> Iterator[dict[str, str]]:
    """The variables of a new pipe directory, whose daemon is quit at the end."""
    with tempfile.TemporaryDirectory(dir="/tmp") as pipes:
        env = {"CUDA_MPS_PIPE_DIRECTORY": pipes, "CUDA_MPS_LOG_DIRECTORY": pipes}
        if start_daemon:
            subprocess.run([CONTROL, "-d"], env={**os.environ, **env}, check=True)
        try:
            yield env
        finally:
            if os.path.exists(f"{pipes}/control"):
                output_of([CONTROL], env, "quit\n")


def print_table(title: str, columns: dict[str, Rates]) -> None:
    """A row for each workload, and the geometric mean of each set of them."""
    def print_row(name: str, cells: list[str]) -> None:
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    print()
    print_row(title, list(columns))
    print_row("---", ["---"] * len(columns))
    for label, group in ("main", MAIN), ("held out", HELD_OUT):
        names = [name for name in group if all(name in column for column in columns.values())]
        for name in names:
            print_row(name, [f"{column[name]:.2f}" for column in columns.values()])
        if names:
            print_row(f"**geometric mean, {label}**",
                      [f"**{statistics.geometric_mean(column[name] for name in names):.2f}**"
                       for column in columns.values()])


def ratios(rates: Rates, base: Rates) -> Rates:
    return {name: rate / base[name] for name, rate in rates.items()}


@dataclass
class Benchmark:
    gpurun: str
    mpirun: str
    probe: str
    ranks: list[int]
    rounds: int
    seconds: float
    workloads: list[str]
    limit: float
    began: float = field(default_factory=time.monotonic)

    def launcher(self, ranks: int, options: str | None) -> list[str]:
        if time.monotonic() - self.began > self.limit:
            sys.exit("the time of --limit is up")
        return [self.mpirun, "-np", str(ranks),
                *([] if options is None else [self.gpurun, *options.split()])]

    def program(self, names: list[str]) -> list[str]:
        return [sys.executable, f"{HERE}/workloads.py", "--seconds", str(self.seconds), *names]

    def launch(self, ranks: int, setup: Setup) -> Rates:
        with private_pipes(setup.site_daemon) as pipes:
            lines = output_of(self.launcher(ranks, setup.options) + self.program(self.workloads),
                              {**pipes, **setup.env}).splitlines()
        rates = {name: float(rate) for name, _, rate in map(str.split, lines)}
        say(f"{ranks} ranks, {setup}: {json.dumps(rates)}")
        return rates

    def measure(self, ranks: int, setups: dict[str, Setup]) -> dict[str, Rates]:
        """Each setup's median rates. They take turns, in a new order for each round."""
        runs: dict[str, list[Rates]] = {label: [] for label in setups}
        for _ in range(self.rounds):
            for label in random.sample(list(setups), len(setups)):
                runs[label].append(self.launch(ranks, setups[label]))
        return {label: {name: statistics.median(run[name] for run in runs[label])
                        for name in self.workloads} for label in setups}

    def mps(self) -> None:
        for ranks in self.ranks:
            rates = self.measure(ranks, {
                "plain": Setup(), "gpurun": Setup(""), "--mps": Setup("--mps"),
                "daemon": Setup(site_daemon=True), "gpurun, daemon": Setup("", site_daemon=True)})
            print_table(f"{ranks} ranks", {
                f"{top} / {base}": ratios(rates[top], rates[base])
                for top, base in [("gpurun", "plain"), ("gpurun, daemon", "daemon"),
                                  ("--mps", "daemon"), ("--mps", "plain")]})

    def connections(self) -> None:
        rates = self.measure(max(self.ranks), {"unset": Setup("--mps"), **{
            count: Setup("--mps", env=dict.fromkeys(CONNECTIONS, count)) for count in ("1", "4")}})
        unset = rates.pop("unset")
        print_table("connections / unset", {count: ratios(rates[count], unset) for count in rates})

    def time_to_first_kernel(self, command: list[str]) -> float:
        with private_pipes(start_daemon=False) as pipes:
            start = time.monotonic()
            ends = output_of([*command, self.probe, "first"], pipes).split()
            return max(map(float, ends)) - start

    def start(self) -> None:
        print("\n| ranks | plain (s) | wrapper (s) | --mps (s) | --mps / wrapper |")
        print("|---" * 5 + "|")
        for ranks in self.ranks:
            plain = self.launcher(ranks, None)
            commands = plain, [*plain, f"{HERE}/mps-wrapper"], self.launcher(ranks, "--mps")
            rounds = [list(map(self.time_to_first_kernel, commands)) for _ in range(self.rounds)]
            times = [statistics.median(column) for column in zip(*rounds)]
            print(f"| {ranks} |", *(f"{value:.2f} |" for value in [*times, times[2] / times[1]]),
                  flush=True)

    def tune(self, name: str) -> Any:
        with private_pipes(start_daemon=False) as pipes, tempfile.TemporaryDirectory() as logs:
            answer = json.loads(output_of(
                [self.gpurun, "--tune", "--json", "--metric", "rate ([0-9.]+)", "--",
                 *self.launcher(max(self.ranks), ""), *self.program([name])],
                pipes, cwd=logs))
        say(f"{name}: {json.dumps(answer)}")
        return answer

    def tuner(self) -> None:
        """The choices are judged by the exhaustive search's runs, which the tuner has not seen."""
        answers = {name: self.tune(name) for name in self.workloads}
        first = answers[self.workloads[0]]
        candidates = [trial["options"] for trial in first["trials"] + first["untried"]]
        rates = self.measure(max(self.ranks), {
            "plain": Setup(), **{options: Setup(options) for options in candidates}})
        plain = rates.pop("plain")
        chosen = {name: rates[answers[name]["best"]["options"]][name] for name in answers}
        best = {name: max(rates[options][name] for options in rates) for name in answers}
        print_table("exhaustive / plain",
                    {options or "default": ratios(rates[options], plain) for options in rates})
        print_table("the tuner", {
            "choice / plain": ratios(chosen, plain), "choice / best": ratios(chosen, best),
            "runs": {name: answer["runs"] for name, answer in answers.items()}})
        print(f"\nThe exhaustive search ran {len(candidates)} choices {self.rounds} times.")
        for name, answer in answers.items():
            print(f"{name}: {answer['best']['options'] or 'default'}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["mps", "connections", "start", "tuner"])
    for program in "gpurun", "mpirun", "probe":
        parser.add_argument(f"--{program}", required=True)
    parser.add_argument("--ranks", type=int, nargs="+", default=[4, 8, 16])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=0.5, help="the length of each window")
    parser.add_argument("--workloads", nargs="+", choices=WORKLOADS, default=list(WORKLOADS))
    parser.add_argument("--limit", type=float, default=math.inf,
                        help="seconds after which no launch or search is begun")
    arguments = vars(parser.parse_args())
    part = arguments.pop("part")
    getattr(Benchmark(**arguments), part)()


if __name__ == "__main__":
    main()
