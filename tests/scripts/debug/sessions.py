#!/usr/bin/env python3
"""Plays the gdb sessions that are written in the comments of the programs in _sessions/.

usage: HONE=path sessions.py [all | FILE...]

    // options: -O2 -g      One build. The host gets each, also by way of assembly text; other targets the first.
    // gdb: print x         A command. `@name` stands for the line that ends in `// @name`.
    // shows: = 42          A regular expression that its output must match; `// lacks:` must not.
    // host only            What follows is left out on other targets.

With arguments, every target gets each build.
"""
# first compiler only

import re
import sys
from pathlib import Path

from _debugger import HERE, HOST, TARGETS, Target, build, debug, hone, run

SEPARATOR = "-- next command --"


def script_of(source: Path, target: Target) -> list[tuple[str, str]]:
    text = source.read_text()
    marks = {found[1]: number for number, line in enumerate(text.splitlines(), 1)
             if (found := re.search(r"// @(\w+)$", line))}
    if target != HOST:
        text = text.partition("// host only")[0]
    return [(kind, re.sub(r"@(\w+)", lambda name: str(marks.get(name[1], name[0])), rest))
            for kind, rest in re.findall(r"(?m)^// (gdb|shows|lacks): (.*)$", text)]


def play(source: Path, target: Target, title: str) -> None:
    script = script_of(source, target)
    commands = [line for kind, text in script if kind == "gdb" for line in (f"echo {SEPARATOR}", text)]
    transcript = re.sub(r"\b(\w+)=\1@entry=", r"\1=", debug(target, "program", commands))
    outputs = iter(transcript.split(SEPARATOR)[1:])
    command = output = ""
    for kind, text in script:
        if kind == "gdb":
            previous, command, output = output, text, next(outputs, SEPARATOR)
            if output == SEPARATOR:
                sys.exit(f"{title}: gdb stopped before `{command}`:\n{previous}")
        elif bool(re.search(text, output, re.MULTILINE)) != (kind == "shows"):
            sys.exit(f"{title}: `{command}` should {'show' if kind == 'shows' else 'lack'} {text}\n{output}")


def check(source: Path, target: Target, options: list[str], through_text: bool) -> None:
    inputs = [source, *sorted(source.parent.glob(f"{source.stem}-*.c"))]
    if through_text:
        hone(target, *options, "-S", *inputs)
        inputs = [Path(f"{each.stem}.s") for each in inputs]
    build(target, "program", *options, *inputs)
    if target == HOST:
        run("llvm-dwarfdump-19", "--verify", "--quiet", "program")
    play(source, target, f"{source.name}, {target.processor} {' '.join(options)}{' -S' * through_text}")


def main() -> None:
    sources = [Path(name).resolve() for name in sys.argv[1:] if name != "all"]
    for source in sources or sorted(each for each in (HERE / "_sessions").glob("*.c") if "-" not in each.stem):
        builds = [line.split() for line in re.findall(r"(?m)^// options: (.*)$", source.read_text())]
        for target in TARGETS:
            is_thorough = target == HOST or len(sys.argv) > 1
            for options in builds if is_thorough else builds[:1]:
                check(source, target, options, through_text=False)
            if is_thorough and "-flto" not in builds[0]:
                check(source, target, builds[0], through_text=True)


main()
