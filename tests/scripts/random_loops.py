#!/usr/bin/env python3
"""Random loops must compute the same at every level as they do at -O0.

usage: HONE=path random_loops.py [FIRST_SEED [COUNT]]

The loops vary in counter type, direction, stride, test, trip count and wrap-around, and their bodies in how they
index arrays that may overlap. Each range is run here first, so that none overflows or goes on for long.
"""

import operator
import os
import random
import subprocess
import sys
from dataclasses import dataclass

FUNCTIONS = 40
CALLS = 6
MOST_TRIPS = 40
FAR = 2800  # Between two arrays that no loop can make overlap.
LEVELS = ["-O1", "-O2", "-O3", "-Os"]
TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
ELEMENTS = ["unsigned char", "unsigned short", "unsigned", "unsigned long"]

# Loops that start from what the one before them has left.
SEQUELS = [
    "do j += 2; while (j < k + 9);",
    "while (j > -3) j--, sum += k;",
    "for (int m = j; m < j + 3; m++) sum = sum * 5 + a[m];",
    "for (int m = j; m + 4 <= k + 20; m += 4) sum += a[m] ^ b[m + 1];",
    "for (int m = j; m < k; m++) a[m] = b[m];",
    "for (int m = j; m-- > at;) a[m + 1] = a[m];",
    "for (int m = at; m <= j; m++) sum += (triples + HALF)[m].y + a[3 * m];",
    "for (unsigned m = k + 3; m--;) *p++ = 0;",
]

PRELUDE = """
int printf(const char *, ...);
typedef unsigned long word;
enum { HALF = 4200 };
static struct triple { unsigned x, y, z; } triples[2 * HALF];
static const unsigned table[8] = {3, 1, 4, 1, 5, 9, 2, 6};
static word total;
word shared;
__attribute__((noinline)) static void observe(word value) { total = total * 33 + value + shared; }
__attribute__((noinline, const)) static word square(word value) { return value * value; }
static word digest(const void *bytes, word size) {
    typedef word __attribute__((may_alias, aligned(1))) any_word;
    word sum = 0;
    for (word i = 0; i < size / sizeof(word); i++)
        sum = sum * 31 + ((const volatile any_word *)bytes)[i];
    return sum;
}
"""


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    def wrap(self, number: int) -> int:
        return (number - self.least) % (1 << self.bits) + self.least

    def literal(self, number: int) -> str:
        return f"({self.name}){number % (1 << 64)}ul"


INT = Type("int", 32, True)
UNSIGNED = Type("unsigned", 32, False)
LONG = Type("long", 64, True)
WORD = Type("word", 64, False)
COUNTERS = [INT, INT, INT, UNSIGNED, UNSIGNED, LONG, WORD, Type("unsigned char", 8, False), Type("short", 16, True)]


class Function:
    """One function with a loop nest, and the calls that test it."""

    def __init__(self, chance: random.Random, name: str) -> None:
        self.chance = chance
        self.name = name
        self.counter = chance.choice(COUNTERS)
        self.bound_type = chance.choice([self.counter] * 4 + [LONG, WORD])
        self.step = chance.choice([1, 1, 1, 1, -1, -1, 2, -2, 3, 4, -5])
        self.test = chance.choice(["!=", "<", "<", "<="] if self.step > 0 else ["!=", ">", ">", ">="])
        self.form = chance.choice(["top"] * 4 + ["top, then step", "bottom"])
        self.is_small = chance.random() < 0.7
        self.element = chance.choice(ELEMENTS)
        self.is_restrict = chance.random() < 0.3
        self.fixed_start: int | None = None
        self.fixed_bound: int | None = None
        self.ranges: list[tuple[int, int]] = []
        self.add_range()
        if self.ranges:
            self.fixed_start = self.ranges[0][0] if chance.random() < 0.5 else None
            self.fixed_bound = self.ranges[0][1] if chance.random() < 0.3 else None
        for _ in range(CALLS - 1):
            self.add_range()

    def is_sound(self, number: int, bound: int) -> bool:
        for trip in range(MOST_TRIPS):
            following = self.counter.wrap(number + self.step)
            if self.counter in (INT, LONG) and following != number + self.step:
                return False
            if (trip or self.form != "bottom") and not TESTS[self.test](self.bound_type.wrap(number), bound):
                return True
            if self.is_small and max(abs(number), abs(following)) > 100:
                return False
            number = following
        return False

    def add_range(self) -> None:
        chance = self.chance
        for _ in range(50):
            centre = 0 if self.is_small else chance.choice([0, 1 << self.counter.bits - 1])
            start = self.counter.wrap(centre + chance.choice([0, 0, 1, chance.randint(-20, 30)]))
            start = start if self.fixed_start is None else self.fixed_start
            bound = self.bound_type.wrap(chance.choice([centre, start + self.step * chance.randint(-1, 14)])
                                         + chance.choice([0, 0, 1, -1]))
            bound = bound if self.fixed_bound is None else self.fixed_bound
            if self.is_sound(start, bound):
                self.ranges.append((start, bound))
                return

    def index(self, is_nested: bool) -> str:
        if not self.is_small:
            return self.chance.choice([f"({self.counter.name})((word)i - (word)first) % 64", "i % 64", "(word)i >> 58",
                                       "(unsigned char)i", "j", "k", "(int)((unsigned)i - (unsigned)first) % 256"])
        forms = ["i", "i", "i", "i + 1", "i + 2", "i * 3", "2 * i + 1", "j", "j + 1", "k", "0", "1", "i + (k & 7)"]
        forms += ["(long)i * k", "(int)i * k + 2", "(int)i - k", "20 - (int)i", "(unsigned)i + 200u", "j * k"]
        return self.chance.choice(forms + ["(int)i * k + m", "m * k + (int)i", "m", "m"] * 3 * is_nested)

    def place(self, is_nested: bool) -> str:
        index = self.index(is_nested)
        return self.chance.choice([f"a[{index}]"] * 3 + [f"b[{index}]"] * 3 + [
            "*p", "p[1]", "*a", "shared", f"triples[HALF + ({index})].y", f"(triples + HALF)[{index}].z",
            f"local[({index}) & 7]"])

    def value(self, is_nested: bool) -> str:
        return self.chance.choice([self.place(is_nested)] * 8 + [
            "(word)i", "(word)(long)i", "j", "sum", "k * k + 1", "0", "0", "-1", "k", "square(k)", "table[i & 7]"])

    def statement(self, depth: int, is_nested: bool) -> str:
        place, value = self.place(is_nested), self.value(is_nested)
        forms = [f"{place} = {value};"] * 4 + [f"{place} += {value};"] * 3 + [f"sum = sum * 3 + {value};"] * 2
        forms += [f"sum {self.chance.choice('+^|*')}= {value};", f"if ({place} > sum) sum = {place};",
                  f"best = (int){place} {self.chance.choice(['<', '>=', '=='])} best ? (int){place} : best;"]
        forms += [f"if ({value} & 2) a[at++] = j;", f"if ({value} & 1) at = j - 9; sum += b[at--];",
                  "sum += a[at + 1];"]
        forms += ["sum += k;", "sum += 3;", "if (k) sum += 1000 / k;", "if (maybe) sum += *maybe;"]
        if depth < 2 and self.chance.random() < 0.35:
            test = self.chance.choice(["k > 2", "maybe", f"{value} & 1", f"{value} % 7 == 0", "j == 5"])
            inner = self.statement(depth + 1, is_nested)
            forms = [f"if ({test}) {{ {inner} }}", f"if ({test}) {{ {inner} }} else {{ {forms[0]} }}",
                     f"if ({test}) break;", f"if ({test}) continue;", f"if ({test}) return sum;", f"observe({value});"]
            if not is_nested:
                bound = self.chance.choice(["3", "4", "k", "k + 4"])
                forms += [f"for (int m = 0; m < {bound}; m++) {{ {self.statement(depth + 1, True)} }}"] * 3
        return self.chance.choice(forms)

    def definition(self) -> str:
        chance = self.chance
        body = " ".join(self.statement(0, False) for _ in range(chance.choice([0, 1, 1, 1, 1, 2, 2, 3, 5])))
        if chance.random() < 0.15:
            body = chance.choice([f"a[{self.index(False)}]", "*p"]) + " = " + chance.choice(
                ["0", "-1", "k", f"a[{self.index(False)}]", f"b[{self.index(False)}]", "p[1]", "p[-2]"]) + ";"
        start = "start" if self.fixed_start is None else self.counter.literal(self.fixed_start)
        bound = "bound" if self.fixed_bound is None else self.bound_type.literal(self.fixed_bound)
        test = f"({self.bound_type.name})i {self.test} {bound}"
        step = f"i += {self.step}"
        others = f"j += {chance.choice([1, 1, -1, 2, self.step])}, p += {chance.choice([1, 1, -1, 3])}"
        loop = {"top": f"for (; {test}; {step}, {others}) {{ {body} }}",
                "top, then step": f"for (int goes_on; goes_on = {test}, {step}, goes_on; {others}) {{ {body} }}",
                "bottom": f"do {{ {body} }} while ({step}, {others}, {test});"}[self.form]
        results = chance.sample(["i", "j", "at", "(p - b)", "local[1]", "local[2]"], chance.choice([0, 0, 1, 2]))
        pointer = f"{self.element} *{'restrict ' * self.is_restrict}"
        return f"""
__attribute__((noinline)) word {self.name}({pointer}a, {pointer}b, {self.counter.name} start,
        {self.bound_type.name} bound, int k, const word *maybe) {{
    {self.counter.name} first = {start}, i = first;
    int j = {chance.choice(["0", "0", "1", "k"])};
    {self.element} *p = b;
    unsigned local[8] = {{1, 2}};
    int best = k, at = -2;
    word sum = 0;
    {loop}
    {" ".join(chance.sample(SEQUELS, chance.choice([0, 0, 1, 2])))}
    return {" + ".join(["sum", "best"] + [f"(word){result} * 77" for result in results])};
}}
"""

    def calls(self) -> str:
        array = self.element.replace(" ", "_") + "s"
        lines = []
        for start, bound in self.ranges:
            gap = FAR if self.is_restrict else self.chance.choice([0, 1, -1, 2, -3, FAR])
            lines.append(f"    observe({self.name}({array} + HALF, {array} + HALF + {gap}, "
                         f"{self.counter.literal(start)}, {self.bound_type.literal(bound)}, "
                         f"{self.chance.randint(-3, 6)}, {self.chance.choice(['0', '&shared'])}));\n")
        return "".join(lines) + f"""    printf("{self.name} %lx %lx %lx\\n", total, digest({array}, sizeof {array}),
           digest(triples, sizeof triples));\n"""


def program(seed: int) -> str:
    chance = random.Random(seed)
    functions = [Function(chance, f"f{number}") for number in range(FUNCTIONS)]
    arrays = [element.replace(" ", "_") + "s" for element in ELEMENTS]
    return "".join([
        PRELUDE,
        *(f"static {element} {array}[2 * HALF];\n" for element, array in zip(ELEMENTS, arrays)),
        *(function.definition() for function in functions),
        "int main(void) {\n    for (unsigned i = 0; i < 2 * HALF; i++)\n",
        *(f"        {array}[i] =\n" for array in arrays),
        "            i * 2654435761u >> 7;\n",
        *(function.calls() for function in functions),
        "}\n"])


def output_at(level: str) -> list[str]:
    subprocess.run([os.environ["HONE"], level, "-w", "-fverify", "loops.c", "-o", "loops"], check=True)
    return subprocess.run(["./loops"], check=True, capture_output=True, text=True, timeout=60).stdout.splitlines()


def main() -> None:
    first = int(sys.argv[1]) if len(sys.argv) > 1 else 0
    for seed in range(first, first + (int(sys.argv[2]) if len(sys.argv) > 2 else 6)):
        with open("loops.c", "w") as source:
            source.write(program(seed))
        expected = output_at("-O0")
        for level in LEVELS:
            for wanted, actual in zip(expected, output_at(level), strict=True):
                if wanted != actual:
                    sys.exit(f"seed {seed}: {wanted.split()[0]} differs at {level}")


if __name__ == "__main__":
    main()
