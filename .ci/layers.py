#!/usr/bin/env python3
"""Checks that every #include points down the layers that docs/architecture.md lists."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# From the bottom. The interpreter is linked into the runtime; every other back end is a plug-in.
LAYERS = [["support"], ["platform"], ["ir"], ["analysis"], ["passes"], ["schedule"],
          ["runtime", "backends/reference"], ["array"], ["ops"], ["linalg"], ["api"], ["interop", "audit"],
          ["frontend"], ["matlab"]]
# The public headers that a layer below `array` implements.
LOW_HEADERS = {"weft/dtype.h": "support", "weft/error.h": "support", "weft/error_fields.h": "support",
               "weft/counters.h": "runtime", "weft/device.h": "runtime"}
INCLUDE = re.compile(r'^#include [<"]([^>"]+)[>"]', re.MULTILINE)


def height(path: str) -> int | None:
    """Of a path below src/, or of a public header."""
    if path.startswith("weft/"):
        path = LOW_HEADERS.get(path, "array") + "/"
    return next((k for k, names in enumerate(LAYERS) if path.startswith(tuple(n + "/" for n in names))), None)


def objection(file: Path, included: str) -> str | None:
    if included.startswith("../"):
        return "write the path from src/"
    private = (ROOT / "src" / included).is_file()
    if not private and not included.startswith("weft/"):
        return None
    top, *rest = file.relative_to(ROOT).parts
    if top in ("include", "examples"):
        return "it is private" if private else None
    own = "/".join(rest)
    theirs = height(included)
    in_plugin = top == "src" and own.startswith("backends/") and height(own) is None
    if theirs is None:
        return None if in_plugin else "it belongs to a plug-in, or to a folder that has no layer yet"
    if top != "src":
        return None
    mine = height("runtime/" if in_plugin else own)
    if mine is None:
        return "this folder has no layer yet"
    return "it lies in a higher layer" if theirs > mine else None


def main() -> int:
    failed = False
    for top in ("include", "src", "bindings", "examples"):
        for file in sorted((ROOT / top).rglob("*")):
            if file.suffix not in (".h", ".cpp", ".c", ".cu"):
                continue
            for included in INCLUDE.findall(file.read_text()):
                if reason := objection(file, included):
                    print(f"{file.relative_to(ROOT)}: may not include {included}: {reason}")
                    failed = True
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
