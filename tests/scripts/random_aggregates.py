#!/usr/bin/env python3
"""Random structures and initializers have the layout and the values that gcc gives them."""
import os
import random
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Iterator, List, Optional, Tuple

INTEGERS = [("_Bool", 1), ("char", 8), ("unsigned char", 8), ("short", 16), ("int", 32), ("unsigned", 32),
            ("long long", 64), ("unsigned long long", 64)]


@dataclass
class Shape:
    """An integer, an array of `length` elements, or a record with `members`."""
    name: str
    length: int = 0
    element: Optional["Shape"] = None
    members: List[Tuple[str, "Shape"]] = field(default_factory=list)
    is_union: bool = False

    def parts(self) -> List[Tuple[str, "Shape"]]:
        if self.element:
            return [(f"[{i}]", self.element) for i in range(self.length)]
        return self.members

    def leaves(self, path: str) -> Iterator[str]:
        if not self.parts():
            yield path
        for step, part in self.parts():
            yield from part.leaves(path + step)


def attributes() -> str:
    chosen = ["packed"] * (random.random() < 0.15) + [f"aligned({1 << random.randrange(5)})"] * (random.random() < 0.1)
    return f"__attribute__(({', '.join(chosen)}))"


def declare_member(record: Shape, index: int, earlier: List[Shape]) -> str:
    name, bits = random.choice(INTEGERS)
    shape, suffix, choice = Shape(name), "", random.random()
    if choice < 0.1 and index:
        return f"{name} : {random.choice([0, random.randint(1, bits)])};"
    if choice < 0.5:
        suffix = f" : {random.randint(1, bits)}"
    elif choice < 0.7 and earlier:
        shape = random.choice(earlier)
    if not suffix and random.random() < 0.3:
        shape = Shape(shape.name, random.randint(1, 4), shape)
        suffix = f"[{shape.length}]"
    record.members.append((f".m{index}", shape))
    return f"{shape.name} m{index}{suffix} {attributes()};"


def designation(shape: Shape) -> Tuple[str, Shape]:
    text = ""
    while shape.parts() and (not text or random.random() < 0.5):
        step, part = random.choice(shape.parts())
        if shape.element and random.random() < 0.3:
            step = f"{step[:-1]} ... {shape.length - 1}]"
        text, shape = text + step, part
    return text, shape


def initializer(shape: Shape) -> str:
    if not shape.parts():
        return str(random.choice([0, 1, -1, random.randrange(1 << 40)]))
    count = random.randint(0, 1 if shape.is_union else len(shape.parts()))
    items = [initializer(part) for _, part in shape.parts()[:count]]
    for _ in range(random.choice([0, 1, 4])):
        text, part = designation(shape)
        items.append(f"{text} = {initializer(part)}")
    return "{" + ", ".join(items) + "}"


def program(count: int) -> str:
    lines, calls = ["int printf(const char *, ...);"], []
    small: List[Shape] = []
    for number in range(count):
        is_union = random.random() < 0.2
        record = Shape(f"T{number}", is_union=is_union)
        members = " ".join(declare_member(record, i, small) for i in range(random.randint(1, 6)))
        lines.append(f"#pragma pack({random.choice([''] * 8 + ['1', '2', '4'])})")
        lines.append(f"typedef {'union' if is_union else 'struct'} {attributes()} {{ {members} }} {record.name};")
        value, leaves = initializer(record), list(record.leaves(""))
        lines.append(f"void check{number}(void) {{ static {record.name} s = {value};")
        lines.append(f'printf("\\n{number}: %zu %zu ", sizeof s, _Alignof({record.name}));')
        lines.append('for (unsigned i = 0; i < sizeof s; i++) printf("%02x", ((unsigned char *)&s)[i]);')
        # A union's inactive bytes are unspecified in an automatic object, so gcc is no oracle for them.
        lines.append(f"#ifdef __hone__\n{record.name} a = {value};")
        lines += [f'if (a{leaf} != s{leaf}) printf(" automatic {leaf} differs");' for leaf in leaves]
        lines.append("#endif\n}")
        calls.append(f"check{number}();")
        if len(leaves) <= 12:
            small.append(record)
    return "\n".join(lines) + "\nint main(void) { " + " ".join(calls) + " }\n"


def output(compiler: str) -> List[str]:
    subprocess.run([compiler, "-w", "-Wno-packed-bitfield-compat", "aggregates.c", "-o", "aggregates"], check=True)
    return subprocess.run(["./aggregates"], check=True, capture_output=True, text=True).stdout.splitlines()


def main() -> int:
    random.seed(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    with open("aggregates.c", "w") as source:
        source.write(program(200))
    expected, actual = output("gcc"), output(os.environ["HONE"])
    for wanted, got in zip(expected, actual):
        if wanted != got:
            print(f"gcc:  {wanted}\nhone: {got}")
    return expected != actual


if __name__ == "__main__":
    sys.exit(main())
