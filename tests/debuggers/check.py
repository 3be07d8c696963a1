#!/usr/bin/env python3
"""check.py gdb|lldb DEBUGGER SUBJECT LIBDIR: drives a debugger through subject.cpp, in batch mode."""
import os
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass

MATRIX = "i16 {2, 3} on cpu = {{1, 3, 5}, {-2, 4, 6}}"
PAGES = "i64 {2, 1, 2} on cpu = {{{0}, {1}}, {{2}, {3}}}"
PENDING = ", not evaluated (use weft-print)"
# What `print` shows in main.
VALUES = {
    "vector": "f64 {4} on cpu = {0.1, -2, inf, 1e+300}",
    "matrix": MATRIX,
    "pages": PAGES,
    "complex": "c64 {2} on cpu = {0.1-1i, 3.4028235e+38+2i}",
    "truths": "bool {4} on cpu = {true, false, true, true}",
    "large": "i64 {1000000} on cpu = {0, 1, 2, 3, ..., 999996, 999997, 999998, 999999}",
    "wide": "i64 {2, 100} on cpu = {{0, 2, ..., 196, 198}, {1, 3, ..., 197, 199}}",
    "deep": "}, ...}",
    "scalar": "c128 {} = 1.5-2i",
    "empty": "f64 {0} = {}",
    "lazy": "i16 {2, 3} on cpu" + PENDING,
    "variable": MATRIX,
    "part": "part of f64 {4} on cpu" + PENDING,
    "lent": "f64 {2} on cpu = {0, 0}",
    "list": "i32 {} = -3",
    "table": PAGES,
    "garbage": "<uninitialised or destroyed>",
    "handle": "i32 {2} on cpu = {4, 5}",
    "negated": "i32 {2} on cpu" + PENDING,
    "freed": "<uninitialised or freed>",
}
TRACED = {"k": "i64 {} on cpu, traced", "window": "i16 {?} on cpu, traced",
          "total": "f32 {}, a traced variable"}

# A command, and text that its output contains.
Step = tuple[str, str]


@dataclass
class Debugger:
    kind: str
    program: str
    subject: str
    libraries: str

    def shows(self, values: dict[str, str]) -> list[Step]:
        command = "print" if self.kind == "gdb" else "frame variable"
        return [(f"{command} {name}", text) for name, text in values.items()]

    def check(self, steps: list[Step], device: str = "cpu", core: str = "") -> int:
        """Runs to the first stop, or opens the core file, and counts the steps that then go wrong."""
        if self.kind == "gdb":
            start = ["-nx", "-batch", "-iex", f"add-auto-load-safe-path {self.libraries}", self.subject]
            # The system's own debug information is slow to read, and not needed.
            start += ["-iex", "set debug-file-directory"]
            flag, mark = "-ex", "echo @@\\n"
            commands = [f"core-file {core}"] if core else ["break stop", "run"]
        else:
            start = ["--no-lldbinit", "--batch", "--source-quietly", self.subject]
            start += ["-O", "settings set symbols.enable-external-lookup false",
                      "-O", "settings set target.preload-symbols false"]
            flag, mark = "-o", "script print('@' + '@')"
            commands = [f"command script import {self.libraries}/weft/weft_lldb.py"]
            # Containers often forbid turning address randomisation off.
            commands += ["settings set target.disable-aslr false", "breakpoint set --name stop", "run"]
        for command, _ in [("up", ""), *steps]:
            commands += [command, mark]
        output = subprocess.run(
            [self.program, *start, *(word for command in commands for word in (flag, command))],
            env={**os.environ, "WEFT_DEVICE": device, "DEBUGINFOD_URLS": "", "PYTHONDONTWRITEBYTECODE": "1"},
            stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout
        answers = output.split("@@\n")[1:] + [""] * len(steps)
        wrong = [(command, text) for (command, text), answer in zip(steps, answers) if text not in answer]
        if wrong or re.search("Traceback|Python Exception", output):
            print(output, *(f"`{command}` did not show: {text}" for command, text in wrong), sep="\n")
            return max(len(wrong), 1)
        return 0


def main(folder: str) -> int:
    debugger = Debugger(*sys.argv[1:5])
    is_gdb = debugger.kind == "gdb"
    next_stop = [("continue", ""), ("up", "")]
    failures = debugger.check([
        *debugger.shows({**VALUES, "null": "NULL" if is_gdb else "nullptr"}),
        ("print matrix", MATRIX),
        *([(f"generate-core-file {folder}/core", "Saved corefile")] if is_gdb else []),
        *next_stop,
        *debugger.shows({"undisturbed": "true"}),
        ("weft-print lazy", "i16 {2, 3} on cpu\n   2  6  10\n  -4  8  12"),
        ("weft-print part", "f64 {2} on cpu\n  0.1  -2"),
        ("weft-print negated", "i32 {2} on cpu\n  -4  -5"),
        ("weft-print scalar", "c128 {} = 1.5-2i"),
        ("weft-print garbage", VALUES["garbage"]),
        ("weft-print impossible", "error: out of memory"),
        *debugger.shows({"lazy": "= {{2, 6, 10}, {-4, 8, 12}}", "part": "= {0.1, -2}"}),
        *next_stop,
        *debugger.shows(TRACED),
        ("weft-print total", TRACED["total"]),
        ("weft-print captured", "i16 {2, 3} on cpu\n   3   9  15\n  -6  12  18"),
        *next_stop,
        *debugger.shows({"result": "f32 {3} on cpu = {0, 3, -3}"}),
    ])
    if os.path.exists(f"{debugger.libraries}/weft/libweft-opencl.so"):
        failures += debugger.check([
            *debugger.shows({"matrix": "i16 {2, 3} on opencl:0, in the device's memory (use weft-print)"}),
            ("weft-print matrix", "i16 {2, 3} on opencl:0\n   1  3  5\n  -2  4  6"),
        ], device="opencl")
    if is_gdb:
        failures += debugger.check([*debugger.shows(VALUES), ("weft-print lazy", "weft-print: "),
                                    ("weft-print two", "takes a weft::Array")], core=f"{folder}/core")
    return 1 if failures else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(scratch))
