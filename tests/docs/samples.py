#!/usr/bin/env python3
"""Runs the code samples of the manual, and the examples in examples/problems.

A page's samples in one language run in order as one program. C++ samples are statements of `main`, each in a
scope inside the last, except for paragraphs that define a function, and for samples with their own `main`.
The lines of an `output` block, or of an example's closing "Prints:" comment, must appear in what is printed.
"""
import argparse
import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(r"^```(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
DEFINITION = re.compile(r"(//.*\n)*(struct |class |template |[\w:<>]+[ *&]+\w+\(.*\) \{)")
SUFFIXES = {"cpp": ".cpp", "c": ".c", "matlab": ".m", "r": ".R"}


@dataclass
class Program:
    origin: Path
    # Each with the line on which it starts.
    samples: list[tuple[int, str]] = field(default_factory=list)
    expected: list[str] = field(default_factory=list)
    whole: bool = False


def programs_of_page(page, language):
    text = page.read_text()
    programs = [Program(page)]
    last = None
    for block in FENCE.finditer(text):
        if block[1] == "output" and last:
            last.expected += block[2].splitlines()
        last = None
        if block[1] == language:
            last = programs[0]
            if language in ("c", "cpp") and re.search(r"\bmain\(", block[2]):
                programs.append(last := Program(page, whole=True))
            last.samples.append((text.count("\n", 0, block.start(2)) + 1, block[2]))
    return [program for program in programs if program.samples]


def program_of_example(file):
    text = file.read_text()
    expected = [line.lstrip("%/#") for line in text.split("Prints:\n")[1].splitlines()]
    return Program(file, [(1, text)], expected, whole=True)


def cpp_text(program):
    """Errors cite the page's own lines."""
    top = ["#include <weft/weft.h>", "#include <iostream>", "using namespace weft;"]
    body = []
    for line, sample in program.samples:
        body.append("{")
        for paragraph in re.split(r"\n\n(?=\S)", sample):
            top += re.findall(r"^#include .*", paragraph, re.MULTILINE)
            code = re.sub(r"^#include .*", "", paragraph, flags=re.MULTILINE)
            place = top if DEFINITION.match(code.lstrip()) else body
            place.append(f'#line {line} "{program.origin}"\n{code}')
            line += paragraph.count("\n") + 2
    return "\n".join([*top, "int main() {", *body, "}" * (len(program.samples) + 1), ""])


def text_of(program, language):
    if language == "cpp" and not program.whole:
        return cpp_text(program)
    # Octave takes a file that starts with a function for a function file.
    start = "1;\n" if language == "matlab" and not program.whole else ""
    return start + "\n".join(sample for _, sample in program.samples)


def passes(program, language, command):
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "sample" + SUFFIXES[language])
        source.write_text(text_of(program, language))
        steps = [[*command, source.name]]
        if language in ("c", "cpp"):
            # A separate step to compile is what lets ccache help.
            link = command.index("--link")
            compiler, libraries = command[:link], command[link + 1:]
            steps = [[*compiler, "-c", source.name], [*compiler, "sample.o", *libraries], ["./a.out"]]
        for step in steps:
            result = subprocess.run(step, cwd=folder, text=True, stdout=subprocess.PIPE,
                                    stderr=subprocess.STDOUT)
            if result.returncode != 0:
                break
    printed = " ".join(result.stdout.split())
    missing = [line for line in program.expected if " ".join(line.split()) not in printed]
    good = result.returncode == 0 and not missing
    print(f"{program.origin.relative_to(ROOT)}:{program.samples[0][0]}: {'ok' if good else 'FAILED'}")
    if not good:
        print(result.stdout, *(f"not printed: {line}" for line in missing), sep="\n")
    return good


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", choices=SUFFIXES)
    parser.add_argument("command", nargs=argparse.REMAINDER,
                        help="the interpreter; or the compiler, its flags, --link and the linker's flags")
    arguments = parser.parse_args()
    language = arguments.language
    programs = [program for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
                for program in programs_of_page(page, language)]
    programs += map(program_of_example, sorted(ROOT.glob("examples/problems/*" + SUFFIXES[language])))
    results = [passes(program, language, arguments.command) for program in programs]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
