#!/usr/bin/env python3
"""What gdb shows of an optimized program must be what it shows at -O0, or "optimized out". -Og must show it all.

usage: HONE=path values.py [FIRST-LAST [PROCESSOR [OPTION...]]]

gdb stops wherever the line table has a statement. The variables of each frame there must fit one moment of the
unoptimized run: the same line, the same count of opaque calls so far, and the same values.
It works in the current folder.
"""
# first compiler only

import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from _debugger import TARGETS, Target, build, debug, hone, run
from _programs import LIBRARY, Generator

State = dict[str, Any]
# Below this share of the values, hiding them would pass for being right.
LEAST_SHOWN = 0.4


@dataclass
class Run:
    lines: set[int]  # Those that have code. Even at -O0, a brace or a constant condition has none.
    states: list[State]


def observe(target: Target, options: list[str]) -> Run:
    build(target, "program", *options, "-g", "-no-pie", "program.c", "library.o")
    table = run("readelf", "--wide", "--debug-dump=decodedline", "program")
    rows = re.findall(r"(?m)^program\.c +(\d+) +(0x\w+) .* x$", table)
    addresses = sorted({int(address, 16) for _, address in rows})
    Path("states.json").unlink(missing_ok=True)
    output = debug(target, "program", [f"python record_states({addresses}, 'states.json')"])
    if "Error" in output or not Path("states.json").exists():
        sys.exit(output)
    return Run({int(line) for line, _ in rows}, json.loads(Path("states.json").read_text()))


def compare(plain: Run, optimized: Run, title: str) -> float:
    """Returns the share of the values that are shown."""
    moments = defaultdict(list)
    for state in plain.states:
        moments[state["line"], state["clock"]].append(state["values"])
    source = Path("program.c").read_text().splitlines()
    shown = total = 0
    for state in (each for each in optimized.states if each["line"] in plain.lines):
        # The rest of a line may run after its call has moved the clock.
        earlier = (moments[state["line"], clock] for clock in range(state["clock"] - 1, -1, -1))
        may_have_called = re.search(r"\w\(", source[state["line"] - 1])
        candidates = list(moments[state["line"], state["clock"]])
        candidates += next(filter(None, earlier), []) if may_have_called else []
        fitting = [values for values in candidates if state["values"].items() <= values.items()]
        if not fitting:
            wrong = min(({name: (value, values.get(name)) for name, value in state["values"].items()
                          if values.get(name) != value} for values in candidates), key=len, default="never reached")
            sys.exit(f"{title}: line {state['line']}, at {state['address']:#x} in frame {state['depth']}: "
                     f"(shown, right) {wrong}")
        shown += len(state["values"])
        total += len(fitting[0])
    return shown / total


def check(seed: int, target: Target, variants: list[list[str]]) -> list[float]:
    Path("program.c").write_text(Generator(seed).program())
    Path("library.c").write_text(LIBRARY)
    hone(target, "-O2", "-c", "library.c")
    plain = observe(target, ["-O0"])
    shares = []
    for options in variants:
        title = f"seed {seed}, {target.processor} {' '.join(options)}"
        shares.append(compare(plain, observe(target, options), title))
        if "-Og" in options and shares[-1] < 1:
            sys.exit(f"{title}: some variable is optimized out")
    return shares


def main() -> None:
    if len(sys.argv) > 1:
        first, last = map(int, sys.argv[1].split("-"))
        target = Target.named(sys.argv[2]) if len(sys.argv) > 2 else TARGETS[0]
        runs = [(seed, target, [sys.argv[3:] or ["-O2"]]) for seed in range(first, last + 1)]
    else:
        runs = [(seed, target, [["-O2"]]) for seed, target in enumerate(TARGETS, 1)]
        runs.append((5, TARGETS[0], [["-Og"], ["-O3", "-flto", "-gdwarf-4"]]))
    shares = [share for each in runs for share in check(*each)]
    print(f"{sum(shares) / len(shares):.0%} of the values were shown, and all were right")
    sys.exit(sum(shares) / len(shares) < LEAST_SHOWN)


main()
