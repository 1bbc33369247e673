"""Constant shuffles, and lanes put into and taken out of vectors, are right with each set of instructions."""
# first compiler only
import os
import random
import subprocess
import sys
from pathlib import Path

ELEMENTS = {"unsigned char": 1, "short": 2, "int": 4, "long long": 8, "float": 4, "double": 8}
PROCESSORS = {"x86-64": "sse2", "core2": "ssse3", "x86-64-v2": "sse4_2", "sandybridge": "avx", "x86-64-v3": "avx2"}
CASES = int(sys.argv[1]) if len(sys.argv) > 1 else 700

PRELUDE = r"""
#include <stdio.h>
#include <string.h>

static unsigned char input[96] __attribute__((aligned(32))), output[32] __attribute__((aligned(32)));
static int failures;

static void check(int number, void (*shuffle)(void *, const void *), int size, int count, const char *picks) {
    shuffle(output, input);
    for (int i = 0; i < count; i++)
        if (memcmp(output + i * size, input + picks[i] / count * 32 + picks[i] % count * size, size) != 0) {
            printf("case %d is wrong in lane %d\n", number, i);
            failures++;
            return;
        }
}
"""


def draw_picks(dice: random.Random, count: int) -> list[int]:
    """Mostly patterns that some instruction fits, in groups of lanes that move together, and in halves alike."""
    group = 1 << dice.randrange(count.bit_length())
    is_in_halves = dice.random() < 0.4 and count >= 4 * group
    n = count // group // (1 + is_in_halves)
    start, stride = dice.randrange(2 * n), dice.choice([1, 1, 2, 2, 3, 4, -1, 0])
    rule = dice.choice([
        lambda i: dice.randrange(2 * n),
        lambda i: dice.randrange(n),
        lambda i: i + n * dice.randrange(2),
        lambda i: (start + stride * i) % (2 * n),
        lambda i: (start % 2 + stride * i) % (2 * n),
        lambda i: (start + stride * i) % n,
        lambda i: i // 2 + i % 2 * n + start % 2 * n // 2,
        lambda i: (i // 2 + start % 2 * n // 2) % n,
        lambda i: i ^ start,
        lambda i: start if i == n // 2 else i,
    ])
    groups = [rule(i) % (2 * n) for i in range(n)]
    lanes = [pick // n * count + pick % n * group + i for pick in groups for i in range(group)]
    return lanes + [lane + count // 2 for lane in lanes] if is_in_halves else lanes


def write_case(dice: random.Random, number: int) -> tuple[str, str]:
    element = dice.choice(list(ELEMENTS))
    size = ELEMENTS[element]
    count = max(2, dice.choice([4, 8, 16, 16, 16, 32, 32, 32]) // size)
    picks = draw_picks(dice, count)
    has_zeros = dice.random() < 0.2
    second = "{0}" if has_zeros else "*(const V *)((const char *)in + 32)"
    lanes = [f"{'ab'[pick // count]}[{pick % count}]" for pick in picks]
    body = f"V r = __builtin_shufflevector(a, b, {', '.join(map(str, picks))});"
    if dice.random() < 0.15:
        body = f"V r = {{{', '.join(lanes)}}};"
    elif dice.random() < 0.15:
        lane, source = dice.randrange(count), dice.randrange(2 * count)
        picks = [source if i == lane else i for i in range(count)]
        body = f"V r = a; r[{lane}] = {'ab'[source // count]}[{source % count}];"
    places = [pick + count if has_zeros and pick >= count else pick for pick in picks]
    return (f"static void case{number}(void *out, const void *in) {{\n"
            f"    typedef {element} V __attribute__((vector_size({size * count})));\n"
            f"    V a = *(const V *)in, b = {second};\n"
            f'    __asm__("" ::: "memory");\n    {body}\n    *(V *)out = r;\n}}\n',
            f"    check({number}, case{number}, {size}, {count}, (const char[]){{{', '.join(map(str, places))}}});\n")


def main() -> None:
    dice = random.Random(1)
    functions, checks = zip(*(write_case(dice, number) for number in range(CASES)))
    start = "int main(void) {\n    for (int i = 0; i < 64; i++)\n        input[i] = 3 * i + 40;\n"
    Path("shuffles.c").write_text(PRELUDE + "".join(functions) + start + "".join(checks) + "return failures != 0; }\n")
    flags_of_host = Path("/proc/cpuinfo").read_text().split()
    for processor in (name for name, flag in PROCESSORS.items() if flag in flags_of_host):
        command = [os.environ["HONE"], "-O2", "-fverify", "-fno-strict-aliasing", f"-march={processor}", "shuffles.c"]
        subprocess.run(command, check=True)
        print(processor, flush=True)
        subprocess.run(["./a.out"], check=True)


main()
