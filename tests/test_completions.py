"""The completions, in the real shells: bash and zsh are typed into through a terminal."""
import os
import pty
import select
import subprocess

from harness import ENV, ROOT, Case
from option_table import NAMES, OPPOSITES, OPTIONS, words

PACKAGE = "/usr/share/bash-completion/bash_completion"


class Completions:
    """What holds in every shell. The program `gpuapp` completes `--flavour` and its value."""

    def setUp(self):
        self.need(self.shell)
        self.home = self.scratch()
        for directory in "bin", "work", "work/leases":
            os.mkdir(f"{self.home}/{directory}")
        for path, mode in ("bin/gpuapp", 0o755), ("work/solver", 0o755), ("work/node.xml", 0o644):
            os.close(os.open(f"{self.home}/{path}", os.O_CREAT, mode))
        self.env = {"HOME": self.home, "PATH": f"{self.home}/bin:{ENV['PATH']}", "TERM": "dumb"}

    def expect(self, line, *offers):
        self.assertEqual(sorted({offer.rstrip("/=") for offer in self.offers(line)}),
                         sorted(offers), line)

    def test_the_options_are_those_of_the_table(self):
        self.expect("gpurun -", *NAMES, *OPPOSITES)
        self.expect("gpurun -v --bind all --lease=2 --str", "--strict")

    def test_the_values_are_those_of_the_table(self):
        for option in OPTIONS:
            name = option.names[0]
            if option.value == "FILE":
                self.expect(f"gpurun {name} no", "node.xml")
            elif option.value == "DIR":
                self.expect(f"gpurun {name} ", "leases")
            elif option.value and not option.value.startswith("["):
                self.expect(f"gpurun {name} ", *words(option))

    def test_a_value_may_follow_an_equals_sign(self):
        self.expect("gpurun --order=", "block", "cyclic")
        self.expect("gpurun -v --bind=k", "keep")
        self.expect("gpurun --machine=no", "node.xml")

    def test_the_program_follows_any_option_with_its_value(self):
        for option in OPTIONS:
            value = "" if option.value[:1] in ("", "[") else " 1"
            self.expect(f"gpurun {option.names[-1]}{value} gpuap", "gpuapp")
        for before in "", "-- ", "--bind=all ", "--lease=4 ", "-md 2 ", "--cpus 0-3,8 -m ":
            self.expect(f"gpurun {before}gpuap", "gpuapp")
        for before in "--no-cpus ", "--gpu-ranks job:0-3 ":
            self.expect(f"gpurun {before}gpuap", "gpuapp")

    def test_the_program_may_be_a_path(self):
        self.assertRegex(" ".join(self.offers("gpurun -m ./sol")), r"^(\./)?solver$")

    def test_the_options_end_at_the_program(self):
        self.expect("gpurun ./solver --stri")
        self.expect("gpurun -m ./solver no", "node.xml")

    def test_the_program_completes_its_own_arguments(self):
        for before in "", "--bind all ", "--bind=all --lease -- ", "-md ", "-md 2 ":
            self.expect(f"gpurun {before}gpuapp --fl", "--flavour")
        self.expect("gpurun -v gpuapp --flavour ", "mint", "plain")


class Typed(Completions):
    """The shell answers a line that ends in `self.keys` with "<<offers>>"."""

    def start(self, command, setup):
        self.terminal, inner = pty.openpty()
        self.addCleanup(os.close, self.terminal)
        shell = subprocess.Popen(["setsid", "--ctty", *command], stdin=inner, stdout=inner,
                                 stderr=inner, env=self.env, cwd=f"{self.home}/work")
        os.close(inner)
        self.addCleanup(shell.wait)
        self.addCleanup(shell.kill)
        with open(f"{self.home}/setup", "w") as file:
            file.write(f"{setup}\nPS1=$'<<>\\x3e'\n")
        self.type("source ~/setup\n")

    def type(self, keys):
        os.write(self.terminal, keys.encode())
        screen = ""
        while "<<>>" not in screen:
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], screen)
            screen += os.read(self.terminal, 65536).decode()
        return screen


class Bash(Typed, Case):
    shell = "bash"
    package = f"source {PACKAGE}"

    def setUp(self):
        super().setUp()
        if self.package and not os.path.exists(PACKAGE):
            self.skipTest("bash-completion is not installed")
        self.start(["bash", "--norc", "--noprofile"], f"""
            {self.package}
            source {ROOT}/completions/gpurun.bash
            _gpuapp() {{
                [[ $3 == --flavour ]] && COMPREPLY=(mint plain) || COMPREPLY=(--flavour)
            }}
            complete -F _gpuapp gpuapp
            bind '"\\C-t": insert-completions'
            bind -x '"\\C-o": echo "$READLINE_LINE" > ~/line; READLINE_LINE='""")

    def offers(self, line):
        """Readline puts them all in the place of the last word."""
        self.type(f"{line}\x14\x0f")
        with open(f"{self.home}/line") as file:
            after = file.read().rstrip("\n")
        return after[max(line.rfind(" "), line.rfind("=")) + 1:].split() if after != line else []


class BashAlone(Bash):
    package = ""

    def test_the_program_completes_its_own_arguments(self):
        """Only as file names."""
        self.expect("gpurun --bind all gpuapp no", "node.xml")


class Zsh(Typed, Case):
    shell = "zsh"

    def setUp(self):
        super().setUp()
        self.start(["zsh", "-f"], f"""
            fpath=({ROOT}/completions $fpath)
            autoload compinit && compinit -u -D
            _gpuapp() {{ _arguments '--flavour:flavour:(mint plain)' }}
            compdef _gpuapp gpuapp
            zstyle ':completion:*' completer _complete
            zstyle ':completion:*' verbose no
            zstyle ':completion:*' file-patterns '%p:globbed-files'
            compadd() {{
                local -a found
                if (( ! ${{@[(I)-[OAD]*]}} )); then
                    builtin compadd -O found "$@"
                    print -rl -- $found >> ~/offers
                fi
                builtin compadd "$@"
            }}
            unsetopt auto_list
            offer() {{ : > ~/offers; zle complete-word; BUFFER=; zle accept-line }}
            zle -N offer
            bindkey '^T' offer""")

    def offers(self, line):
        self.type(f"{line}\x14")
        with open(f"{self.home}/offers") as file:
            return file.read().split()


class Fish(Completions, Case):
    shell = "fish"

    def offers(self, line):
        script = f"""source {ROOT}/completions/gpurun.fish
                     complete -c gpuapp -l flavour -xa 'mint plain'
                     complete --do-complete=$argv[1]"""
        done = self.succeed(["fish", "--no-config", "-c", script, line], cwd=f"{self.home}/work",
                            **self.env)
        self.assertEqual(done.stderr, "")
        offers = [offer.split("\t")[0].split("=")[-1] for offer in done.stdout.splitlines()]
        # fish also offers what merely holds the letters typed.
        typed = line.replace("=", " ").split(" ")[-1]
        return [offer for offer in offers if offer.startswith(typed)]
