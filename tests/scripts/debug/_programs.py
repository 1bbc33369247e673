"""Random programs for a debugger to look at. Each line changes at most one variable, as the last thing that it does."""
import random

INTEGERS = ["unsigned", "unsigned", "int", "int", "unsigned long", "long long", "unsigned char", "short"]

PRELUDE = """\
struct pair { unsigned a; short b; long long c; };
volatile unsigned clock;
union word { unsigned whole; unsigned char bytes[4]; };
unsigned table[64];
unsigned opaque(unsigned value);
void touch(unsigned *place);
static inline void bump(unsigned *place, unsigned step) {
    *place += step;
}
"""

# In a file of its own and without -g, so that nothing is known of it and nothing stops in it.
LIBRARY = """\
extern volatile unsigned clock;
unsigned opaque(unsigned value) { return (value ^ ++clock) * 2654435761u >> 7; }
void touch(unsigned *place) { *place += ++clock; }
"""


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines = PRELUDE.splitlines()
        self.callees: list[tuple[str, int]] = []
        self.places: list[str] = []  # Those in scope that may be assigned.
        self.readable: list[str] = []
        self.addressable: list[str] = []
        self.arrays: list[str] = []
        self.count = 0
        self.loops = 0

    def name(self, stem: str) -> str:
        self.count += 1
        return f"{stem}{self.count}"

    def expression(self, depth: int = 2) -> str:
        pick = self.random.random()
        if depth == 0 or pick < 0.25:
            if self.random.random() < 0.2:
                return f"{self.random.choice([0, 1, 3, 7, 100, 40000])}u"
            return f"(unsigned)({self.random.choice(self.readable)})"
        left = self.expression(depth - 1)
        if pick < 0.35:
            return f"({left} {self.random.choice(['<<', '>>', '/', '%'])} {self.random.randint(1, 9)})"
        if pick < 0.42:
            return f"(unsigned)((int){left} {self.random.choice(['>>', '/', '%', '<'])} {self.random.randint(1, 9)})"
        if pick < 0.45:
            return f"({left} & 2 ? {self.expression(depth - 1)} : {self.expression(0)})"
        if pick < 0.5:
            return f"table[{left} % 64]"
        return f"({left} {self.random.choice('++--*&|^<')} {self.expression(depth - 1)})"

    def value(self) -> str:
        pick = self.random.random()
        if pick < 0.15:
            return f"opaque({self.expression(1)})"
        if pick < 0.3 and self.callees and self.loops < 2:
            name, count = self.random.choice(self.callees)
            return f"{name}({', '.join(self.expression(1) for _ in range(count))})"
        return self.expression()

    def declare(self) -> None:
        pick = self.random.random()
        name = self.name("v")
        parts = [name]
        if pick < 0.12:
            self.lines.append(f"struct pair {name} = {{{', '.join(self.expression(1) for _ in range(3))}}};")
            parts = [f"{name}.{member}" for member in "abc"]
            self.addressable.append(parts[0])
        elif pick < 0.2:
            self.lines.append(f"unsigned {name}[3] = {{{self.expression(1)}, {self.expression(1)}}};")
            parts = [f"{name}[{index}]" for index in range(3)]
            self.addressable.append(parts[1])
        elif pick < 0.23:
            self.lines.append(f"union word {name} = {{{self.expression(1)}}};")
            parts = [f"{name}.whole", f"{name}.bytes[{self.random.randrange(4)}]"]
        elif pick < 0.26:
            self.lines.append(f"unsigned {name}[20] = {{{self.expression(1)}}};")
            self.arrays.append(name)
            parts = [f"{name}[{self.expression(0)} % 20]"]
        elif pick < 0.32:
            self.lines.append(f"{self.random.choice(['float', 'double'])} {name} = {self.expression()} % 1000 * 0.5;")
            self.readable.append(name)
            return
        else:
            kind = self.random.choice(INTEGERS)
            self.lines.append(f"{kind} {name} = {self.value()};")
            self.addressable += [name] if kind == "unsigned" else []
        self.readable += parts
        self.places += parts if self.random.random() < 0.7 else []

    def block(self, depth: int, length: int) -> None:
        outer = list(self.places), list(self.readable), list(self.addressable), list(self.arrays)
        for _ in range(length):
            self.statement(depth)
        self.places, self.readable, self.addressable, self.arrays = outer

    def plain_body(self, counter: str) -> None:
        """Of a kind that is unrolled, vectorized, made a library call or deleted."""
        array = self.random.choice(["table", *self.arrays])
        place = self.random.choice([f"{array}[{counter}]", f"{array}[{counter}]", *self.places[-2:]])
        term = self.random.choice([f"table[{counter} + 32] + {self.expression(0)}", self.expression(1), "0"])
        self.lines.append(f"{place} {self.random.choice(['+=', '+=', '^=', '='])} {term};")

    def loop(self, depth: int) -> None:
        counter, bound = self.name("i"), self.name("n")
        is_plain = self.random.random() < 0.4 and not self.loops
        limit = self.random.choice(["9", "17", f"(int)({self.expression(1)} % 20)"] if is_plain
                                   else [f"(int)({self.expression(1)} % 4)", "2", "3"])
        counts_down = self.random.random() < 0.2
        first, test = (f"{bound} - 1", ">= 0") if counts_down else ("0", f"< {bound}")
        self.lines += [f"int {bound} = {limit};", f"int {counter} = {first};", f"while ({counter} {test}) {{"]
        self.readable.append(counter)
        self.loops += 1
        for _ in range(self.random.randint(1, 2) if is_plain else 0):
            self.plain_body(counter)
        if not is_plain:
            self.block(depth - 1, self.random.randint(1, 4))
        if self.random.random() < 0.15:
            self.lines += [f"if ({self.expression(1)} % 5 == 0)", "break;"]
        self.loops -= 1
        self.lines += [f"{counter}{'--' if counts_down else '++'};", "}"]

    def choice(self, depth: int) -> None:
        if self.random.random() < 0.25:
            self.lines.append(f"switch ({self.expression(1)} % 5) {{")
            for case in range(4):
                self.lines.append(f"case {case}: {{")
                self.block(0, self.random.randint(1, 2))
                self.lines += ["break;", "}"]
        else:
            self.lines.append(f"if ({self.expression(1)} {self.random.choice(['& 1', '% 3', '> 50', '== 0'])}) {{")
            self.block(depth - 1, self.random.randint(1, 3))
            if self.random.random() < 0.15:
                self.lines.append(f"return {self.value()};")
            if self.random.random() < 0.5:
                self.lines.append("} else {")
                self.block(depth - 1, self.random.randint(1, 3))
        self.lines.append("}")

    def statement(self, depth: int) -> None:
        pick = self.random.random()
        if pick < 0.25 or not self.places:
            self.declare()
        elif pick < 0.38 and depth:
            self.choice(depth)
        elif pick < 0.5 and depth and self.loops < 2:
            self.loop(depth)
        elif pick < 0.58 and self.addressable:
            place = self.random.choice(self.addressable)
            self.lines.append(self.random.choice([f"touch(&{place});", f"bump(&{place}, {self.expression(1)});"]))
        elif pick < 0.68:
            self.lines.append(f"opaque({self.expression(1)});")
        elif pick < 0.74:
            self.lines.append(f"table[{self.expression(1)} % 64] = {self.expression(1)};")
        else:
            self.lines.append(f"{self.random.choice(self.places)} = {self.value()};")

    def function(self, is_small: bool) -> None:
        name = self.name("f")
        parameters = [self.name("p") for _ in range(self.random.choice([1, 2, 3, 3, 9]))]
        linkage = "static inline" if is_small else self.random.choice(["static", "", "__attribute__((noinline))"])
        declarations = ", ".join(f"{self.random.choice(INTEGERS)} {each}" for each in parameters)
        self.lines.append(f"{linkage} unsigned {name}({declarations}) {{")
        self.places, self.readable, self.addressable, self.arrays = parameters[1:2], list(parameters), [], []
        for _ in range(self.random.randint(2, 4) if is_small else self.random.randint(6, 12)):
            self.statement(1 if is_small else 2)
        if self.random.random() < 0.2:
            rest = "".join(f", {self.expression(1)}" for _ in parameters[1:])
            self.lines += [f"if ((unsigned char){parameters[0]} % 4)", f"return {name}({parameters[0]} - 1u{rest});"]
        self.lines += [f"return {self.value()};", "}"]
        self.callees.append((name, len(parameters)))

    def program(self) -> str:
        for _ in range(3):
            self.function(is_small=True)
        small = list(self.callees)
        large = []
        for _ in range(3):
            self.callees = list(small)
            self.function(is_small=False)
            large.append(self.callees[-1])
        self.lines += ["int main(void) {", "unsigned result = opaque(1);"]
        for name, count in large * 2:
            arguments = ", ".join(self.random.choice(["result", "result >> 3", "5"]) for _ in range(count))
            self.lines.append(f"result += {name}({arguments});")
        return "\n".join([*self.lines, "opaque(result);", "return 0;", "}", ""])
