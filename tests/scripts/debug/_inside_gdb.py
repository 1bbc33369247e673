"""Runs inside gdb: walks through a program, and writes down or checks what the debugger sees."""
import json
from typing import Any, Iterator

import gdb  # type: ignore

# The registers that a callee must give back, by how gdb's name for the architecture starts.
CALLEE_SAVED = {
    "i386:x86-64": ["rbx", "rbp", "r12", "r13", "r14", "r15"],
    "i386": ["ebx", "ebp", "esi", "edi"],
    "aarch64": [f"x{n}" for n in range(19, 30)] + [f"v{n}" for n in range(8, 16)],
    "arm": [f"r{n}" for n in range(4, 12)] + [f"d{n}" for n in range(8, 16)],
}
RECORDS = gdb.TYPE_CODE_STRUCT, gdb.TYPE_CODE_UNION


def quietly(command: str) -> None:
    gdb.execute(command, to_string=True)


def frames() -> Iterator[Any]:
    frame: Any = gdb.newest_frame()
    while frame:
        yield frame
        frame = frame.older()


def scalars(name: str, value: Any) -> Iterator[tuple[str, str]]:
    """Those that are not optimized out. Addresses differ from one build to the next."""
    kind = value.type.strip_typedefs()
    if kind.code in RECORDS:
        for field in kind.fields():
            yield from scalars(f"{name}.{field.name}", value[field.name])
    elif kind.code == gdb.TYPE_CODE_ARRAY:
        for index in range(kind.range()[1] + 1):
            yield from scalars(f"{name}[{index}]", value[index])
    elif kind.code != gdb.TYPE_CODE_PTR and not value.is_optimized_out:
        yield name, repr(float(value)) if kind.code == gdb.TYPE_CODE_FLT else str(int(value))


def initialized_variables(frame: Any, line: int) -> dict[str, str]:
    found: dict[str, str] = {}
    block = frame.block()
    while True:
        for symbol in block:
            if symbol.is_argument or (symbol.is_variable and symbol.line < line):
                value = frame.read_var(symbol, block)
                if value.type.code in RECORDS or not value.is_optimized_out:
                    found.update(scalars(symbol.name, value))
        if block.function:
            return found
        block = block.superblock


def record_states(addresses: list[int], path: str) -> None:
    """At each stop, the line and the variables of every frame, with the program's `clock`."""
    states = []

    class Stop(gdb.Breakpoint):  # type: ignore
        def stop(self) -> bool:
            clock = int(gdb.parse_and_eval("clock"))
            for frame in frames():
                line = frame.find_sal().line
                if frame.type() != gdb.TAILCALL_FRAME and line != frame.function().line:
                    states.append({"line": line, "clock": clock, "address": frame.pc(), "depth": frame.level(),
                                   "values": initialized_variables(frame, line)})
            return False

    quietly("set displaced-stepping off")  # It gets some instructions wrong.
    for address in addresses:
        Stop(f"*{address}", internal=True)
    quietly("continue")
    with open(path, "w") as file:
        json.dump(states, file)


def register(frame: Any, name: str) -> int:
    """Of a vector register, only the low 64 bits are saved."""
    value = frame.read_register(name)
    return int(value["d"]["u"][0] if name[0] == "v" else value["u64"] if name[0] == "d" else value)


def registers_of(frame: Any) -> list[int]:
    names = next(names for start, names in CALLEE_SAVED.items() if frame.architecture().name().startswith(start))
    return [register(frame, name) for name in [*names, "sp"]]


def real_caller(frame: Any) -> Any:
    while frame.type() == gdb.INLINE_FRAME:
        frame = frame.older()
    frame = frame.older()
    while frame and frame.type() == gdb.TAILCALL_FRAME:
        frame = frame.older()
    return frame


def check_unwinding() -> None:
    """Steps through main. At each instruction, the caller must be just as it was when the function was entered."""
    quietly("set backtrace past-main on")
    quietly("break *main")
    quietly("continue")
    quietly("delete")
    callers: list[tuple[int, list[int]]] = []
    steps = 0
    while callers or not steps:
        frame: Any = gdb.newest_frame()
        caller = real_caller(frame)
        seen = (caller.pc(), registers_of(caller)) if caller else (0, [])
        function: Any = gdb.block_for_pc(frame.pc())
        while function and function.superblock and not function.superblock.superblock.is_global:
            function = function.superblock
        if callers and frame.pc() == callers[-1][0] and register(frame, "sp") >= callers[-1][1][-1]:
            callers.pop()
        elif function and function.start == frame.pc() and seen not in callers[-1:]:
            callers.append(seen)
        if callers and seen != callers[-1]:
            print(f"wrong at {gdb.execute('x/i $pc', to_string=True)}{seen}\nshould be\n{callers[-1]}")
            return
        steps += 1
        quietly("stepi")
    print(f"unwound rightly at {steps} instructions")
