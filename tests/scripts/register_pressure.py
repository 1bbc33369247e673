"""Random functions with more live values than registers pass the allocator's checker and agree at every level."""

import os
import random
import subprocess
from pathlib import Path

FUNCTIONS = 40


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.integers = [f"i{n}" for n in range(self.random.randint(3, 24))]
        self.floats = [f"d{n}" for n in range(self.random.randint(2, 20))]

    def integer(self) -> str:
        return self.random.choice(self.integers)

    def simple_statement(self) -> str:
        a, b, c = self.integer(), self.integer(), self.integer()
        x, y = self.random.choice(self.floats), self.random.choice(self.floats)
        return self.random.choice([
            f"{a} += {b} ^ {c};",
            f"{a} = {b} - {a};",
            f"{a} = {b} * {c} + 0x123456789;",
            f"{a} = {b} >> ({c} & 31);",
            f"{a} = {b} / ({c} | 1);",
            f"{a} = {self.random.randint(0, 9)};",
            f"{a} = {b} < {c} ? {a} : {b};",
            f"{a} = mix({b}, {c});",
            f"{a} += memory[{b} & 15]++;",
            f"{{ unsigned long t = {a}; {a} = {b}; {b} = {c}; {c} = t; }}",
            f"{x} = {y} * 0.25 + ({a} & 255);",
            f"{{ double t = {x}; {x} = {y}; {y} = t; }}",
            f"{a} += (long){x};",
        ])

    def statement(self, depth: int) -> str:
        kind = self.random.randrange(14) if depth < 3 else -1
        if kind == 0:
            return f"if ({self.integer()} & 4) {self.block(depth)} else {self.block(depth)}"
        if kind == 1:
            return f"if (__builtin_expect({self.integer()} & 1, 0)) {self.block(depth)}"
        if kind == 2:
            return f"for (int k = 0; k < rounds; k++) {self.block(depth)}"
        if kind == 3:
            cases = " ".join(f"case {n}: {self.block(depth + 1)} break;" for n in range(6))
            return f"switch ({self.integer()} & 7) {{ {cases} }}"
        if kind == 4:
            return f"if (({self.integer()} & 63) == 17) return {self.integer()};"
        return self.simple_statement()

    def block(self, depth: int, most: int = 6) -> str:
        statements = [self.statement(depth + 1) for _ in range(self.random.randint(1, most))]
        return "{\n" + "\n".join(statements) + "\n}"

    def function(self, name: str) -> str:
        lines = [f"__attribute__((noinline)) unsigned long {name}(unsigned long seed, int rounds) {{"]
        for n, variable in enumerate(self.integers):
            lines.append(f"{self.random.choice(['unsigned', 'unsigned long'])} {variable} = seed * {2 * n + 3};")
        lines += [f"double {variable} = seed & {n + 1};" for n, variable in enumerate(self.floats)]
        lines.append(self.block(-1, 30))
        terms = self.integers + [f"(long){variable}" for variable in self.floats]
        lines.append(f"return {' ^ '.join(terms)};\n}}")
        return "\n".join(lines)


def program() -> str:
    parts = [
        "int printf(const char *, ...);",
        "unsigned long memory[16];",
        "__attribute__((noinline)) unsigned long mix(unsigned long a, unsigned long b) { return a * 31 + b; }",
    ]
    parts += [Generator(seed).function(f"f{seed}") for seed in range(FUNCTIONS)]
    parts.append("int main(void) { for (unsigned long seed = 1; seed < 99; seed += 7) {")
    parts += [f'printf("{n} %lx\\n", f{n}(seed * 0x9e3779b97f4a7c15 >> 9, 3));' for n in range(FUNCTIONS)]
    parts.append("} }")
    return "\n".join(parts)


def output_at(level: str) -> bytes:
    subprocess.run([os.environ["HONE"], level, "-w", "-fverify", "pressure.c", "-o", "pressure"], check=True)
    return subprocess.run(["./pressure"], check=True, stdout=subprocess.PIPE).stdout


def main() -> None:
    Path("pressure.c").write_text(program())
    expected = output_at("-O0")
    assert expected.count(b"\n") == 14 * FUNCTIONS
    for level in ["-O1", "-O2", "-O3", "-Os"]:
        assert output_at(level) == expected, level


main()
