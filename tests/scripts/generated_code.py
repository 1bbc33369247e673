"""The shapes that code generators write, beyond any small fixed-size table, compile and give the right answers."""
import os
import subprocess
from pathlib import Path
from typing import Callable

COUNT = 3000
Program = tuple[str, int]  # Defines `unsigned f(unsigned a)`; what f(7) is.


def each(item: Callable[[int], str], separator: str = "\n") -> str:
    return separator.join(item(i) for i in range(COUNT))


def function(body: str) -> str:
    return f"unsigned f(unsigned a) {{\n{body}\n}}\n"


TOTAL = sum(range(COUNT))
MIXED = sum(7 ^ i for i in range(COUNT))
PROGRAMS: dict[str, Program] = {
    "statements": (function("unsigned s = 0;" + each(lambda i: f"if (a != {i}) s += a ^ {i};") + "return s;"), MIXED),
    "cases": (function("switch (a * 997) {" + each(lambda i: f"case {i * 997}: return a * {i};") + "} return 0;"), 49),
    "else_if": (function(each(lambda i: f"if (a * {i} == 700) return {i}; else") + " return 0;"), 100),
    "terms": (function("return " + each(lambda i: f"(a ^ {i})", " + ") + ";"), MIXED),
    "alternatives": (function("return " + each(lambda i: f"a * {i} == 14000", " || ") + ";"), 1),
    "functions": (each(lambda i: f"static unsigned f{i}(unsigned a) {{ return {f'f{i - 1}(a)' if i else 0} + {i}; }}")
                  + function(f"return f{COUNT - 1}(a);"), TOTAL),
    "globals": (each(lambda i: f"unsigned g{i} = {i};") + "unsigned *all[] = {" + each(lambda i: f"&g{i},") + "};"
                + function(f"for (int i = 0; i < {COUNT}; i++) a += *all[i]; return a;"), 7 + TOTAL),
    "live_values": ("volatile unsigned zero;" + function(
        each(lambda i: f"unsigned v{i} = zero + {i};") + "while (zero) {" + each(lambda i: f"v{i} += v{i // 2};")
        + "} return " + each(lambda i: f"v{i}", " + ") + ";"), TOTAL),
    "initializer": ("unsigned char bytes[] = {" + each(lambda i: f"{i % 256}, " * 50) + "};"
                    + function("return bytes[a * 1000] + sizeof bytes;"), 140 + 50 * COUNT),
    "sparse": ("unsigned cells[1 << 18] = {[7] = 1, [(1 << 18) - 1] = 2}, zeros[1 << 26];"
               + function("return cells[a] + cells[a + 1] + cells[(1 << 18) - 1] + zeros[a];"), 3),
}

for name, (source, expected) in PROGRAMS.items():
    Path(f"{name}.c").write_text(f"{source}int main(int argc, char **argv) {{ return f(argc + 6) != {expected}; }}\n")
    for options in (["-O0", "-Wall", "-Werror"], ["-O2", "-g"]):
        subprocess.run([os.environ["HONE"], *options, f"{name}.c", "-o", name], check=True)
        subprocess.run([f"./{name}"], check=True)
