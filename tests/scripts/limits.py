"""Past each limit, hone refuses by name, within 2 GB, and writes nothing. Input that only looks explosive compiles."""
# first compiler only
import os
import resource
import subprocess
from pathlib import Path

DEEP = 30_000
DEEP_OPERAND = 200_000
LONG_CHAIN = 1_000_000


def cap_memory() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def compile_source(source: str) -> subprocess.CompletedProcess[str]:
    Path("input.c").write_text(source + "\n")
    return subprocess.run([os.environ["HONE"], "-O2", "-c", "input.c"], capture_output=True, text=True,
                          preexec_fn=cap_memory)


def doubling(first: str, step: str) -> str:
    """`step` defines number {0} from two uses of number {1}, 60 times over."""
    return first + "".join(step.format(i + 1, i) for i in range(60))


def returning(value: str) -> str:
    return f"struct s {{ struct s *n; int v; }}; int f(struct s *p, int a) {{ return {value}; }}"


REFUSED = {
    "nesting is deeper than the limit": [
        "void f(void) " + "{" * DEEP, "int " + "*" * DEEP + "p;", "int x[] = " + "{" * DEEP,
        "int x = " + "(" * DEEP_OPERAND, returning("a ? 1 : " * DEEP_OPERAND + "a"),
        returning("~" * DEEP_OPERAND + "a")],
    "is longer than the limit": [
        returning("p" + "->n" * LONG_CHAIN + "->v"), returning("a" + ", a" * LONG_CHAIN + ", 1"),
        returning("(a" + "+a" * LONG_CHAIN + ") * a"),
        "void f(int a) {" + "if (a); else " * LONG_CHAIN + "{ if (a); } }"],
    "more files are included than the limit": [
        '#if __INCLUDE_LEVEL__ < 60\n#include "input.c"\n#include "input.c"\n#endif'],
    "macro expansion exceeds the limit": ["#define D(x) x x\n" + "D(" * 60 + "1" + ")" * 60],
    "more parts than the limit": [doubling("typedef int t0;", "typedef void (*t{0})(t{1}, t{1});")],
    "inlining into 'g' exceeds the limit": [
        doubling("void f0(void);", "static inline __attribute__((always_inline)) void f{0}() {{ f{1}(); f{1}(); }}")
        + "void g(void) { f60(); }"],
    "limit of 2 GB": ["char a[1L << 40] = {1};", "int a[1L << 32] = {[0 ... (1L << 32) - 1] = 1};"],
    "a range in an initializer makes more than the limit": [
        "int f(int x) { int a[1 << 28] = {[0 ... (1 << 28) - 1] = x}; return a[x]; }",
        "union { int i; char c; } a[1 << 28] = {[0 ... (1 << 28) - 1].c = 1};"],
    "more than 2 GB": ["void g(char *); void f(void) { char a[1L << 40]; g(a); }"],
}
ACCEPTED = [
    doubling("union u0 { int a; };", "union u{0} {{ union u{1} a, b; }};") + "union u60 f(union u60 a) { return a; }",
    "char zeros[1L << 40];",
    returning("p" + "->n" * (LONG_CHAIN // 2 - 1) + "->v"),
    returning("(" * (DEEP_OPERAND - 2) + "a" + "+a)" * (DEEP_OPERAND - 2)),
    returning("a ? 1 : " * (DEEP_OPERAND - 2) + "a"),
    "#if 1\n" * DEEP + "#endif\n" * DEEP,
]

for message, sources in REFUSED.items():
    for source in sources:
        done = compile_source(source)
        assert done.returncode == 1 and message in done.stderr and "input.c:" in done.stderr, (message, done.stderr)
        assert not Path("input.o").exists()
for source in ACCEPTED:
    done = compile_source(source)
    assert done.returncode == 0, done.stderr
