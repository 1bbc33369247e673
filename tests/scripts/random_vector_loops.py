#!/usr/bin/env python3
"""Random loops of the kinds that are vectorized must compute what they do at -O0.

usage: HONE=path random_vector_loops.py [FIRST-LAST [PROCESSOR]]

The loops vary in element types, counter, direction, strides, conditions and reductions; some are written out as
straight code. Each runs for many lengths, on arrays that are misaligned, that overlap, and that begin or end at a
protected page. An expression carries the range of its value, so that nothing signed overflows.
It writes `loops.c` and `loops` in the current folder.
"""
# first compiler only

import os
import random
import subprocess
import sys
from dataclasses import dataclass

FUNCTIONS = 50
ARRAYS = "abcd"
NUMBERS = [0, 1, 1, 2, 3, 7, 100, 127, 128, 255, 256, -1, -128, 32767, 65535, 40000]
VARIANTS = {
    "x86_64": [["-O2"], ["-O2", "-march=x86-64-v2"], ["-O3", "-march=x86-64-v3"]],
    "aarch64": [["-O2"], ["-O3"]],
}

HARNESS = r"""
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { ARRAYS = 4, PAGE = 65536, ROOM = 65536, REACH = 48 };
typedef struct { int size, kind, stride, extra; } Shape; // The kind is 1 for float, 2 for double.
typedef uint64_t Kernel(void **arrays, long n, int p, int q);
static unsigned char *rooms[ARRAYS];
static uint64_t state, hash;

static unsigned pick(unsigned limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (unsigned)(state >> 33) % limit;
}

static void fill(unsigned char *bytes, long count, Shape shape) {
    for (long i = 0; i < count; i++) {
        uint64_t top = (uint64_t)1 << (8 * shape.size - 1);
        unsigned style = pick(8);
        uint64_t word = style > 3 ? state ^ state >> 29 : (style == 0 ? top : 0) + pick(style == 3 ? 600 : 5) - 2;
        double wide = ((int)pick(4000) - 2000) / 16.0;
        float single = (float)wide;
        memcpy(bytes + i * shape.size, shape.kind == 0 ? &word : shape.kind == 1 ? (void *)&single : &wide, shape.size);
    }
}

static void digest(const unsigned char *bytes, long count, Shape shape) {
    for (long i = 0; i < count; i++) {
        uint64_t word = 0;
        memcpy(&word, bytes + i * shape.size, shape.size);
        int is_nan = shape.kind == 1 ? word << 33 > 0xff00000000000000u : shape.kind && word << 1 > 0xffe0000000000000u;
        hash = (hash ^ hash >> 31) * 1099511628211u + (is_nan ? 1 : word);
    }
}

static void run_once(Kernel *kernel, const Shape *shapes, long n, int may_overlap) {
    void *arrays[ARRAYS];
    unsigned char *firsts[ARRAYS];
    long counts[ARRAYS];
    int overlaps = may_overlap && pick(3) == 0;
    for (int k = 0; k < ARRAYS; k++) {
        Shape shape = shapes[k];
        long length = n ? shape.stride * (n - 1) + shape.extra + 1 : 0;
        unsigned place = overlaps ? 2 : pick(3);
        counts[k] = length + (place == 2 ? 2 * REACH : REACH);
        firsts[k] = place == 0 ? rooms[k] + ROOM - counts[k] * shape.size : rooms[k];
        arrays[k] = firsts[k] + (place == 0 ? REACH : place == 1 ? 0 : pick(REACH)) * shape.size;
        for (int other = 0; overlaps && other < k; other++)
            if (shapes[other].size == shape.size && shapes[other].kind == shape.kind && pick(3)) {
                firsts[k] = firsts[other];
                arrays[k] = pick(4) ? firsts[k] + pick(REACH) * shape.size : arrays[other];
            }
        fill(firsts[k], counts[k], shape);
    }
    int p = (int)pick(601) - 300;
    hash += kernel(arrays, n, p, pick(2) ? (int)pick(16) : (int)pick(2000001) - 1000000);
    for (int k = 0; k < ARRAYS; k++)
        digest(firsts[k], counts[k], shapes[k]);
}

static void run(int number, Kernel *kernel, const Shape *shapes, long fixed, int may_overlap) {
    for (int k = 0; k < ARRAYS; k++) {
        if (!rooms[k]) {
            rooms[k] = (unsigned char *)mmap(0, ROOM + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + PAGE;
            mprotect(rooms[k], ROOM, PROT_READ | PROT_WRITE);
        }
    }
    state = hash = (uint64_t)number;
    printf("f%d ", number);
    fflush(stdout);
    for (long n = 0; n < 300; n += n < 20 ? 1 : n < 72 ? 1 + pick(4) : 1 + pick(80))
        run_once(kernel, shapes, fixed ? fixed : n, may_overlap);
    for (long n = 32; n <= 128 && !fixed; n *= 2)
        run_once(kernel, shapes, n, may_overlap);
    printf("%llx\n", (unsigned long long)hash);
}

static inline uint64_t bits_of(double x) {
    uint64_t word;
    memcpy(&word, &x, sizeof word);
    return x == x ? word : 1;
}
"""


@dataclass(frozen=True)
class Type:
    name: str
    bits: int
    is_signed: bool = True
    is_float: bool = False

    @property
    def least(self) -> int:
        return -(1 << self.bits - 1) if self.is_signed else 0

    @property
    def greatest(self) -> int:
        return (1 << self.bits - self.is_signed) - 1


INTEGERS = [Type(f"{'' if signed else 'u'}int{bits}_t", bits, signed)
            for bits in (8, 16, 32, 64) for signed in (True, False)]
I8, U8, I16, U16, I32, U32, I64, U64 = INTEGERS
FLOATS = [Type("float", 32, is_float=True), Type("double", 64, is_float=True)]


@dataclass
class Term:
    text: str
    type: Type
    least: int = 0
    greatest: int = 0


def anything(text: str, kind: Type) -> Term:
    return Term(text, kind, kind.least, kind.greatest)


def bounded(text: str, kind: Type, least: int, greatest: int) -> Term:
    fits = kind.least <= least and greatest <= kind.greatest
    return Term(text, kind, least, greatest) if fits else anything(text, kind)


def number(value: int) -> Term:
    kind = I32 if abs(value) < 1 << 31 else I64
    return Term(f"({value})", kind, value, value)


def cast(term: Term, kind: Type) -> Term:
    if term.type.is_float and not kind.is_float:
        term = Term(f"({term.text} > -9000 && {term.text} < 9000 ? (int){term.text} : 7)", I32, -9000, 9000)
    return term if term.type == kind else bounded(f"({kind.name}){term.text}", kind, term.least, term.greatest)


def balance(a: Term, b: Term) -> tuple[Term, Term]:
    """C's usual arithmetic conversions."""
    kinds = [term.type for term in (a, b) if term.type.bits >= 32] + [I32]
    kind = max(kinds, key=lambda each: (each.is_float, each.bits, not each.is_signed))
    return cast(a, kind), cast(b, kind)


def arithmetic(a: Term, op: str, b: Term) -> Term:
    a, b = balance(a, b)
    kind = a.type
    if kind.is_float:
        return Term(f"({a.text} {op if op in '+-*' else '/'} {b.text})", kind)
    if op in "&|^":
        top = (1 << max(a.greatest, b.greatest).bit_length()) - 1
        return bounded(f"({a.text} {op} {b.text})", kind, 0 if min(a.least, b.least) >= 0 else kind.least - 1, top)
    ends = [{"+": x + y, "-": x - y, "*": x * y}[op] for x in (a.least, a.greatest) for y in (b.least, b.greatest)]
    if kind.is_signed and (min(ends) < kind.least or max(ends) > kind.greatest):
        return anything(f"({kind.name})((u{kind.name}){a.text} {op} (u{kind.name}){b.text})", kind)
    return bounded(f"({a.text} {op} {b.text})", kind, min(ends), max(ends))


def comparison(a: Term, op: str, b: Term) -> str:
    a, b = balance(a, b)
    return f"{a.text} {op} {b.text}"


def choose(condition: str, a: Term, b: Term) -> Term:
    a, b = balance(a, b)
    return Term(f"({condition} ? {a.text} : {b.text})", a.type, min(a.least, b.least), max(a.greatest, b.greatest))


@dataclass
class Array:
    name: str
    type: Type
    stride: int
    is_reversed: bool
    extra: int = 0

    def shape(self) -> str:
        return f"{{{self.type.bits // 8}, {self.type.is_float * self.type.bits // 32}, {self.stride}, {self.extra}}}"


class Function:
    def __init__(self, chance: random.Random, index: int) -> None:
        self.chance = chance
        self.index = index
        self.form = chance.choice(["up", "up", "up", "down", "pointers", "straight"])
        self.fixed = chance.choice([2, 4, 8, 16, 5, 12] if self.form == "straight" else [0] * 8 + [64, 37, 16, 71])
        self.counter = chance.choice(["int", "int", "unsigned", "size_t", "long", "short", "uint16_t"])
        self.is_restrict = chance.random() < (0.8 if self.form == "straight" else 0.3)
        usual = chance.choice(INTEGERS[:6] * 2 + INTEGERS + FLOATS * 2)
        self.arrays = [self.new_array(name, usual) for name in ARRAYS]
        self.terms: list[Term] = []
        self.variables: list[Term] = []
        self.lines: list[str] = []
        self.field = 0
        if chance.random() < 0.2:
            self.treat_fields_alike()
            return
        self.read_inputs()
        for _ in range(chance.choice([1, 1, 1, 2, 3])):
            chance.choice([self.add_store, self.add_store, self.add_reduction])()

    def treat_fields_alike(self) -> None:
        """The same random choices are made for each field of a record, but for some constants."""
        chance = self.chance
        fields = chance.choice([2, 2, 3, 4, 4, 6, 8])
        is_reversed = chance.random() < 0.2
        for array in self.arrays:
            array.stride, array.is_reversed = fields, is_reversed
        orders = [chance.choice([list(range(fields))] * 3 + [chance.choices(range(fields), k=fields)])
                  for _ in range(2)]
        inputs = [[self.name(anything(self.element(array, offset), array.type)) for offset in range(fields)]
                  for array in chance.choices(self.arrays, k=2)]
        state = chance.getstate()
        for self.field in range(fields):
            chance.setstate(state)
            self.terms = [terms[order[self.field]] for terms, order in zip(inputs, orders)]
            array = chance.choice(self.arrays)
            self.lines.append(f"{self.element(array, self.field)} = {self.value(array.type)};")

    def new_array(self, name: str, usual: Type) -> Array:
        chance = self.chance
        kind = usual if chance.random() < 0.7 else chance.choice(INTEGERS[:6] * 2 + INTEGERS + FLOATS)
        return Array(name, kind, chance.choice([1] * 14 + [2, 2, 3, 4, 0]), chance.random() < 0.1)

    def element(self, array: Array, offset: int) -> str:
        array.extra = max(array.extra, offset)
        if self.form == "pointers":
            return f"{array.name}[{offset}]"
        return f"{array.name}[{array.stride} * {'(n - 1 - i)' if array.is_reversed else 'i'} + {offset}]"

    def offsets(self, array: Array) -> list[int]:
        if array.stride > 1 and self.chance.random() < 0.8:
            return list(range(array.stride))
        return [self.chance.choice([0] * 8 + [1, 2, 4, 8, 17])]

    def name(self, term: Term) -> Term:
        """Keeps the term in a variable, so that it is computed once and on every path."""
        name = f"t{len(self.lines)}"
        self.lines.append(f"{term.type.name} {name} = {term.text};")
        return Term(name, term.type, term.least, term.greatest)

    def new_variable(self, kind: Type) -> Term:
        self.variables.append(anything(f"v{len(self.variables)}", kind))
        return self.variables[-1]

    def read_inputs(self) -> None:
        chance = self.chance
        for array in chance.choices(self.arrays, k=chance.randint(1, 3)):
            for offset in self.offsets(array):
                self.terms.append(self.name(anything(self.element(array, offset), array.type)))
        if chance.random() < 0.1:
            previous = self.new_variable(self.terms[0].type)
            self.terms.append(self.name(previous))
            self.lines.append(f"{previous.text} = {self.terms[0].text};")
        if chance.random() < 0.2:
            self.terms.append(Term("(int)i", I32, 0, 400))
        if chance.random() < 0.1:
            counter = self.new_variable(chance.choice([U8, U16, U32, U64]))
            self.lines.append(f"{counter.text} += {chance.choice(['3', 'p', '-1'])};")
            self.terms.append(counter)

    def operand(self, depth: int) -> Term:
        chance = self.chance
        if chance.random() < 0.7:
            return self.expression(depth)
        unknowns = [Term("p", I32, -300, 300), Term("q", I32, -1000000, 1000000), Term("(uint8_t)p", U8, 0, 255)]
        return chance.choice([*unknowns, number(3 + 50 * self.field), number(chance.choice(NUMBERS))])

    def condition(self, depth: int) -> str:
        chance = self.chance
        a, b = balance(self.expression(depth), self.operand(depth))
        text = f"{a.text} {chance.choice(['<', '<=', '>', '>=', '==', '!='])} {b.text}"
        return f"({text} {chance.choice(['&&', '||'])} {self.condition(0)})" if chance.random() < 0.2 else f"({text})"

    def clamp(self, term: Term) -> Term:
        chance = self.chance
        kind = chance.choice([array.type for array in self.arrays if array.type.bits < 32] + INTEGERS[:5])
        limits = [(kind.greatest, ">"), (kind.least, "<")]
        chance.shuffle(limits)
        subject = result = self.name(cast(term, I64 if term.type.bits == 64 else I32))
        for limit, order in limits[:chance.choice([1, 2, 2, 2])]:
            edge = limit + chance.choice([0] * 6 + [1, -1])
            test = f"{subject.text} {order}{chance.choice(['', '='])} {edge}"
            result = self.name(choose(test, number(limit), result))
            subject = chance.choice([subject, result])
        return result

    def integer_idiom(self, a: Term, b: Term) -> Term:
        chance = self.chance
        kind = chance.randrange(8)
        wide = cast(a, I32) if a.type.bits < 32 else a
        count = chance.choice([1, 2, 4, 7, 8, 15, 16, wide.type.bits - 1])
        if kind == 0:
            divisor = chance.choice([2, 3, 5, 7, 8, 10, 14, 100, 255, 256, 641, 32768, 100000, -3, -4])
            wide, by = balance(wide, number(divisor))
            size = max(-wide.least, wide.greatest)
            return bounded(f"({wide.text} {chance.choice('//%')} {by.text})", wide.type, -size, size)
        if kind == 1:
            return arithmetic(wide, "*", number(1 << count % 31))
        if kind == 2:
            return bounded(f"({wide.text} >> ({cast(b, I32).text} & {chance.choice([7, 15, 31])}))", wide.type,
                           min(wide.least, 0), max(wide.greatest, 0))
        if kind == 6:
            word = cast(a, U32).text
            return anything(chance.choice([f"(uint32_t)__builtin_popcount({word})", f"__builtin_bswap32({word})",
                                           f"({word} << 5 | {word} >> 27)"]), U32)
        if kind == 3:
            wide, count = arithmetic(arithmetic(a, "+", b), "+", number(1)), 1
        elif kind == 4:
            wide = arithmetic(cast(a, I64) if chance.random() < 0.3 else a, "*", b)
            count = chance.choice([8, 15, 16, 17, wide.type.bits // 2])
        elif kind == 5:
            total = self.name(cast(arithmetic(a, "+", b), a.type))
            return choose(f"{total.text} < {a.text}", cast(number(-1), a.type), total)
        if wide.type.is_float:
            return wide
        return bounded(f"({wide.text} >> {count})", wide.type, wide.least >> count, wide.greatest >> count)

    def expression(self, depth: int) -> Term:
        chance = self.chance
        if depth == 0 or chance.random() < 0.2:
            return chance.choice(self.terms)
        a, b = self.name(self.expression(depth - 1)), self.name(self.operand(depth - 1))
        order = comparison(a, chance.choice(["<", "<=", ">", ">="]), b)
        kind = chance.randrange(14)
        if kind == 0:
            return cast(a, chance.choice(INTEGERS + FLOATS))
        if kind == 1:
            return choose(self.condition(depth - 1), arithmetic(a, chance.choice("+-*^"), b), self.operand(0))
        if kind == 2:
            return choose(order, a, b)
        if kind == 3:
            return choose(order, arithmetic(a, "-", b), chance.choice([number(0), arithmetic(b, "-", a)]))
        if kind == 4:
            a = self.name(arithmetic(a, "-", b))
            return choose(f"{a.text} < 0", arithmetic(number(0), "-", a), a)
        if kind == 5:
            return self.clamp(chance.choice([a, arithmetic(a, chance.choice("+-"), b)]))
        if kind == 10 and chance.random() < 0.3:
            array = chance.choice(self.arrays)
            return choose(self.condition(0), anything(self.element(array, 0), array.type), a)
        if kind == 6:
            return Term(self.condition(depth - 1), I32, 0, 1)
        if kind <= 9 and not a.type.is_float:
            return self.integer_idiom(a, b)
        return arithmetic(a, chance.choice("++--**&|^"), b)

    def value(self, kind: Type) -> str:
        return cast(self.name(self.expression(self.chance.choice([1, 1, 2, 2, 3]))), kind).text

    def add_store(self) -> None:
        chance = self.chance
        array = chance.choice(self.arrays)
        for offset in self.offsets(array):
            place = self.element(array, offset)
            statement = f"{place} = {self.value(array.type)};"
            style = chance.randrange(14)
            if style < 3:
                otherwise = f" else {place} = {self.value(array.type)};" if style else ""
                statement = f"if {self.condition(1)} {statement}{otherwise}"
            elif style == 3:
                subject = f"{cast(chance.choice(self.terms), U8).text} & 7"
                statement = (f"switch ({subject}) {{ case 1: case 2: case 5: {statement} break; "
                             f"case 4: {place} = 9; break; default: {place} = {self.value(array.type)}; }}")
            self.lines.append(statement)
        if chance.random() < 0.15:
            array = chance.choice(self.arrays)
            self.terms.append(self.name(anything(self.element(array, self.offsets(array)[0]), array.type)))

    def add_reduction(self) -> None:
        chance = self.chance
        a, b = self.name(self.expression(chance.randrange(3))), chance.choice(self.terms)
        variable = self.new_variable(chance.choice([a.type, I32, U32, U64, chance.choice(INTEGERS)]))
        style = chance.randrange(10)
        if style < 2:
            a = cast(a, variable.type) if style else a
            order = comparison(a, chance.choice(["<", ">", ">="]), variable)
            statement = f"if ({order}) {variable.text} = {cast(a, variable.type).text};"
        elif style == 2:
            statement = f"if {self.condition(1)} {variable.text} = {chance.choice(['1', '0', 'p', '(int)i'])};"
        else:
            joined = arithmetic(variable, chance.choice("++++++-^|&*"), arithmetic(a, "*", b) if style < 5 else a)
            statement = f"{variable.text} = {cast(joined, variable.type).text};"
        self.lines.append(f"if {self.condition(1)} {{ {statement} }}" if chance.random() < 0.2 else statement)

    def loop(self) -> str:
        body = "{\n" + "".join(f"        {line}\n" for line in self.lines) + "    }\n"
        if self.form == "straight":
            return "".join(f"    i = {i};\n    {body}" for i in range(self.fixed))
        if self.form == "down":
            return f"    for (i = n; i-- > 0;) {body}"
        if self.form == "up":
            test = self.chance.choice(["i < n", "i < n", "i != n", "i < (size_t)n", "n && i <= n - 1"])
            return f"    for (i = 0; {test}; i++) {body}"
        starts = "".join(f"    {each.name} += {each.stride} * (n - 1);\n" for each in self.arrays if each.is_reversed)
        steps = ", ".join(f"{each.name} {'-' if each.is_reversed else '+'}= {each.stride}" for each in self.arrays)
        return f"{starts}    for (i = n; i; i--, {steps}) {body}"

    def definition(self) -> str:
        pointers = "".join(f"{each.type.name} *{'restrict ' * self.is_restrict}{each.name}, " for each in self.arrays)
        results = [f"bits_of({each.text})" if each.type.is_float else f"(uint64_t){each.text}"
                   for each in self.variables]
        results += ["(uint64_t)i"] * (self.index % 5 == 0)
        return "".join([
            f"__attribute__((noinline)) uint64_t f{self.index}({pointers}{self.counter} n, int p, int q) {{\n",
            f"    {self.counter} i;\n",
            f"    n = {self.fixed};\n" * (self.fixed > 0),
            *(f"    {each.type.name} {each.text} = p;\n" for each in self.variables),
            self.loop(),
            f"    return {' + '.join(f'{each} * {3 + 2 * k}' for k, each in enumerate(results)) or 0};\n}}\n",
            f"static uint64_t call{self.index}(void **arrays, long n, int p, int q) {{\n",
            f"    return f{self.index}(arrays[0], arrays[1], arrays[2], arrays[3], n, p, q);\n}}\n"])

    def call(self) -> str:
        shapes = ", ".join(each.shape() for each in self.arrays)
        may_overlap = int(not self.is_restrict)
        return f"    run({self.index}, call{self.index}, (Shape[]){{{shapes}}}, {self.fixed}, {may_overlap});\n"


def program(seed: int) -> str:
    chance = random.Random(seed)
    functions = [Function(chance, index) for index in range(FUNCTIONS)]
    return "".join([HARNESS, *(each.definition() for each in functions), "int main(void) {\n",
                    *(each.call() for each in functions), "}\n"])


def build_and_run(processor: str, flags: list[str]) -> tuple[list[str], int]:
    """The program's lines, and how many things were vectorized."""
    triple = f"{processor}-linux-gnu"
    command = [os.environ["HONE"], f"--target={triple}", *flags, "-w", "-fverify", "-ffp-contract=off"]
    built = subprocess.run([*command, "-fopt-info-vec", "loops.c", "-o", "loops"], capture_output=True, text=True)
    if built.returncode:
        return [built.stderr[-400:]], 0
    runner = [] if processor == os.uname().machine else [f"qemu-{processor}", "-L", f"/usr/{triple}"]
    output = subprocess.run([*runner, "./loops"], capture_output=True, text=True, timeout=120).stdout
    return output.splitlines(), built.stderr.count("vectorized")


def host_has(feature: str) -> bool:
    with open("/proc/cpuinfo") as description:
        return feature in description.read().split()


def main() -> None:
    seeds = (sys.argv[1] if len(sys.argv) > 1 else "1-2").split("-")
    for seed in range(int(seeds[0]), int(seeds[-1]) + 1):
        with open("loops.c", "w") as source:
            source.write(program(seed))
        expected = build_and_run(os.uname().machine, ["-O0"])[0]
        if len(expected) != FUNCTIONS:
            sys.exit(f"seed {seed}: fails at -O0: {expected[-1:]}")
        for processor in sys.argv[2:] or VARIANTS:
            for flags in VARIANTS[processor]:
                if "-march=x86-64-v3" in flags and processor == os.uname().machine and not host_has("avx2"):
                    continue
                actual, vectorized = build_and_run(processor, flags)
                wrong = [line for line in actual if line not in expected]
                if actual != expected or not vectorized:
                    sys.exit(f"seed {seed}, {processor} {' '.join(flags)}: {vectorized} vectorized; wrong: {wrong}")


if __name__ == "__main__":
    main()
