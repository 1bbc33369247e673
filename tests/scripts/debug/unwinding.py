#!/usr/bin/env python3
"""At every instruction, on every target, gdb must find the caller and the registers that are saved for it.

usage: HONE=path unwinding.py [PROCESSOR [OPTION...]]
"""
# first compiler only

import sys

from _debugger import HERE, TARGETS, Target, build, debug

HARDENED = ["-O2", "-fstack-clash-protection", "-fno-omit-frame-pointer"]


def check(target: Target, options: list[str]) -> None:
    build(target, "program", *options, "-g", HERE / "_frames.c")
    output = debug(target, "program", ["python check_unwinding()"])
    if "unwound rightly" not in output:
        sys.exit(f"{target.processor} {' '.join(options)}: {output}")


if len(sys.argv) > 1:
    check(Target.named(sys.argv[1]), sys.argv[2:])
else:
    for each in TARGETS:
        check(each, ["-O2"])
    check(TARGETS[0], ["-O0"])
    check(TARGETS[0], HARDENED)
