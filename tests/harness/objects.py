"""Compares two ELF objects by what a linker would make of them: loaded bytes, relocations and exported symbols.

The order of sections and symbols does not count, nor whether a local address is written as a symbol or a section.
"""
import struct
from pathlib import Path
from typing import NamedTuple

from .case import Target, expect_lines, succeed

ELFCLASS64 = 2
SHT_SYMTAB, SHT_RELA, SHT_NOBITS, SHT_REL = 2, 4, 8, 9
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
        self.is_64_bit = self.data[4] == ELFCLASS64
        header, entry = ("<40xQI6xHHH", "<IIQQQQIIQQ") if self.is_64_bit else ("<32xII6xHHH", "<10I")
        table, self.flags, size, count, names = struct.unpack_from(header, self.data)
        self.sections = [Section(*struct.unpack_from(entry, self.data, table + i * size)) for i in range(count)]
        self.section_names = [self.string(names, section.name) for section in self.sections]
        self.symbols = [(self.string(section.link, symbol.name), symbol)
                        for section in self.sections if section.type == SHT_SYMTAB
                        for symbol in self.read_symbols(section)]

    def read_symbols(self, table: Section) -> list[Symbol]:
        if self.is_64_bit:
            return [Symbol(*fields) for fields in struct.iter_unpack("<IBBHQQ", self.contents(table))]
        return [Symbol(name, info, visibility, section, value, size)
                for name, value, size, info, visibility, section in struct.iter_unpack("<IIIBBH", self.contents(table))]

    def read_relocations(self, table: Section) -> list[tuple[int, ...]]:
        """Offset, kind, symbol and addend. A 32-bit object keeps its addends in the section's bytes."""
        if table.type == SHT_RELA:
            return list(struct.iter_unpack("<QIIq", self.contents(table)))
        return [(offset, info & 0xff, info >> 8, 0) for offset, info in struct.iter_unpack("<II", self.contents(table))]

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
            if section.type in (SHT_RELA, SHT_REL) and section.info == index:
                for offset, kind, number, addend in sorted(self.read_relocations(section)):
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
        lines.append(f"flags {self.flags:#x}")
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
