"""The shapes of C that code generators write, at any size. Each program exits 0 if it computes what it should."""
from dataclasses import dataclass
from typing import Callable

Program = tuple[str, int]  # Defines `unsigned f(unsigned a)`; what f(7) is.


@dataclass(frozen=True)
class Shape:
    make: Callable[[int], Program]
    size: int  # The size that counts as ordinary input.
    growth: int  # How many times the cost of a tenth of that size it may have.

    def source(self, size: int) -> str:
        text, expected = self.make(size)
        return f"{text}int main(int argc, char **argv) {{ return f(argc + 6) != {expected % 2**32}u; }}\n"


SHAPES: dict[str, Shape] = {}


def shape(size: int, growth: int = 15) -> Callable[[Callable[[int], Program]], None]:
    return lambda make: SHAPES.update({make.__name__: Shape(make, size, growth)})


def each(count: int, item: Callable[[int], str], separator: str = "\n") -> str:
    return separator.join(map(item, range(count)))


def function(body: str) -> str:
    return f"unsigned f(unsigned a) {{\n{body}\n}}\n"


def total(count: int) -> int:
    return sum(range(count))


def mixed(count: int) -> int:
    return sum(7 ^ i for i in range(count))


@shape(100_000)
def statements(n: int) -> Program:
    expected = 0
    for i in range(n):
        expected = (expected * 3 + (7 ^ i)) % 2**32
    return function("unsigned s = 0;" + each(n, lambda i: f"s = s * 3 + (a ^ {i});") + "return s;"), expected


@shape(100_000)
def branches(n: int) -> Program:
    return function("unsigned s = 0;" + each(n, lambda i: f"if (a != {i}) s += a ^ {i};") + "return s;"), mixed(n)


@shape(100_000)
def calls(n: int) -> Program:
    return ("unsigned s; __attribute__((noinline)) int add(unsigned x) { s += x; return 0; }"
            + function(each(n, lambda i: f"if (add(a ^ {i})) goto fail;") + "return s; fail: return 0;"), mixed(n))


@shape(100_000)
def inlined_calls(n: int) -> Program:
    return ("unsigned s; static inline void add(unsigned x) { if (x) s += x; }"
            + function(each(n, lambda i: f"add(a ^ {i});") + "return s;"), mixed(n))


@shape(100_000)
def stores(n: int) -> Program:
    return (f"unsigned cells[{n + 1}], *p = cells;"
            + function(each(n, lambda i: f"p[{i + 1}] = p[{i}] + (a ^ {i});") + f"return cells[{n}];"), mixed(n))


@shape(20_000)
def loops(n: int) -> Program:
    body = each(n, lambda i: f"for (unsigned i = 0; i < a; i++) cells[i] += {i};")
    return "unsigned cells[100];" + function(body + "return cells[6];"), total(n)


@shape(30_000)
def early_declarations(n: int) -> Program:
    body = each(n, lambda i: f"if (!zero) v{i} = a ^ {i}; if (!zero) s += v{i};")
    return ("volatile unsigned zero;"
            + function("unsigned s = 0;" + each(n, lambda i: f"unsigned v{i};") + body + "return s;"), mixed(n))


@shape(20_000)
def scopes(n: int) -> Program:
    body = each(n, lambda i: f"{{ unsigned x[2] = {{a ^ {i}}}; s += get(x); }}")
    return ("__attribute__((noinline)) unsigned get(unsigned *p) { return *p; }"
            + function(f"unsigned s = 0; {body} return s;"), mixed(n))


@shape(50_000)
def cases(n: int) -> Program:
    return function("switch (a * 997) {" + each(n, lambda i: f"case {i * 997}: return a * {i};") + "} return 0;"), 49


@shape(50_000)
def interpreter(n: int) -> Program:
    body = each(n, lambda i: f"case {i}: s += a ^ {i}; state = {i + 1} + zero; break;")
    return ("volatile unsigned zero;" + function(
        f"unsigned s = 0, state = zero; for (;;) switch (state) {{ {body} default: return s; }}"), mixed(n))


# The jumps go anywhere, so every pass misses the cache at each block once the function has outgrown it.
@shape(20_000, growth=25)
def gotos(n: int) -> Program:
    body = each(n, lambda i: f"l{i}: s += a ^ {i}; if (zero) goto l{i * 7919 % n};")
    labels = each(n, lambda i: f"if (zero) goto l{i};")
    return "volatile unsigned zero;" + function(f"unsigned s = 0; {body} {labels} return s;"), mixed(n)


@shape(20_000)
def state_machine(n: int) -> Program:
    body = each(n, lambda i: f"l{i}: cells[{i % 50}] += a ^ {i}; if (zero) goto l{i // 2};")
    return ("volatile unsigned zero; unsigned cells[50];"
            + function(body + "return " + each(50, lambda i: f"cells[{i}]", " + ") + ";"), mixed(n))


@shape(10_000)
def coroutine(n: int) -> Program:
    body = each(n, lambda i: f"case {i}: for (int k = 0; k < 2; k++) cells[k] += {i};")
    return "unsigned cells[2];" + function(f"switch (a - 7) {{ {body} }} return cells[1];"), total(n)


@shape(20_000)
def floating_interpreter(n: int) -> Program:
    body = each(n, lambda i: f"case {i}: s += a ^ {i}; break;")
    return ("volatile unsigned state;" + function(
        f"long double s = 0; for (;;) switch (state++) {{ {body} default: return (long long)s; }}"), mixed(n))


@shape(50_000)
def copies(n: int) -> Program:
    return (f"struct {{ unsigned v[6]; }} to[{n}], from[{n}] = {{[1] = {{{{5}}}}}}, *p = to, *q = from;"
            + function(each(n, lambda i: f"p[{i * 7 % n}] = q[{i}];") + "return to[a].v[0];"), 5)


@shape(10_000)
def else_if(n: int) -> Program:
    return function(each(n, lambda i: f"if (a * {i} == 700) return {i}; else") + " return 0;"), 100


@shape(50_000)
def terms(n: int) -> Program:
    return function("return " + each(n, lambda i: f"(a ^ {i})", " + ") + ";"), mixed(n)


@shape(50_000)
def bracketed_terms(n: int) -> Program:
    return function("return " + "(" * n + "0" + each(n, lambda i: f"+ (a ^ {i}))") + ";"), mixed(n)


@shape(50_000)
def choices(n: int) -> Program:
    return function("return " + each(n, lambda i: f"a * {i} == 700 ? {i} :") + " 0;"), 100


@shape(50_000)
def alternatives(n: int) -> Program:
    return function("return " + each(n, lambda i: f"a * {i} == 1400", " || ") + ";"), 1


@shape(5_000)
def nested_blocks(n: int) -> Program:
    opening = each(n, lambda i: f"if (a != {i + 8}) {{ s += a ^ {i};")
    return function("unsigned s = 0;" + opening + "s += 0; }" * n + "return s;"), mixed(n)


@shape(1_000)
def nested_loops(n: int) -> Program:
    return ("volatile unsigned zero;" + function(
        "unsigned s = 0;" + each(n, lambda i: f"do {{ s += a ^ {i};") + "} while (zero);" * n + "return s;"), mixed(n))


@shape(100_000)
def functions(n: int) -> Program:
    return (each(n, lambda i: f"unsigned f{i}(unsigned a) {{ return a * {i} + 1; }}") + function("return f9(a);"), 64)


@shape(100_000)
def call_chain(n: int) -> Program:
    chain = each(n, lambda i: f"static unsigned f{i}(unsigned a) {{ return {f'f{i - 1}(a)' if i else 0} + {i}; }}")
    return chain + function(f"return f{n - 1}(a);"), total(n)


@shape(10_000)
def wrappers(n: int) -> Program:
    chain = each(n, lambda i: f"unsigned f{i}(unsigned a) {{ return {f'f{i - 1}(a)' if i else 'a * a'}; }}")
    return chain + function(f"return f{n - 1}(a);"), 49


@shape(100_000)
def variables(n: int) -> Program:
    return (each(n, lambda i: f"unsigned g{i} = {i};") + "unsigned *all[] = {" + each(n, lambda i: f"&g{i},") + "};"
            + function(f"for (int i = 0; i < {n}; i++) a += *all[i]; return a;"), 7 + total(n))


@shape(50_000)
def types(n: int) -> Program:
    return ("enum {" + each(n, lambda i: f"E{i},") + "};"
            + each(n, lambda i: f"typedef struct S{i} {{ unsigned v; }} T{i};")
            + "struct {" + each(n, lambda i: f"T{i} m{i};") + "} all = {" + each(n, lambda i: f".m{i}.v = E{i},") + "};"
            + function(f"return all.m{n - 1}.v;"), n - 1)


@shape(100_000)
def macros_and_strings(n: int) -> Program:
    return (each(n, lambda i: f'#define M{i} "text {i}"') + "\nconst char *all[] = {" + each(n, lambda i: f"M{i},")
            + "};" + function("return all[a][5];"), ord("7"))


@shape(10_000)
def live_values(n: int) -> Program:
    return ("volatile unsigned zero;" + function(
        each(n, lambda i: f"unsigned v{i} = zero + {i};") + "while (zero) {" + each(n, lambda i: f"v{i} += v{i // 2};")
        + "} return " + each(n, lambda i: f"v{i}", " + ") + ";"), total(n))


@shape(10_000)
def live_across_branches(n: int) -> Program:
    return ("volatile unsigned zero;" + function(
        each(n, lambda i: f"unsigned v{i} = zero + {i};") + each(n, lambda i: f"if (zero) v{i} += zero;")
        + "return " + each(n, lambda i: f"v{i}", " + ") + ";"), total(n))


@shape(200_000)
def initializer(n: int) -> Program:
    return ("unsigned char bytes[] = {" + each(n, lambda i: f"{i % 256}, " * 50) + "};"
            + function("return bytes[a * 1000] + sizeof bytes;"), 140 + 50 * n)


@shape(100_000)
def sparse(n: int) -> Program:
    return (f"unsigned cells[{100 * n}] = {{[7] = 1, [{100 * n - 1}] = 2}}, zeros[{1000 * n}];"
            + function(f"return cells[a] + cells[a + 1] + cells[{100 * n - 1}] + zeros[a];"), 3)
