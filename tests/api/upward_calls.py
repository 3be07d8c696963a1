#!/usr/bin/env python3
"""upward_calls.py OBJECTS...: fails if src/array, src/ops or src/linalg calls a function of src/api.

The check of includes cannot see such a call, because these layers share the public headers.
"""
import subprocess
import sys
from pathlib import Path


def symbols(folders, *options):
    files = [file for file in sys.argv[1:] if Path(file).parent.name in folders]
    assert files, f"there are no objects of {folders}"
    for file in files:
        for line in subprocess.check_output(["nm", "--demangle", *options, file], text=True).splitlines():
            kind, name = line[17], line[19:]
            if kind in "TU":
                yield name, Path(file).stem


in_api = dict(symbols({"api"}, "--defined-only"))
calls = [f"{file} calls {name}, which src/api/{in_api[name]} defines"
         for name, file in symbols({"array", "ops", "linalg"}, "--undefined-only") if name in in_api]
print(*calls, sep="\n")
sys.exit(1 if calls or not in_api else 0)
