"""How each kind of test is checked. A test's kind is the folder it is in."""
import hashlib
import re
import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from .case import ROOT, Case, Command, Failure, execute, expect_lines, succeed
from .objects import expect_same_object

SCRIPT_TIME_LIMIT = 400

Check = Callable[[Case], None]

# Levels and builds of hone often produce the same bytes, which need to be linked and run only once.
passed_programs: set[tuple[Path, bytes]] = set()


def expect_output(case: Case, printed: str) -> None:
    if (expected := case.file.with_suffix(".out")).exists():
        expect_lines(expected.read_text(errors="replace").split("\n"), printed.split("\n"), "wrong output")


def run_program_at(case: Case, level: str) -> None:
    if case.runner:
        script = case.scratch / "hone-run"
        script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, case.target.run_command(case.runner)))} "$@"\n')
        script.chmod(0o755)
    expect_output(case, succeed([*case.compile_command(*level.split(), "-B", case.scratch), "--run"], case.file.parent))


def check_program_at(case: Case, level: str) -> None:
    direct, text, assembled, program = (case.scratch / name for name in ("direct.o", "text.s", "text.o", "program"))
    case.compile(*level.split(), "-c", "-o", direct)
    case.compile(*level.split(), "-S", "-o", text)
    key = (case.file, hashlib.sha256(direct.read_bytes() + text.read_bytes()).digest())
    if key in passed_programs:
        return
    succeed([*case.hone, *level.split(), direct, "-o", program, *case.flags, "-fverify", "-lm", "-pthread"],
            case.file.parent)
    expect_output(case, succeed(case.target.run_command(program), case.scratch))
    succeed([case.target.tool("as"), text, "-o", assembled], case.file.parent)
    expect_same_object(assembled, direct, case.target)
    passed_programs.add(key)


def check_program(case: Case) -> None:
    stated = [level for _, line in case.directives("levels") for level in line.split()]
    for level in stated or case.levels:
        try:
            (run_program_at if case.in_memory else check_program_at)(case, level)
        except Failure as failure:
            raise Failure(f"at {level}: {failure}") from failure


@dataclass
class Diagnostic:
    line: int
    severity: str
    text: str


def expected_diagnostics(case: Case) -> list[Diagnostic]:
    """`// error: text` is for its own line, `// error@+1: text` for the next, `// error@*: text` for another file."""
    start = r"(?://|/\*) (error|warning|note)(?:@([-+]\d+|\*))?: *"
    pattern = re.compile(rf"{start}(.*?) *(?=\*/|// (?:error|warning|note)[:@]|$)")
    return [Diagnostic(0 if place == "*" else number + int(place or 0), severity, text)
            for number, line in enumerate(case.text.split("\n"), 1)
            for severity, place, text in pattern.findall(line)]


def reported_diagnostics(case: Case, printed: str) -> list[Diagnostic]:
    pattern = r"(?m)^(\S[^:\n]*)(?::(\d+))?(?::\d+)?: (?:fatal )?(error|warning|note): (.*)$"
    return [Diagnostic(int(line or 0) if path == case.file.name else 0, severity, text)
            for path, line, severity, text in re.findall(pattern, printed)]


def check_diagnostics(case: Case) -> None:
    done = execute(case.compile_command("-c", "-o", "/dev/null"), case.file.parent)
    expected, unclaimed = expected_diagnostics(case), reported_diagnostics(case, done.errors)
    problems = []
    for wanted in expected:
        matches = [found for found in unclaimed
                   if (found.line, found.severity) == (wanted.line, wanted.severity) and wanted.text in found.text]
        if matches:
            unclaimed.remove(matches[0])
        else:
            problems.append(f"line {wanted.line}: missing {wanted.severity}: {wanted.text}")
    problems += [f"line {found.line}: unexpected {found.severity}: {found.text}"
                 for found in unclaimed if found.severity != "note"]
    if done.status != int(any(wanted.severity == "error" for wanted in expected)):
        problems.append(f"exit {done.status}")
    if problems:
        raise Failure("\n".join([*problems, done.errors]))


def check_preprocessed(case: Case) -> None:
    def significant(text: str) -> list[str]:
        return [" ".join(line.split()) for line in text.splitlines() if line.strip()]

    expected = case.file.with_suffix(".out")
    if not expected.exists():
        raise Failure(f"{expected.name} is missing")
    expect_lines(significant(expected.read_text(errors="replace")), significant(case.compile("-E", "-P")), "wrong text")


def match_patterns(patterns: list[tuple[str, str]], text: str) -> None:
    """Each `check` matches after the one before it. A `check-not` matches nowhere. A tab counts as a space."""
    text = re.sub(r"[ \t]+", " ", text)
    position = 0
    for name, pattern in patterns:
        found = re.compile(pattern, re.MULTILINE).search(text, position if name == "check" else 0)
        if bool(found) != (name == "check"):
            raise Failure(f"{name}: {pattern}\n{text}")
        if found:
            position = found.end()


def function_text(assembly: str, name: str) -> str:
    found = re.search(rf"(?ms)^{re.escape(name)}:[^\n]*\n(.*?)^\s*\.size\s+{re.escape(name)},", assembly)
    if not found:
        raise Failure(f"no function {name} in:\n{assembly}")
    return found[1]


def check_instructions(case: Case) -> None:
    """Patterns before the first `function:` are for the whole file."""
    assembly = case.compile("-S", "-o", "-")
    groups: list[tuple[str, list[tuple[str, str]]]] = [("", [])]
    for name, value in case.directives("function", "check", "check-not"):
        if name == "function":
            groups.append((value, []))
        else:
            groups[-1][1].append((name, value))
    if not any(patterns for _, patterns in groups):
        raise Failure("the test checks nothing")
    for function, patterns in groups:
        try:
            match_patterns(patterns, function_text(assembly, function) if function else assembly)
        except Failure as failure:
            raise Failure(f"in {function or 'the file'}: {failure}") from failure


def check_ir(case: Case) -> None:
    passes, patterns = case.directives("passes"), case.directives("check", "check-not")
    if len(passes) != 1 or not patterns:
        raise Failure("the test needs one `; passes:` line and a check")
    match_patterns(patterns, case.compile("-O2", f"-fpasses={passes[0][1].replace(' ', '')}", "-S", "-o", "-"))


def check_unit(case: Case) -> None:
    """Built as the hone under test was: the Makefile leaves the command and the object beside it."""
    build, program = case.compiler.parent, case.scratch / "program"
    command = shlex.split((build / "compile-command").read_text())
    succeed([*command, case.file, build / "compiler.o", "-o", program, *case.flags, "-lm"], ROOT, SCRIPT_TIME_LIMIT)
    succeed([program], case.scratch, SCRIPT_TIME_LIMIT)


def check_script(case: Case) -> None:
    command: Command = [sys.executable if case.file.suffix == ".py" else "bash", case.file]
    succeed(command, case.scratch, SCRIPT_TIME_LIMIT, HONE=str(case.compiler), ROOT=str(ROOT))


@dataclass
class Kind:
    folder: str
    suffixes: tuple[str, ...]
    check: Check
    for_each_target: bool = False


# The slow kinds come first, so that no core idles at the end.
KINDS = [
    Kind("scripts", (".sh", ".py"), check_script),
    Kind("unit", (".c",), check_unit),
    Kind("programs", (".c",), check_program, for_each_target=True),
    Kind("diagnostics", (".c",), check_diagnostics),
    Kind("preprocess", (".c", ".S"), check_preprocessed),
    Kind("codegen", (".c", ".ir"), check_instructions),
    Kind("ir", (".ir",), check_ir),
]
