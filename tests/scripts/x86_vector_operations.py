"""Each operation on vectors of integers gives, with each set of instructions, what it gives with no vector registers.

Many have no spelling in C, so the functions are written in the IR. Operands come in the forms that selection looks for.
"""
# first compiler only
import os
import random
import subprocess
import sys
from pathlib import Path

BINARY = "add sub mul smulh umulh and or xor smin smax umin umax sadd_sat uadd_sat ssub_sat usub_sat uavg".split()
CONDITIONS = "eq ne lt le gt ge ult ule ugt uge".split()
PROCESSORS = {"x86-64": "sse2", "core2": "ssse3", "x86-64-v2": "sse4_2", "sandybridge": "avx", "x86-64-v3": "avx2"}
CASES = int(sys.argv[1]) if len(sys.argv) > 1 else 600

DRIVER = r"""
#include <stdio.h>

static void check(int number, void (*function)(void *, const void *)) {
    static const unsigned char edges[] = {0, 0, 1, 0x7f, 0x80, 0xff, 0xff, 0xfe};
    unsigned long long state = 1, hash = 0;
    for (int round = 0; round < 40; round++) {
        unsigned char input[512], output[128] = {0};
        for (int i = 0; i < 512; i++) {
            state = state * 6364136223846793005u + 1442695040888963407u;
            input[i] = round % 4 == 0 && i >= 128 && state >> 60 ? input[i - 128]
                       : round % 2                               ? edges[state >> 61]
                                                                 : state >> 40;
        }
        function(output, input);
        for (int i = 0; i < 128; i++)
            hash = (hash ^ output[i]) * 1099511628211u;
    }
    printf("case%d %llx\n", number, hash);
}
"""


class Case:
    def __init__(self, dice: random.Random):
        self.dice = dice
        self.bits = dice.choice([8, 16, 32, 64])
        self.lanes = max(2, dice.choice([32, 64, 128, 128, 256, 256, 512]) // self.bits)
        self.lines = ["%1 = param p64 #0", "%2 = param p64 #1"]
        self.loads = 0

    def add(self, op: str, bits: int, operands: str, lanes: int | None = None) -> str:
        lanes = lanes or self.lanes
        self.lines.append(f"%{len(self.lines) + 1} = {op} i{bits}{f'x{lanes}' if lanes > 1 else ''} {operands}")
        return f"%{len(self.lines)}"

    def load(self, bits: int, lanes: int | None = None) -> str:
        self.loads += 1
        return self.add("load", bits, f"%2 offset {self.loads % 4 * 128}", lanes)

    def constant(self, bits: int) -> str:
        number = self.dice.choice([0, 3, 6, 7, 15, 100, 255, 40000, -1, -3, self.dice.getrandbits(bits)]) % (1 << bits)
        return f"i{bits}x{self.lanes}:{sum(number << i * bits for i in range(min(self.lanes, 128 // bits))):#x}"

    def operand(self, bits: int) -> str:
        form = self.dice.choice(["load", "load", "load", "constant", "zext", "sext", "lshr", "ashr", "not", "splat"])
        if form == "constant":
            return self.constant(bits)
        if form in ("zext", "sext") and bits > 8:
            return self.add(form, bits, self.load(self.dice.choice([b for b in (8, 16, 32) if b < bits])))
        if form in ("lshr", "ashr"):
            return self.add(form, bits, f"{self.load(bits)}, i32:{self.dice.choice([1, bits // 2, bits - 1])}")
        if form in ("not", "splat"):
            return self.add(form, bits, self.load(bits, 1 if form == "splat" else None))
        return self.load(bits)

    def pair(self) -> str:
        return f"{self.operand(self.bits)}, {self.operand(self.bits)}"

    def count(self) -> str:
        limit = self.bits - 1
        if self.dice.random() < 0.5:
            return f"i32:{self.dice.randrange(self.bits)}"
        if self.dice.random() < 0.5:
            return self.add("and", 32, f"{self.load(32, 1)}, i32:{limit}", 1)
        return self.add("lshr", self.bits, f"{self.load(self.bits)}, i32:{self.bits - limit.bit_length()}")

    def compute(self) -> str:
        dice, bits = self.dice, self.bits
        kind = dice.choice(["binary", "binary", "mul", "unary", "shift", "mask", "narrow", "groups"])
        if kind == "unary":
            return self.add(dice.choice(["neg", "abs", "popcount"] + ["bswap"] * (bits > 8)), bits, self.operand(bits))
        if kind == "shift":
            op = dice.choice(["shl", "lshr", "ashr", "rotl", "rotr"])
            return self.add(op, bits, f"{self.operand(bits)}, {self.count()}")
        if kind == "mask":
            mask = self.add("mask", bits, f"{dice.choice(CONDITIONS)} {self.pair()}")
            return dice.choice([lambda: mask, lambda: self.add("blend", bits, f"{mask}, {self.pair()}"),
                                lambda: self.add("and", bits, f"{self.operand(bits)}, {mask}")])()
        if kind == "narrow" and bits > 8:
            if dice.random() < 0.5:
                return self.add("trunc", bits // 2, self.operand(bits))
            return self.add("narrow", bits // 2, f"{self.operand(bits)} #{dice.randrange(3)}")
        wider = [b for b in (16, 32, 64) if bits < b <= bits * self.lanes // 2]
        if kind == "groups" and wider:
            to = dice.choice(wider)
            return self.add(dice.choice(["sdot", "udot", "usad"]), to, self.pair(), bits * self.lanes // to)
        return self.add("mul" if kind == "mul" else dice.choice(BINARY), bits, self.pair())


def write_function(dice: random.Random, number: int) -> str:
    case = Case(dice)
    result = case.compute()
    body = "\n    ".join([*case.lines, f"store %1, {result}", "return"])
    return f"function @case{number} (p64, p64)() {{\nb1:\n    {body}\n}}\n"


def results_with(option: str) -> list[str]:
    subprocess.run([os.environ["HONE"], "-O1", "-fverify", option, "cases.ir", "driver.o"], check=True)
    return subprocess.run(["./a.out"], check=True, capture_output=True, text=True).stdout.splitlines()


def main() -> int:
    flags_of_host = Path("/proc/cpuinfo").read_text().split()
    if "sse2" not in flags_of_host:
        return 0
    dice = random.Random(1)
    Path("cases.ir").write_text("".join(write_function(dice, number) for number in range(CASES)))
    calls = "".join(f"    void case{i}(void *, const void *);\n    check({i}, case{i});\n" for i in range(CASES))
    Path("driver.c").write_text(f"{DRIVER}int main(void) {{\n{calls}}}\n")
    subprocess.run([os.environ["HONE"], "-O2", "-c", "driver.c"], check=True)
    expected = set(results_with("-mgeneral-regs-only"))
    wrong = [f"{processor}: {line}" for processor, flag in PROCESSORS.items() if flag in flags_of_host
             for line in results_with(f"-march={processor}") if line not in expected]
    print(*wrong, sep="\n")
    return len(wrong) > 0


sys.exit(main())
