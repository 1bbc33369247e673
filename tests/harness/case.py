"""One test file with one compiler: reading its directives, and running commands for it."""
import difflib
import os
import platform
import re
import shlex
import signal
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TIME_LIMIT = 60

# A sanitizer's report must not be mistaken for the status 1 of an ordinary compile error.
ENVIRONMENT = {**{name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))},
               "ASAN_OPTIONS": "exitcode=99", "UBSAN_OPTIONS": "exitcode=99:print_stacktrace=1", "LC_ALL": "C.UTF-8"}

Command = list[str | Path]


class Failure(Exception):
    pass


@dataclass
class Finished:
    status: int
    output: str
    errors: str


def execute(command: Command, folder: Path, limit: float = TIME_LIMIT, **variables: str) -> Finished:
    with subprocess.Popen(command, cwd=folder, env=ENVIRONMENT | variables, start_new_session=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            output, errors = child.communicate(timeout=limit)
        except subprocess.TimeoutExpired as error:
            os.killpg(child.pid, signal.SIGKILL)
            raise Failure(f"no end in {limit} s: {shlex.join(map(str, command))}") from error
    return Finished(child.returncode, output.decode(errors="replace"), errors.decode(errors="replace"))


def succeed(command: Command, folder: Path, limit: float = TIME_LIMIT, **variables: str) -> str:
    """The standard output of a command that must exit 0."""
    done = execute(command, folder, limit, **variables)
    if done.status:
        raise Failure(f"exit {done.status}: {shlex.join(map(str, command))}\n{done.errors}{done.output[-2000:]}")
    return done.output


def expect_lines(expected: list[str], actual: list[str], title: str) -> None:
    if expected != actual:
        raise Failure("\n".join([title, *difflib.unified_diff(expected, actual, "expected", "actual", lineterm="")]))


def seed_range(text: str) -> range:
    """FIRST-LAST, or one seed."""
    first, _, last = text.partition("-")
    return range(int(first), int(last or first) + 1)


@dataclass(frozen=True)
class Target:
    triple: str

    @property
    def processor(self) -> str:
        return self.triple.partition("-")[0]

    @staticmethod
    def named(name: str) -> "Target":
        """By its triple, or by its processor alone."""
        return Target(name if "-" in name else f"{name}-linux-gnu{'eabihf' if name == 'arm' else ''}")

    @property
    def gcc(self) -> list[str]:
        """The reference compiler, with hone's floating-point arithmetic."""
        return [self.tool("gcc"), *(["-msse2", "-mfpmath=sse"] if self.processor == "i686" else [])]

    def tool(self, name: str) -> str:
        return name if self == HOST else f"{self.triple}-{name}"

    @property
    def emulator(self) -> list[str]:
        root = f"/usr/{self.triple}"
        if self.processor == "i686":  # Its loader would otherwise find the host's 32-bit libc.
            return ["qemu-i386", "-L", root, "-E", f"LD_LIBRARY_PATH={root}/lib"]
        return [] if self == HOST else [f"qemu-{self.processor}", "-L", root]

    def run_command(self, program: Path) -> Command:
        return [*self.emulator, program]


HOST = Target(f"{platform.machine()}-linux-gnu")


@dataclass
class Case:
    file: Path
    compiler: Path
    target: Target
    levels: list[str]
    scratch: Path
    in_memory: bool = False
    runner: Path | None = None

    @cached_property
    def text(self) -> str:
        return self.file.read_text(errors="replace")

    def directives(self, *names: str) -> list[tuple[str, str]]:
        """Each `// name: value` comment in order; in IR, `; name: value`."""
        opening = ";" if self.file.suffix == ".ir" else "//"
        return re.findall(rf"(?m){opening} ({'|'.join(names)}): *(.*?) *$", self.text)

    @cached_property
    def flags(self) -> list[str]:
        return [word for _, line in self.directives("flags") for word in shlex.split(line)]

    @property
    def hone(self) -> Command:
        return [self.compiler, f"--target={self.target.triple}"]

    def compile_command(self, *options: str | Path) -> Command:
        """To be run in the test's folder. The test's own flags come last, so that they win."""
        return [*self.hone, "-fverify", *options, self.file.name, *self.flags]

    def compile(self, *options: str | Path) -> str:
        return succeed(self.compile_command(*options), self.file.parent)
