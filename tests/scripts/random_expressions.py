#!/usr/bin/env python3
"""Random expressions over every arithmetic type, under register pressure, must give what gcc's build gives.

With arguments FIRST LAST [TRIPLE...], tries those seeds, for those targets or for all.
"""
import os
import random
import subprocess
import sys

sys.path.insert(0, f"{os.environ['ROOT']}/tests")
from harness.case import Target  # noqa: E402

INTEGERS = ["i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "i32", "u32", "i64", "u64", "i128", "u128"]
FLOATS = ["float", "double", "double", "extended"]
CONSTANTS = [0, 1, -1, 2, 3, 5, 7, 8, 10, 12, 24, 31, 37, 63, 127, 128, 255, 256, 0xffff, -128, 2**31 - 1, 2**31,
             2**32 - 1, 2**32, 2**40, ~2**40, 2**63 - 1]
RELATIONS = ["<", "<=", "==", "!=", ">", ">="]
PRELUDE = r"""
int printf(const char *, ...);
typedef signed char i8; typedef unsigned char u8; typedef short i16; typedef unsigned short u16;
typedef int i32; typedef unsigned u32; typedef long long i64; typedef unsigned long long u64;
#ifdef __SIZEOF_INT128__
typedef __int128 i128; typedef unsigned __int128 u128;
#else
typedef i64 i128; typedef u64 u128;
#endif
typedef long double extended;
u64 hash;
__attribute__((noinline)) static void mix(u64 word) { hash = (hash ^ word) * 0x9e3779b97f4a7c15 + (hash >> 29); }
static i64 whole(extended x) { return x > -1e18 && x < 1e18 ? (i64)x : 7; }
#ifdef __aarch64__
#define CLOBBER() __asm__ volatile("" ::: "x0", "x1", "x2", "x3", "x4", "x5", "x6", "x7", "x8", "x9", "x10", "x11", \
                                   "x12", "x13", "x14", "x15", "x18", "x19", "x20", "x21", "x22", "x23", "v0", "v8")
#elif __arm__
#define CLOBBER() __asm__ volatile("" ::: "r0", "r1", "r2", "r3", "r4", "r5", "r8", "r9", "ip", "lr")
#elif __i386__
#define CLOBBER() __asm__ volatile("" ::: "eax", "ecx", "edx", "esi", "xmm0", "xmm1")
#else
#define CLOBBER() __asm__ volatile("" ::: "rax", "rbx", "rcx", "rdx", "rsi", "rdi", "r8", "r9", "r10", "r12", "r13", \
                                   "xmm0", "xmm1", "xmm2", "xmm3")
#endif
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.variables: dict[str, str] = {}

    def place(self, kinds: list[str]) -> str:
        if self.random.random() < 0.25:
            index = self.random.choice(["1", "2", f"{self.place(INTEGERS)} & 7"])
            return f"array_{self.random.choice(kinds)}[{index}]"
        return self.random.choice([name for name, kind in self.variables.items() if kind in kinds])

    def condition(self, depth: int) -> str:
        choice, kind = self.random.random(), self.random.choice(INTEGERS)
        if choice < 0.2:
            return f"({self.floating(depth)} {self.random.choice(RELATIONS)} {self.floating(depth)})"
        a, b = f"({kind}){self.integer(depth)}", f"({kind}){self.integer(depth)}"
        if choice < 0.3:
            return f"__builtin_{self.random.choice(['add', 'sub', 'mul'])}_overflow_p({a}, {b}, ({kind})0)"
        return f"({a} & {b} && 1)" if choice < 0.45 else f"({a} {self.random.choice(RELATIONS)} {b})"

    def integer(self, depth: int) -> str:
        if depth <= 0 or self.random.random() < 0.15:
            return f"({self.random.choice(CONSTANTS)})" if self.random.random() < 0.3 else self.place(INTEGERS)
        a, b, kind = self.integer(depth - 1), self.integer(depth - 2), self.random.choice(INTEGERS)
        count = f"({b} & (int)sizeof(+({kind})0) * 8 - 1)"
        return self.random.choice([
            *[f"({a} {operator} {b})" for operator in "++--*&|^"],
            f"(({kind}){a})", f"(-{a})", f"(~{a})",
            f"(({kind}){a} >> {count})", f"(({kind}){a} << {count})", f"({a} | ({kind})1 << {count})",
            f"({a} / ({b} & 0x7ffe | 1))", f"({a} % ({b} & 0x7ffe | 1))",
            f"({self.condition(depth - 2)} ? {a} : {b})", f"({a} + {self.condition(depth - 2)})",
            f"({a} - {self.condition(depth - 2)})", f"whole({self.floating(depth - 1)})",
            f"(63 - __builtin_clzll({a} | 1))", f"__builtin_ctz({a} | 256)", f"__builtin_bswap16({a})",
        ])

    def floating(self, depth: int) -> str:
        if depth <= 0 or self.random.random() < 0.15:
            return self.random.choice(["0.0", "1.5f", "1e3", *[self.place(FLOATS)] * 6])
        a, b = self.floating(depth - 1), self.floating(depth - 2)
        return self.random.choice([
            *[f"({a} {operator} {b})" for operator in "+-*/"],
            f"(-{a})", f"__builtin_fabs({a})", f"({a} < {b} ? {a} : {b})", f"({self.condition(depth - 2)} ? {a} : {b})",
            f"(({self.random.choice(FLOATS)}){self.integer(depth - 1)})", f"(({self.random.choice(FLOATS)}){a})",
        ])

    def statement(self, depth: int) -> str:
        choice = self.random.random()
        if choice < 0.15 and depth:
            return f"if ({self.condition(2)}) {{ {self.block(3, depth - 1)} }} else {{ {self.block(1, depth - 1)} }}"
        if choice < 0.25 and depth:
            return f"for (int i = 0; i < rounds; i++) {{ {self.block(4, depth - 1)} }}"
        if choice < 0.35:
            return self.random.choice(["CLOBBER();", f"mix({self.integer(2)});"])
        if choice < 0.5:
            return f"{self.place(FLOATS)} = {self.floating(3)};"
        return f"{self.place(INTEGERS)} {self.random.choice(['', '', *'+-^|&'])}= {self.integer(3)};"

    def block(self, length: int, depth: int) -> str:
        return "\n".join(self.statement(depth) for _ in range(length))

    def function(self, name: str) -> tuple[str, str]:
        """Its definition, and a call of it."""
        kinds = ["u64", "double", *self.random.choices(INTEGERS + FLOATS, k=self.random.randrange(2, 20))]
        self.variables = {f"v{i}": kind for i, kind in enumerate(kinds)}
        parameters = ", ".join(f"{kind} {variable}" for variable, kind in self.variables.items())
        results = " ".join(f"mix(whole({variable} * 64));" if kind in FLOATS
                           else f"mix({variable} ^ (i128){variable} >> 32 >> 32);"
                           for variable, kind in self.variables.items())
        arguments = ", ".join(f"hash % {self.random.choice([3, 999, 2**63 - 25])} - 1LL" for _ in kinds)
        return (f"__attribute__((noinline)) void {name}(int rounds, {parameters}) {{\n{self.block(8, 2)}\n{results} }}",
                f'for (int i = 0; i < 8; i++) {name}(i % 4, {arguments}); printf("{name} %llx\\n", hash);')

    def program(self) -> str:
        definitions, calls = zip(*(self.function(f"f{i}") for i in range(25)))
        arrays = [f"{kind} array_{kind}[8] = {{1, -2, 3, 100}};" for kind in sorted(set(INTEGERS + FLOATS))]
        return "\n".join([PRELUDE, *arrays, *definitions, "int main(void) {", *calls, "}"])


def output_of(target: Target, *command: str) -> list[bytes]:
    subprocess.run([*command, "-w", "-fwrapv", "-ffp-contract=off", "random.c", "-o", "random"], check=True)
    return subprocess.run([*target.emulator, "./random"], check=True, stdout=subprocess.PIPE).stdout.splitlines()


def check(seed: int, triple: str) -> None:
    target = Target(triple)
    expected = output_of(target, *target.gcc, "-O0", "-frounding-math")
    for level in "-O0", "-O2", "-Os":
        actual = output_of(target, os.environ["HONE"], f"--target={triple}", level, "-fverify")
        if actual != expected:
            culprit = next(line for line in actual if line not in expected).split()[0].decode()
            sys.exit(f"seed {seed} differs for {triple} at {level}, first in {culprit}")


def main() -> None:
    first, last = map(int, sys.argv[1:3] or ["1", "2"])
    known = subprocess.check_output([os.environ["HONE"], "-print-targets"], text=True).split()
    triples = sys.argv[3:] or [triple for triple in known if "-linux-" in triple]
    for seed in range(first, last + 1):
        with open("random.c", "w") as source:
            source.write(Generator(seed).program())
        for triple in triples:
            check(seed, triple)


if __name__ == "__main__":
    main()
