"""Every intrinsic of the table gives what gcc's gives, on random operands, with and without VEX, in both modes."""
# first compiler only
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

TYPES = {
    "I": "__m{}i", "F": "__m{}", "D": "__m{}d", "J": "__m{}i_u", "i": "__m128i", "f": "__m128", "d": "__m128d",
    "j": "__m128i_u", "m": "__m64", "c": "char", "s": "short", "n": "int", "l": "long long", "x": "float",
    "y": "double", "b": "unsigned char", "h": "unsigned short", "u": "unsigned", "U": "unsigned long long",
    "v": "void",
}
SIZES = {"c": 1, "s": 2, "n": 4, "x": 4, "l": 8, "y": 8}
CPU_FLAGS = {"sse3": "pni", "sse4.1": "sse4_1", "sse4.2": "sse4_2", "crc32": "sse4_2", "bmi": "bmi1", "lzcnt": "abm",
             "sha": "sha_ni", "pclmul": "pclmulqdq", "any": "sse2"}
WITHOUT_VEX = {"any", "sse2", "sse3", "ssse3", "sse4.1", "sse4.2", "crc32", "popcnt", "aes", "pclmul", "sha"}
# Their results are arbitrary, or they would change what the others give.
UNCOMPARED = re.compile(r"undefined|128_..256|[gs]etcsr")
ONLY_IN_32_BITS = "_mulx_u32"

# Floats are drawn from a few kinds. Only one NaN occurs, since which of two survives is up to the order of operands.
PRELUDE = r"""
#include <stdio.h>
#include <string.h>
#include <x86intrin.h>

static union { unsigned char bytes[256]; float floats[64]; double doubles[32]; } pool[8] __attribute__((aligned(32)));
static unsigned long long state, hash;

static unsigned draw(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 33;
}

static double number(void) {
    static const double edges[] = {0, -0.0, 1, -1, 0.5, 2.5, -1.5, 1e10, -3e18, __builtin_inf(), -__builtin_nan("")};
    unsigned kind = draw() % 32;
    return kind < 11 ? edges[kind] : (int)(draw() % 200000 - 100000) * 0.015625;
}

// Bytes (.), floats (F), doubles (D), small counts (#), or indices of 32 or 64 bits into the middle of a pool.
static void fill(int which, char kind) {
    static const unsigned char edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff, 'a'};
    unsigned style = draw() % 8;
    for (int i = 0; i < 256; i++) {
        pool[which].bytes[i] = style < 2 ? edges[draw() % 8] : style == 2 ? edges[state >> 61] : draw();
        if (kind == '#' || kind == '4' || kind == '8')
            pool[which].bytes[i] = i % (kind == '4' ? 4 : 8) ? 0 : draw() % (kind == '#' ? 70 : 16);
    }
    for (int i = 0; kind == 'F' && i < 64; i++)
        pool[which].floats[i] = number();
    for (int i = 0; kind == 'D' && i < 32; i++)
        pool[which].doubles[i] = number();
    if (which && style == 7 && kind == '.')
        memcpy(&pool[which], &pool[which - 1], 24);
}

static void mix(const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 1099511628211u;
}

static void check(const char *name, const char *kinds, int size, void (*call)(void)) {
    hash = state = 1;
    for (int round = 0; round < 60; round++) {
        for (int i = 0; kinds[i]; i++)
            fill(i, kinds[i]);
        call();
        mix(&pool[7], size);
        for (int i = 0; kinds[i]; i++)
            mix(&pool[i], 32);
    }
    printf("%s %llx\n", name, hash);
}
"""


@dataclass
class Intrinsic:
    name: str
    letters: list[str]
    feature: str
    width: int

    def type_of(self, letter: str) -> str:
        return TYPES[letter[-1]].format(self.width)


def read_table(bits: int) -> list[Intrinsic]:
    text = Path(os.environ["ROOT"], "src/target/x86/intrinsics.def").read_text()
    found = []
    for name, signature, narrow, wide in re.findall(r"^I\((\w+), +(\S+), +(\S+), +(\S+),", text, re.M):
        for prefix, feature, width in (("" if name[0] == "_" else "_mm_", narrow, 128), ("_mm256_", wide, 256)):
            exists = feature != "-" and (name != ONLY_IN_32_BITS if bits == 64 else not feature.endswith("!"))
            if exists and not UNCOMPARED.search(name):
                found.append(Intrinsic(prefix + name, re.findall(r"[*&]?.\+?", signature), feature.rstrip("!"), width))
    return found


def kind_of(intrinsic: Intrinsic, index: int, letter: str) -> str:
    name = intrinsic.name
    if "gather" in name and intrinsic.letters[index][0] == "&":
        return "4" if "i32g" in name else "8"
    if index and (re.search(r"_s[lr][la]", name) or (letter == "n" and "cmpestr" in name)):
        return "#"
    return "F" if re.search("[Ffx]", letter) else "D" if re.search("[Ddy]", letter) else "."


def operands_for(intrinsic: Intrinsic, index: int, letter: str, dice: random.Random) -> list[str]:
    if letter == "z":
        return [str(dice.choice([1, 2, 4, 8]))]
    if letter == "k":
        is_small = re.search(r"alignr|s[lr]li|cvtps_ph|cvtss_sh|shuffle_pd", intrinsic.name)
        return [str(dice.randrange(20 if is_small else 128))]
    if letter.isdigit():
        return [str(dice.randrange(1 << int(letter)))]
    if letter[0] in "*&":
        return [f"(void *)&pool[{index}]"]
    if letter[-1] == "+":
        count = (8 if intrinsic.letters[0] == "m" else intrinsic.width // 8) // SIZES[letter[0]]
        return [f"(({intrinsic.type_of(letter[0])} *)&pool[{index}])[{i}]" for i in range(count)]
    if letter == "n" and re.search(r"_s[lr][la]i", intrinsic.name) and dice.random() < 0.6:
        return [str(dice.randrange(70))]
    is_scan = intrinsic.name.startswith("__bs") and "swap" not in intrinsic.name
    return [f"*({intrinsic.type_of(letter)} *)&pool[{index}]" + (" | 256" if is_scan else "")]


def write_program(intrinsics: list[Intrinsic]) -> str:
    dice = random.Random(1)
    functions: list[str] = []
    checks = []
    for intrinsic in intrinsics:
        result, *parameters = intrinsic.letters
        kinds = "".join(kind_of(intrinsic, i, letter) for i, letter in enumerate(parameters))
        has_immediate = re.search(r"[kz\d]", "".join(parameters)) or re.search(r"_s[lr][la]i", intrinsic.name)
        for _ in range(3 if has_immediate else 1):
            operands = [each for i, kind in enumerate(parameters) for each in operands_for(intrinsic, i, kind, dice)]
            call = f"{intrinsic.name}({', '.join(operands)})"
            target = "" if result == "v" else f"*({intrinsic.type_of(result)} *)&pool[7] = "
            size = "0" if result == "v" else f"sizeof({intrinsic.type_of(result)})"
            checks.append(f'    check("{call}", "{kinds}", {size}, call{len(functions)});\n')
            ending = " _mm_empty();" if "m" in intrinsic.letters else ""
            functions.append(f"static void call{len(functions)}(void) {{ {target}{call};{ending} }}\n")
    return PRELUDE + "".join(functions) + "int main(void) {\n" + "".join(checks) + "}\n"


def output_of(compiler: str, flags: list[str]) -> list[str]:
    subprocess.run([compiler, *flags, "-fno-strict-aliasing", "intrinsics.c", "-o", "intrinsics"], check=True)
    return subprocess.run(["./intrinsics"], check=True, capture_output=True, text=True).stdout.splitlines()


def differs(bits: int, gcc: str, mode: list[str]) -> bool:
    flags_of_host = set(Path("/proc/cpuinfo").read_text().split())
    intrinsics = [row for row in read_table(bits) if CPU_FLAGS.get(row.feature, row.feature) in flags_of_host]
    if not intrinsics:
        return False
    hone = os.environ["HONE"]
    features = {row.feature for row in intrinsics} - {"any"}
    flags = mode + [f"-m{feature}" for feature in sorted(features)]
    source = write_program(intrinsics)
    Path("intrinsics.c").write_text(source)
    expected = set(output_of(gcc, ["-O1", *flags]))
    lines = output_of(hone, ["-O0", "-fverify", *flags]) + output_of(hone, ["-O2", "-fverify", *flags])
    for allowed in (WITHOUT_VEX, {"any", "sse2"}):
        excluded = {row.name for row in intrinsics if row.feature not in allowed}
        kept = [line for line in source.splitlines() if not excluded & set(re.findall(r"(\w+)\(", line))]
        Path("intrinsics.c").write_text("\n".join(kept))
        fewer = mode + [f"-m{feature}" for feature in sorted(features & allowed)]
        lines += output_of(hone, ["-O2", "-fverify", *fewer])
    wrong = [line for line in lines if line not in expected]
    summary = f"{bits} bits: {len(intrinsics)} intrinsics, {len(wrong)} of {len(lines)} results differ"
    print(*wrong[:40], summary, sep="\n")
    return len(wrong) > 0


# The 32-bit program is static, so that it runs on the processor itself: qemu lacks some of the instructions.
sys.exit(differs(64, "gcc", []) | differs(32, "i686-linux-gnu-gcc", ["-m32", "-msse2", "-mfpmath=sse", "-static"]))
