#!/usr/bin/env python3
"""Runs workloads on the GPU, as the ranks of an MPI job, and prints "NAME rate R" for each: the
steps a second of all ranks together. It needs PyTorch, CuPy and mpi4py."""
import argparse
import os
import random
import sys
import time
import traceback
from collections.abc import Callable
from typing import Any

# A step waits for its kernels. If it returns a float, the ranks add theirs up before the next.
Step = Callable[[], Any]
LEAD_IN_SECONDS = 0.15


def torch_step(work: Step, learns: bool = False) -> Step:
    import torch

    def step() -> None:
        with torch.set_grad_enabled(learns):
            work()
        torch.cuda.synchronize()
    return step


def cupy_step(work: Step) -> Step:
    import cupy

    def step() -> None:
        work()
        cupy.cuda.runtime.deviceSynchronize()
    return step


def perceptron() -> Step:
    """Training six layers of width 512."""
    import torch
    layers = [layer for _ in range(6)
              for layer in (torch.nn.Linear(512, 512, device="cuda"), torch.nn.ReLU())]
    model = torch.nn.Sequential(*layers)
    weights = list(model.parameters())
    inputs, targets = torch.randn(2, 256, 512, device="cuda")

    def work() -> None:
        slopes = torch.autograd.grad(torch.nn.functional.mse_loss(model(inputs), targets), weights)
        with torch.no_grad():
            for weight, slope in zip(weights, slopes):
                weight.sub_(slope, alpha=0.01)
    return torch_step(work, learns=True)


def resnet(batch: int) -> Step:
    """ResNet-50's inference in half precision."""
    import torch
    nn = torch.nn

    def convolution(inputs: int, outputs: int, size: int, stride: int = 1) -> Any:
        return nn.Sequential(nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False),
                             nn.BatchNorm2d(outputs)).half().eval()

    with torch.device("cuda"):
        stem = nn.Sequential(convolution(3, 64, 7, 2), nn.ReLU(True), nn.MaxPool2d(3, 2, 1))
        blocks, inputs = [], 64
        for width, count, stride in (64, 3, 1), (128, 4, 2), (256, 6, 2), (512, 3, 2):
            for nth in range(count):
                body = nn.Sequential(convolution(inputs, width, 1), nn.ReLU(True),
                                     convolution(width, width, 3, 1 if nth else stride),
                                     nn.ReLU(True), convolution(width, 4 * width, 1))
                shortcut = nn.Identity() if nth else convolution(inputs, 4 * width, 1, stride)
                blocks.append((body, shortcut))
                inputs = 4 * width
        head = nn.Linear(inputs, 1000).half()
        images = torch.randn(batch, 3, 224, 224).half()

    def work() -> None:
        x = stem(images)
        for body, shortcut in blocks:
            x = body(x).add_(shortcut(x)).relu_()
        head(x.mean((2, 3)))
    return torch_step(work)


def gpt2() -> Step:
    """The forward pass of GPT-2 over 32 tokens, in half precision."""
    import torch
    nn, width, heads, length = torch.nn, 768, 12, 32

    with torch.device("cuda"):
        words, places = nn.Embedding(50257, width).half(), nn.Embedding(length, width).half()
        blocks = [(nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width)).half(),
                   nn.Linear(width, width).half(),
                   nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 4 * width), nn.GELU("tanh"),
                                 nn.Linear(4 * width, width)).half()) for _ in range(12)]
        norm = nn.LayerNorm(width).half()
        tokens = torch.randint(50257, (1, length))

    def work() -> None:
        x = words(tokens) + places.weight
        for project, merge, feed in blocks:
            q, k, v = project(x).view(1, length, 3, heads, -1).permute(2, 0, 3, 1, 4)
            seen = nn.functional.scaled_dot_product_attention(q, k, v, is_causal=True)
            x = x + merge(seen.transpose(1, 2).flatten(2))
            x = x + feed(x)
        nn.functional.linear(norm(x), words.weight)
    return torch_step(work)


def stencil() -> Step:
    """Jacobi's method on 96^3 points, with an allreduce of the residual."""
    import cupy
    u = cupy.random.rand(96, 96, 96)

    def step() -> float:
        mean = (u[2:, 1:-1, 1:-1] + u[:-2, 1:-1, 1:-1] + u[1:-1, 2:, 1:-1] + u[1:-1, :-2, 1:-1] +
                u[1:-1, 1:-1, 2:] + u[1:-1, 1:-1, :-2]) / 6
        change = mean - u[1:-1, 1:-1, 1:-1]
        u[1:-1, 1:-1, 1:-1] = mean
        return float((change * change).sum())
    return step


def product(least_pause: float, most_pause: float) -> Step:
    """A pause on the host, then a 6144^2 half-precision product."""
    import torch
    a, b = torch.randn(2, 6144, 6144, device="cuda", dtype=torch.half)

    def work() -> None:
        if most_pause:
            time.sleep(random.uniform(least_pause, most_pause))
        torch.mm(a, b)
    return torch_step(work)


def fft() -> Step:
    """A spectral filter on 1024^2 points."""
    import cupy
    field, weights = cupy.random.rand(2, 1024, 1024, dtype="float32")
    return cupy_step(lambda: cupy.fft.ifft2(cupy.fft.fft2(field) * weights))


def sort() -> Step:
    """A million keys."""
    import torch
    keys = torch.rand(1 << 20, device="cuda")
    return torch_step(keys.sort)


def lstm() -> Step:
    """Two layers of width 256 over 64 time steps."""
    import torch
    model = torch.nn.LSTM(256, 256, 2, device="cuda")
    series = torch.randn(64, 16, 256, device="cuda")
    return torch_step(lambda: model(series))


def cholesky() -> Step:
    """Factorizing a 1024^2 matrix in double precision."""
    import torch
    root = torch.randn(1024, 1024, device="cuda", dtype=torch.double)
    matrix = root @ root.T + torch.eye(1024, device="cuda")
    return torch_step(lambda: torch.linalg.cholesky(matrix))


def streams() -> Step:
    """Eight streams that each copy 256 kB in, scan it, and copy it out."""
    import torch
    lanes = [(torch.cuda.Stream(), torch.rand(1 << 16).pin_memory(),
              torch.empty(1 << 16).pin_memory()) for _ in range(8)]

    def work() -> None:
        for stream, source, result in lanes:
            with torch.cuda.stream(stream):
                rows = source.to("cuda", non_blocking=True).view(-1, 64)
                result.copy_(rows.cumsum(0).view(-1), non_blocking=True)
    return torch_step(work)


# gpurun's defaults and the tuner's choices were drawn from the first set, and not from the second.
MAIN: dict[str, Callable[[], Step]] = {
    "perceptron": perceptron, "resnet-1": lambda: resnet(1), "resnet-64": lambda: resnet(64),
    "gpt2": gpt2, "stencil": stencil, "bursts": lambda: product(0.002, 0.010),
    "product": lambda: product(0, 0)}
HELD_OUT: dict[str, Callable[[], Step]] = {
    "fft": fft, "sort": sort, "lstm": lstm, "cholesky": cholesky, "streams": streams}
WORKLOADS = {**MAIN, **HELD_OUT}


def steps_within(ends: list[float], start: float, stop: float) -> float:
    """A step lasts from one of `ends` to the next, and counts by its part inside the window."""
    return sum(max(min(end, stop) - max(begin, start), 0) / (end - begin)
               for begin, end in zip(ends, ends[1:]))


def measure(make: Callable[[], Step], seconds: float, world: Any) -> float | None:
    """None if any rank failed. No rank may exit alone: mpirun would signal the others, and a signal
    to an MPS client with work in flight can hang the GPU."""
    import numpy
    failed = False

    def attempt(action: Step) -> Any:
        nonlocal failed
        try:
            return action()
        except Exception:
            traceback.print_exc()
            failed = True

    step = attempt(make)
    lockstep = not failed and all([attempt(step) is not None for _ in range(3)])
    if world.allreduce(failed):
        return None
    start = world.bcast(time.monotonic() + LEAD_IN_SECONDS)
    ends, sums, over = [time.monotonic()], numpy.zeros(2), False
    while not over:
        residual = attempt(step)
        ends.append(time.monotonic())
        over = failed or ends[-1] > start + seconds
        if lockstep:
            world.Allreduce(numpy.array([residual or 0.0, over]), sums)
            over = sums[1] > 0
    steps: float = world.allreduce(steps_within(ends, start, start + seconds))
    return None if world.allreduce(failed) else steps / seconds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="the length of each window")
    parser.add_argument("names", nargs="+", choices=WORKLOADS)
    arguments = parser.parse_args()

    from mpi4py import MPI
    for name in arguments.names:
        rate = measure(WORKLOADS[name], arguments.seconds, MPI.COMM_WORLD)
        if rate is None:
            return 1
        if MPI.COMM_WORLD.rank == 0:
            print(f"{name} rate {rate:.1f}", flush=True)
    MPI.Finalize()
    os._exit(0)  # PyTorch takes a second to unload


if __name__ == "__main__":
    sys.exit(main())
