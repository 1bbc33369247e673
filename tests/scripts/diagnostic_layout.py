"""What a diagnostic looks like, and the options that decide whether a warning is shown."""
import os
import subprocess
from pathlib import Path


def messages(source: str, *options: str) -> str:
    Path("a.c").write_text(source)
    command = [os.environ["HONE"], "-fsyntax-only", *options, "a.c"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == ("error:" in result.stderr), result
    return result.stderr


def layout() -> None:
    lines = messages("struct s { int i; } value;\nint f(void) {\n\treturn value * 100;\n}\n").splitlines()
    assert lines[0].startswith("a.c:3:15: error: "), lines
    assert lines[1:] == ["    3 |         return value * 100;", "      |                ~~~~~ ^ ~~~"], lines

    lines = messages("#define INNER missing\n#define OUTER (INNER)\nint x = OUTER;\n").splitlines()
    assert lines[0].startswith("a.c:3:9: error: "), lines
    assert lines[3::3] == ["a.c:2:16: note: expanded from macro 'OUTER'", "a.c:1:15: note: expanded from macro 'INNER'"]

    assert "\033[1;31merror:" in messages("#error\n", "-fdiagnostics-color=always")
    assert "\033" not in messages("int x = y; // \033[2J\n")
    assert len(messages("int a[] = {" + "0, " * 100_000 + "y};\n")) < 1000


def options() -> None:
    source = "void f(int parameter) { int variable; }\n"
    for flags, expected in (
        ("", ""),
        ("-Wall", "warning"),
        ("-Wall -Wextra", "warning warning"),
        ("-Wno-unused-variable -Wall", ""),
        ("-Wall -Wno-unused", ""),
        ("-Wall -w", ""),
        ("-Wall -Werror", "error"),
        ("-Werror=unused-variable", "error"),
        ("-Wall -Werror -Wno-error=unused-variable", "warning"),
    ):
        headings = [line.split(": ")[1] for line in messages(source, *flags.split()).splitlines() if line[0] == "a"]
        assert headings == expected.split(), (flags, headings)
    assert "[-Werror=unused-variable]" in messages(source, "-Wall", "-Werror")

    Path("system").mkdir()
    Path("system/noisy.h").write_text(source)
    assert messages("#include <noisy.h>\n", "-Wall", "-isystem", "system") == ""
    assert "warning" in messages("#include <noisy.h>\n", "-Wall", "-isystem", "system", "-Wsystem-headers")


layout()
options()
