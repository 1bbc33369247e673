"""Shuffles, joins and lane accesses on AArch64 give what the lanes say. Most masks are near an instruction's own."""
# first compiler only
import os
import random
import subprocess
from pathlib import Path

ELEMENTS = {"unsigned char": 1, "short": 2, "int": 4, "long": 8, "float": 4, "double": 8}


def random_mask(generator: random.Random, lanes: int) -> list[int]:
    half, start, flip = generator.randrange(2), generator.randrange(2 * lanes), generator.randrange(lanes)
    rule = generator.choice([
        lambda i: i % 2 * lanes + half * lanes // 2 + i // 2, lambda i: 2 * i + half,
        lambda i: i % 2 * lanes + i // 2 * 2 + half, lambda i: i + start, lambda i: start, lambda i: i ^ flip,
        lambda i: start if i == flip else i, lambda i: generator.randrange(2 * lanes)])
    swap, limit = generator.choice([0, lanes]), generator.choice([lanes, 2 * lanes, 2 * lanes])
    mask = [(rule(i) ^ swap) % limit for i in range(lanes)]
    if generator.random() < 0.15:
        mask[flip] = start
    return mask


def write_case(generator: random.Random, number: int) -> str:
    element, size = generator.choice(list(ELEMENTS.items()))
    lanes = generator.choice([count for count in (2, 4, 8, 16) if count * size <= 32])
    group = generator.choice([width for width in (1, 1, 2, 4) if width < lanes])
    mask = [index * group + i for index in random_mask(generator, lanes // group) for i in range(group)]
    picked = ", ".join(f"{'ab'[index // lanes]}[{index % lanes}]" for index in mask)
    listed = ", ".join(map(str, mask))
    made = generator.choice([f"__builtin_shufflevector(a, b, {listed})"] * 3 + [f"(V{number}){{{picked}}}"])
    return f"""
typedef {element} V{number} __attribute__((vector_size({lanes * size})));
__attribute__((noipa)) static V{number} shuffle{number}(V{number} a, V{number} b) {{ return {made}; }}
static int case{number}(void) {{
    static const int mask[] = {{{listed}}};
    V{number} got = shuffle{number}((V{number}){{{", ".join(str(1 + i) for i in range(lanes))}}},
                                    (V{number}){{{", ".join(str(1 + lanes + i) for i in range(lanes))}}});
    for (int i = 0; i < {lanes}; i++)
        if (got[i] != mask[i] + 1)
            return __builtin_printf("case {number} is wrong\\n");
    return 0;
}}"""


def main() -> None:
    generator = random.Random(1)
    numbers = range(1500)
    calls = " | ".join(f"case{number}()" for number in numbers)
    cases = "".join(write_case(generator, number) for number in numbers)
    Path("shuffles.c").write_text(f"{cases}\nint main(void) {{ return ({calls}) != 0; }}\n")
    for level in "-O0", "-O2":
        subprocess.run([os.environ["HONE"], "--target=aarch64-linux-gnu", "-fverify", "-static", level, "shuffles.c"],
                       check=True)
        subprocess.run(["qemu-aarch64", "a.out"], check=True)


main()
