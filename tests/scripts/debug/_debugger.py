"""Builds a program for any target and runs it under gdb, through qemu's stub unless the target is the host."""
import os
import subprocess
import sys
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))

from harness.case import HOST, Target, succeed  # noqa: E402

TARGETS = [Target.named(name) for name in ("x86_64", "aarch64", "i686", "arm")]
TIME_LIMIT = 300


def run(*command: str | Path) -> str:
    return succeed(list(command), Path.cwd(), TIME_LIMIT)


def hone(target: Target, *arguments: str | Path) -> None:
    run(os.environ["HONE"], f"--target={target.triple}", "-w", *arguments)


def build(target: Target, program: str, *arguments: str | Path) -> None:
    hone(target, "-fverify", *arguments, *([] if target == HOST else ["-static"]), "-o", program)


def debug(target: Target, program: str, commands: list[str]) -> str:
    """All that gdb prints. The commands find the program stopped before main, with _inside_gdb.py loaded."""
    # qemu's stub garbles the vector registers of i386, so that runs on the processor itself where it can.
    is_native = target == HOST or (target.processor, HOST.processor) == ("i686", "x86_64")
    start = ["starti > output"] if is_native else ["target remote stub"]
    Path("commands").write_text("\n".join([f"source {HERE}/_inside_gdb.py", *start, *commands, ""]))
    gdb = ["gdb" if is_native else "gdb-multiarch", "-nx", "-batch", "-iex", "set debuginfod enabled off",
           "-iex", "set debug-file-directory", "-x", "commands", program]
    if is_native:
        return subprocess.run(gdb, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              timeout=TIME_LIMIT).stdout
    Path("stub").unlink(missing_ok=True)
    # With SVE, gdb no longer unwinds the vector registers.
    model = ["-cpu", "cortex-a57"] if target.processor == "aarch64" else []
    with subprocess.Popen([*target.emulator, *model, "-g", "stub", program], stdout=subprocess.DEVNULL,
                          stderr=subprocess.DEVNULL) as emulator:
        try:
            while not Path("stub").exists() and emulator.poll() is None:
                time.sleep(0.01)
            return subprocess.run(gdb, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                                  timeout=TIME_LIMIT).stdout
        finally:
            emulator.kill()
