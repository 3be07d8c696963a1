#!/usr/bin/env python3
"""Fails if an excerpt in CONTRIBUTING.md is no longer in the file that its first line names."""
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
excerpts = re.findall(r"^```\S+\n(?://|#|%) (\S+/\S+)\n(.*?)^```", (ROOT / "CONTRIBUTING.md").read_text(),
                      re.M | re.S)
stale = [f"{file} lacks:\n{paragraph}" for file, code in excerpts for paragraph in code.split("\n\n")
         if "".join(paragraph.split()) not in "".join((ROOT / file).read_text().split())]
print(*stale, sep="\n")
sys.exit(1 if stale or not excerpts else 0)
