"""Source files as people save them, inputs past the preprocessor's limits, and the forms of preprocessed text."""
import os
import subprocess
from pathlib import Path


def run(source: bytes, *options: str, name: str = "input.c") -> subprocess.CompletedProcess[bytes]:
    Path(name).write_bytes(source)
    return subprocess.run([os.environ["HONE"], *options, name], capture_output=True, check=False)


def text(source: bytes, *options: str, name: str = "input.c") -> bytes:
    result = run(source, "-E", *options, name=name)
    assert result.returncode == 0 and not result.stderr, result
    return result.stdout


def words(source: bytes, *options: str, name: str = "input.c") -> bytes:
    return b" ".join(text(source, "-P", *options, name=name).split())


def refused(source: bytes, message: bytes) -> None:
    result = run(source, "-E")
    assert result.returncode == 1 and message in result.stderr, result.stderr[:400]


def saved_forms() -> None:
    source = b'#define A \\\n 1 // caf\xe9\n\fA "\xe9" __LINE__\n'
    for variant in (source, source[:-1], b"\xef\xbb\xbf" + source, source.replace(b"\n", b"\r\n"),
                    source.replace(b"\n", b"\r"), source.replace(b"\\\n", b"\\ \t\n")):
        assert words(variant) == b'1 "\xe9" 3', variant
    assert words(b"") == b""
    assert words("#define caf\\u00e9 1\ncafé a$b".encode()) == b"1 a$b"
    assert words(b"??=define A ??( ??/\n??)\nA", "-std=c11") == b"[ ]"
    assert words(b"??(") == b"??("
    for encoding in ("utf-16", "utf-16-le", "utf-16-be"):
        refused("int x;\n".encode(encoding), b"UTF-16")
    refused(b"\x7fELF\2\1\1" + bytes(57), b"binary file")
    refused(b"/* endless", b"unterminated comment")


def limits() -> None:
    refused(b"#include __FILE__\n", b"nested more than 200 deep")
    refused(b"#define f(x) x\n" + b"f(" * 2100 + b")" * 2100, b"nested more than 2000 deep")
    refused(b"#if " + b"(" * 6000 + b"\n", b"nested more than 5000 deep")
    doubling = b"".join(b"#define m%d m%d m%d\n" % (i + 1, i, i) for i in range(60))
    refused(b"#define m0\n" + doubling + b"m60\n", b"macro expansion exceeds the limit")
    long_string = b'"' + b"x" * 100_000 + b'"'
    assert words(b"#define id(x) x\nid(" + long_string + b")") == long_string


def output_forms() -> None:
    assert words(b"a /* kept */ b // too", "-C") == b"a /* kept */ b // too"
    definitions = b"#define F(a, ...) a ## 1 #a __VA_OPT__(,)\n#undef unix\n"
    listed = text(definitions, "-dM", "-DX=2", "-DY", "-UY").splitlines()
    assert b"#define F(a,...) a ## 1 #a __VA_OPT__(,)" in listed and b"#define X 2" in listed
    assert b"#define __hone__ 1" in listed and b"#define unix 1" not in listed and b"#define Y 1" not in listed
    assert b"#define A 1\n1\n#undef A\n" in text(b"#define A 1\nA\n#undef A\n", "-dD")
    assembly = b"#define R %eax\n# it's a remark\nmov $N, R\n1: jmp 1b\n"
    assert words(assembly, "-DN=4", name="input.S") == b"# it's a remark mov $4, %eax 1: jmp 1b"

    Path("macros.h").write_text("#define FROM_FILE 1\ndropped\n")
    Path("first.h").write_text("first FROM_FILE\n")
    assert words(b"main", "-include", "first.h", "-imacros", "macros.h") == b"first 1 main"

    Path("bytes").write_bytes(bytes(range(256)) * 10)
    assert words(b'#embed "bytes"\n') == ",".join([str(byte) for byte in range(256)] * 10).encode()
    assert words(b'#embed "/dev/zero" limit(2)\n') == b"0,0"


def positions_survive_preprocessing() -> None:
    Path('odd "name".h').write_text("\n" * 20 + "int broken = undeclared;\n")
    source = b'int unix_like;\n#include <odd "name".h>\n'
    for result in (run(source, "-I.", "-fsyntax-only"), run(text(source, "-I."), "-fsyntax-only", name="input.i")):
        assert b'In file included from input.c:2:\n./odd "name".h:21:14: error' in result.stderr, result.stderr
    assert run(b"int unix, __LINE__;\n", "-fsyntax-only", name="input.i").returncode == 0


saved_forms()
limits()
output_forms()
positions_survive_preprocessing()
