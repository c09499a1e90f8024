"""A shell that lives as long as a class of tests, in a place that is slow to set up."""
import os
import select
import shlex
import subprocess

from harness import ENV

END = "-- the script has ended with"


class Shell:
    def __init__(self, command):
        self.process = subprocess.Popen(command, env=ENV, stdin=subprocess.PIPE,
                                        stdout=subprocess.PIPE, stderr=subprocess.STDOUT, bufsize=0)

    def close(self):
        self.process.kill()
        self.process.wait()
        self.process.stdin.close()
        self.process.stdout.close()

    def read_through(self, marker, timeout=120):
        """What comes before the marker, and the rest of the marker's line."""
        text = b""
        while marker.encode() not in text or not text.endswith(b"\n"):
            ready, _, _ = select.select([self.process.stdout], [], [], timeout)
            piece = os.read(self.process.stdout.fileno(), 1 << 16) if ready else b""
            if not piece:
                raise AssertionError(f"the shell {'ended' if ready else 'hangs'}:\n{text.decode()}")
            text += piece
        before, _, after = text.decode().partition(marker)
        return before, after

    def source(self, script):
        """Runs lines that change the shell itself; returns their output, stderr included."""
        self.process.stdin.write(f"{{ {script}\n}} </dev/null 2>&1; echo {END} $?\n".encode())
        output, status = self.read_through(END)
        if int(status):
            raise AssertionError(f"status {int(status)} from {script}\n{output}")
        return output

    def run(self, script):
        """Likewise in a child, which stops at the first command that fails."""
        return self.source(f"sh -ec {shlex.quote(script)}")
