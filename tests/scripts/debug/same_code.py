#!/usr/bin/env python3
"""-g must leave all that is loaded as it is, and write what llvm-dwarfdump accepts, also by way of assembly text.

usage: HONE=path same_code.py [all]

Each of the test programs is built for one target at one level, in turn; with `all`, for every one at each.
"""
# first compiler only

import itertools
import re
import shlex
import sys
from pathlib import Path

from _debugger import HERE, TARGETS, Target, hone, run
from harness.objects import expect_same_object

LEVELS = ["-O2", "-O0", "-O3", "-Og", "-Os", "-O1", "-O2 -fPIC"]
DEBUG_OPTIONS = ["-g", "-g3", "-gdwarf-4", "-g1", "-g"]
SAMPLED = 5


def check(source: Path, target: Target, level: str, debug_option: str, through_text: bool) -> None:
    text = source.read_text()
    if (wanted := re.findall(r"// targets?: (.*)", text)) and target.processor not in wanted[0].split():
        return
    flags = shlex.split(" ".join(re.findall(r"// flags: (.*)", text)))
    if any(flag.endswith(".c") or flag.startswith("-I") for flag in flags):
        return
    options: list[str | Path] = [*level.split(), *flags, source]
    hone(target, *options, "-c", "-o", "plain.o")
    if through_text:
        hone(target, *options, debug_option, "-S", "-o", "described.s")
        run(target.tool("as"), "described.s", "-o", "described.o")
    else:
        hone(target, *options, debug_option, "-c", "-o", "described.o")
    try:
        run("llvm-dwarfdump-19", "--verify", "--quiet", "described.o")
        expect_same_object(Path("described.o").resolve(), Path("plain.o").resolve(), target)
    except Exception as failure:
        sys.exit(f"{source}, {target.processor} {level} {debug_option}{' -S' * through_text}: {failure}")


def main() -> None:
    sources = sorted(each for each in (HERE.parents[1] / "programs").glob("*/*.c") if not each.name.startswith("_"))
    if sys.argv[1:]:
        builds = list(itertools.product(sources, TARGETS, LEVELS))
    else:
        builds = list(zip(sources[::SAMPLED], itertools.cycle(TARGETS), itertools.cycle(LEVELS)))
    for number, (source, target, level) in enumerate(builds):
        check(source, target, level, DEBUG_OPTIONS[number % len(DEBUG_OPTIONS)], through_text=number % 3 == 0)


main()
