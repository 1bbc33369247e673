"""Compares two ELF objects by what a linker would make of them: loaded bytes, relocations and exported symbols.

The order of sections and symbols does not count, nor whether a local address is written as a symbol or a section.
"""
import struct
from pathlib import Path
from typing import NamedTuple

from .case import Target, expect_lines, succeed

SHT_SYMTAB, SHT_RELA, SHT_NOBITS = 2, 4, 8
SHF_ALLOC = 2
STB_LOCAL = 0
BYTES_PER_LINE = 32


class Section(NamedTuple):
    name: int
    type: int
    flags: int
    address: int
    offset: int
    size: int
    link: int
    info: int
    alignment: int
    entry_size: int


class Symbol(NamedTuple):
    name: int
    info: int
    visibility: int
    section: int
    value: int
    size: int


class ObjectFile:
    def __init__(self, path: Path) -> None:
        self.data = path.read_bytes()
        table, size, count, names = struct.unpack_from("<40xQ10xHHH", self.data)
        self.sections = [Section(*struct.unpack_from("<IIQQQQIIQQ", self.data, table + i * size)) for i in range(count)]
        self.section_names = [self.string(names, section.name) for section in self.sections]
        self.symbols: list[tuple[str, Symbol]] = []
        for section in self.sections:
            if section.type == SHT_SYMTAB:
                entries = map(Symbol._make, struct.iter_unpack("<IBBHQQ", self.contents(section)))
                self.symbols = [(self.string(section.link, symbol.name), symbol) for symbol in entries]

    def contents(self, section: Section) -> bytes:
        return b"" if section.type == SHT_NOBITS else self.data[section.offset:section.offset + section.size]

    def string(self, table: int, offset: int) -> str:
        start = self.sections[table].offset + offset
        return self.data[start:self.data.index(0, start)].decode(errors="replace")

    def section_name(self, index: int) -> str:
        return self.section_names[index] if index < len(self.sections) else hex(index)

    def relocations(self, index: int) -> list[str]:
        lines = []
        for section in self.sections:
            if section.type == SHT_RELA and section.info == index:
                for offset, kind, number, addend in sorted(struct.iter_unpack("<QIIq", self.contents(section))):
                    name, symbol = self.symbols[number]
                    if symbol.info >> 4 == STB_LOCAL:
                        name, addend = self.section_name(symbol.section), addend + symbol.value
                    lines.append(f"{self.section_names[index]}+{offset:#x}: relocation {kind} to {name}{addend:+}")
        return lines

    def describe_section(self, index: int) -> list[str]:
        section, name = self.sections[index], self.section_names[index]
        contents = self.contents(section)
        return [f"{name}: size {section.size}, flags {section.flags:#x}, alignment {section.alignment}",
                *(f"{name}+{start:#x}: {contents[start:start + BYTES_PER_LINE].hex()}"
                  for start in range(0, len(contents), BYTES_PER_LINE)),
                *self.relocations(index)]

    def describe(self) -> list[str]:
        lines = sorted(f"symbol {name}: info {symbol.info:#x}, visibility {symbol.visibility}, size {symbol.size}, "
                       f"at {self.section_name(symbol.section)}+{symbol.value:#x}"
                       for name, symbol in self.symbols
                       if symbol.info >> 4 != STB_LOCAL and name != "_GLOBAL_OFFSET_TABLE_")
        for name, index in sorted((name, index) for index, name in enumerate(self.section_names)):
            section = self.sections[index]
            if section.flags & SHF_ALLOC and section.size:
                lines += self.describe_section(index)
        return lines


def disassembly(path: Path, target: Target) -> list[str]:
    listing = succeed([target.tool("objdump"), "-d", path], path.parent)
    return [line.partition(":")[2] for line in listing.splitlines()[3:]]


def expect_same_object(assembled: Path, direct: Path, target: Target) -> None:
    expected, actual = ObjectFile(assembled).describe(), ObjectFile(direct).describe()
    if expected != actual:
        title = "-S then as (expected) and -c (actual) differ"
        expect_lines(disassembly(assembled, target), disassembly(direct, target), title)
        expect_lines(expected, actual, title)
