"""Each intrinsic that gcc has for the instruction sets that hone claims exists, has gcc's type, and gives what gcc's
gives on random inputs. The names and types come from gcc; the ranges of immediates from the names.
Random chains of them then try the patterns that take in several. usage: neon_intrinsics.py [SEED]"""
# first compiler only
import os
import random
import re
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

GCC = ["aarch64-linux-gnu-gcc"]
HONE = [os.environ["HONE"], "--target=aarch64-linux-gnu", "-fverify"]
FLAGS = ["-march=armv8.2-a+crypto+dotprod+sha3", "-ffp-contract=off", "-Werror"]
HEADERS = "#include <arm_acle.h>\n#include <arm_neon.h>\n"

OF_OTHER_EXTENSIONS = re.compile(r"bf|^v(sm[34]|cadd|cmla|fml[as]l|rnd(32|64)|u?s?mmla|usdot|sudot)|^vaddq_p128"
                                 r"|^__(?!crc32|ror|cl[sz]|rev|rbit)")
MOVES_HALVES = re.compile(r"^v(ld|st|get|set|dup|mov|create|combine|reinterpret|bsl|ext|rev|zip|uzp|trn"
                          r"|cvt(_high)?_f)(?!.*16_[su]16)")
# gcc 12 gives these a signed result, and Arm's specification an unsigned one.
WRONGLY_SIGNED = re.compile(r"vq(r?shrun|shlu)[bhsd]_n")
# It also rounds these twice.
WRONGLY_ROUNDED = ("vfma_n_f64", "vfms_n_f64")

CHAINS, CHAIN_LENGTH = 400, 12
# Half of a chain's steps are of the kinds that selection joins.
JOINED = re.compile(r"v(get|set|combine|dup|mov[ln]|qmov|add|sub|mul|ml[as]|sh[lr]|abs|orr|mvn|and|bsl|reinterpret"
                    r"|ld1|st1|zip|uzp|trn|ext|rev|c[egl][qet])")

DRIVER = r"""
#include <stdio.h>
#include <string.h>
typedef struct { _Alignas(16) unsigned char bytes[64]; } Cell;
typedef struct { const char *name; void (*call)(Cell *in, Cell *out); int input_floats, output_floats; } Case;
extern const Case cases[];
extern void fold(Cell *cell);
static unsigned long sum;
void fold(Cell *cell) { for (int i = 0; i < 64; i++) sum = sum * 1000003 + cell->bytes[i]; }
static unsigned long seed = 1;
static unsigned long next(void) { return seed ^= seed << 13, seed ^= seed >> 7, seed ^= seed << 17; }

static void fill(unsigned char *bytes, int round, int floats) {
    static const unsigned char edges[] = {0, 0, 0xff, 0xff, 0x80, 0x7f, 1, 3};
    static const double specials[] = {0.0, -0.0, 0.5, -1.5, 2.5, 1, 1e30, -1e30, 1 / 0.0, 0 / 0.0};
    for (int i = 0; i < 64; i++)
        bytes[i] = round % 4 == 0 ? edges[next() % 8] : round % 4 == 1 ? next() % 41 - 8 : next();
    for (int i = 0; floats && round % 4 != 3 && i < 64; i += floats) {
        double number = round % 4 ? (long)(next() % 4001 - 2000) / 12.0 : specials[next() % 10];
        memcpy(bytes + i, floats == 8 ? (void *)&number : &(float){number}, floats);
    }
}

// Which NaN an operation gives depends on the order of its operands.
static void level_nans(unsigned char *bytes, int floats) {
    for (int i = 0; floats && i < 64; i += floats)
        if (floats == 8 ? __builtin_isnan(*(double *)(bytes + i)) : __builtin_isnan(*(float *)(bytes + i)))
            memset(bytes + i, 0xff, floats);
}

int main(void) {
    for (const Case *each = cases; each->name; each++) {
        sum = 0;
        for (int round = 0; round < 24; round++) {
            Cell in[4], out = {{0}};
            for (int i = 0; i < 4; i++)
                fill(in[i].bytes, round, each->input_floats);
            each->call(in, &out);
            level_nans(out.bytes, each->output_floats);
            fold(&out);
            fold(in);
        }
        printf("%s %lx\n", each->name, sum);
    }
}
"""


@dataclass
class Intrinsic:
    name: str
    result: str
    parameters: list[str]


def run(command: list[str]) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def list_intrinsics() -> list[Intrinsic]:
    Path("headers.c").write_text(HEADERS)
    run([*GCC, *FLAGS, "-fsyntax-only", "-aux-info", "declarations", "headers.c"])
    found = re.findall(r"arm_(?:neon|acle)\.h:\d+:NF \*/ \w+ (.*?) (\w+) \((.*?)\);", Path("declarations").read_text())
    return [Intrinsic(name, result, [re.sub(r"(?<=\*)\w+$| \w+$", "", each) for each in parameters.split(", ")])
            for result, name, parameters in found
            if not OF_OTHER_EXTENSIONS.search(name) and ("f16" not in name or MOVES_HALVES.search(name))]


def immediate_range(intrinsic: Intrinsic, position: int) -> tuple[int, int]:
    name = intrinsic.name
    bits = int(re.findall(r"\d+", name)[-1])
    if "_lane" in name or name.startswith("vext"):
        width, count = re.findall(r"\d+", intrinsic.parameters[position - 1])[:2]
        return 0, int(width) * int(count) // bits - 1
    if name.startswith("vshll"):
        return 0, bits
    if re.search("shl|sli|xar", name):
        return 0, bits - 1
    return 1, bits // 2 if re.search("shru?n", name) else bits


def float_size(type_name: str) -> int:
    return 4 if "float32" in type_name else 8 if "float64" in type_name else 0


def write_arguments(intrinsic: Intrinsic, generator: random.Random, choice: int) -> list[str]:
    arguments = []
    for i, parameter in enumerate(intrinsic.parameters):
        if parameter.replace("const ", "") == "int":
            least, greatest = immediate_range(intrinsic, i)
            arguments.append(str((greatest, generator.randint(least, greatest), least)[choice]))
        else:
            arguments.append(f"({parameter})&in[{i}]" if "*" in parameter else f"*({parameter} *)&in[{i}]")
    return arguments


def write_call(intrinsic: Intrinsic, generator: random.Random, choice: int) -> str:
    call = f"{intrinsic.name}({', '.join(write_arguments(intrinsic, generator, choice))})"
    check = f'_Static_assert(__builtin_types_compatible_p(__typeof__({call}), {intrinsic.result}), "");'
    if WRONGLY_SIGNED.match(intrinsic.name):
        check = ""
    return f"{check} {call};" if intrinsic.result == "void" else f"{check} *({intrinsic.result} *)out = {call};"


def write_chain(pools: list[list[Intrinsic]], generator: random.Random) -> str:
    """Nearly every step reads an earlier one's result. What no step reads is folded into the output."""
    values: dict[str, list[str]] = {}
    unread: list[str] = []
    lines: list[str] = []
    while len(lines) < CHAIN_LENGTH:
        intrinsic = generator.choice(generator.choice(pools))
        if values and not values.keys() & intrinsic.parameters and generator.random() > 0.002:
            continue
        arguments = write_arguments(intrinsic, generator, 1)
        for i, parameter in enumerate(intrinsic.parameters):
            if parameter in values and generator.random() < 0.8:
                arguments[i] = generator.choice(values[parameter][-2:])
            elif re.fullmatch(r"u?int\d+x\d+_t", parameter) and generator.random() < 0.3:
                arguments[i] = f"(({parameter}){{0}} + {generator.choice([0, 1, 7, 100])})"
        unread = [name for name in unread if name not in arguments]
        call, name = f"{intrinsic.name}({', '.join(arguments)})", f"v{len(lines)}"
        lines.append(f"{call};" if intrinsic.result == "void" else f"{intrinsic.result} {name} = {call};")
        if intrinsic.result != "void":
            values.setdefault(intrinsic.result, []).append(name)
            unread.append(name)
    return " ".join(lines + [f"*(__typeof__({name}) *)out = {name}; fold(out);" for name in unread])


def write_cases(intrinsics: list[Intrinsic], generator: random.Random) -> str:
    functions: list[str] = []
    rows: list[str] = []
    for intrinsic in intrinsics:
        for body in dict.fromkeys(write_call(intrinsic, generator, choice) for choice in range(3)):
            name = f"call_{len(rows)}"
            functions.append(f"static void {name}(Cell *in, Cell *out) {{ {body} }}")
            sizes = float_size(" ".join(intrinsic.parameters)), float_size(intrinsic.result)
            rows.append(f'{{"{intrinsic.name}", {name}, {sizes[0]}, {sizes[1]}}},')
    exact = [each for each in intrinsics
             if not re.search(r"_f\d|^__", each.name) and not WRONGLY_SIGNED.match(each.name)]
    pools = [exact, [each for each in exact if JOINED.match(each.name)]]
    for i in range(CHAINS):
        functions.append(f"static void chain_{i}(Cell *in, Cell *out) {{ {write_chain(pools, generator)} }}")
        rows.append(f'{{"chain_{i}", chain_{i}, 0, 0}},')
    types = [line for line in DRIVER.splitlines() if line.startswith(("typedef", "extern void"))]
    return "\n".join([HEADERS, *types, *functions, "const Case cases[] = {", *rows, "{0}};\n"])


def answers(compiler: list[str], level: str) -> list[str]:
    run([*compiler, *FLAGS, level, "-fno-strict-aliasing", "-static", "cases.c", "driver.o", "-o", "program"])
    return run(["qemu-aarch64", "program"]).splitlines()


def main() -> None:
    intrinsics = list_intrinsics()
    assert len(intrinsics) > 3800
    intrinsics = [each for each in intrinsics if each.name not in WRONGLY_ROUNDED]
    Path("cases.c").write_text(write_cases(intrinsics, random.Random(sys.argv[1] if sys.argv[1:] else 1)))
    Path("driver.c").write_text(DRIVER)
    run([*GCC, "-O2", "-fno-strict-aliasing", "-c", "driver.c"])
    expected = answers(GCC, "-O0")
    for level in "-O0", "-O2":
        pairs = zip(answers(HONE, level), expected, strict=True)
        wrong = [theirs.split()[0] for ours, theirs in pairs if ours != theirs]
        assert not wrong, f"at {level}: {' '.join(dict.fromkeys(wrong))}"


main()
