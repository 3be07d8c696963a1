"""Times the workloads in each language and library, one at a time, and compares their answers.

Each contender prints lines of `timed CONTENDER WORKLOAD SIZE SECONDS CHECKSUM`. Weft's C++ form goes first,
and adds the bytes that a workload moves if memory bounds it.
"""
import importlib.util
import math
import sys
from dataclasses import dataclass

from machine import Machine

COLUMNS = ["C++", "Octave", "CUDA", "Thrust", "CuPy", "JAX", "PyTorch"]
MODULES = {"CuPy": "cupy", "JAX": "jax", "PyTorch": "torch"}


@dataclass
class Timing:
    size: int
    seconds: float
    checksum: float
    moved: float = 0

    @property
    def speed(self) -> float:
        return self.moved / self.seconds


def run_timings(machine: Machine, contenders: list[str], small: bool) -> tuple[list[str], bool]:
    """The report's lines, and whether Weft ran every workload and agrees with the others."""
    table: dict[str, dict[str, Timing]] = {}
    problems = []

    def collect(name: str, command: list[str], most_seconds: float = float("inf")) -> bool:
        result = machine.run("timings", command, most_seconds)
        for words in (line.split()[1:] for line in result.output.splitlines() if line.startswith("timed ")):
            table.setdefault(words[1], {})[words[0]] = Timing(int(words[2]), *map(float, words[3:]))
        if result.status != 0:
            reason = "out of time" if result.status is None else result.output.strip().rpartition("\n")[2]
            problems.append(f"{name} did not finish: {reason}")
        return result.status == 0

    passed = collect("C++", [machine.program("weft-gpu-bench"), *["--small"] * small])
    copy = table.pop("copy", {}).get("CUDA")
    sizes = [f"{name}={row['C++'].size}" for name, row in table.items()]
    if "Octave" in contenders and (octave := machine.octave(f"time_on_gpu {' '.join(sizes)}")):
        passed &= collect("Octave", octave)
    for name, module in MODULES.items():
        if name in contenders and importlib.util.find_spec(module):
            collect(name, [sys.executable, "-B", "python/gpu_peers.py", name, *sizes], most_seconds=60)

    lines = [f"{'Milliseconds':14}" + "".join(f"{name:>9}" for name in COLUMNS) + "  C++ against a copy"]
    for workload, row in table.items():
        ours = row["C++"]
        share = f"{ours.speed / copy.speed:6.0%}" if copy and ours.moved else ""
        cells = (f"{1000 * row[name].seconds:9.3f}" if name in row else f"{'-':>9}" for name in COLUMNS)
        lines.append(f"{workload:14}{''.join(cells)}{share}")
        # The Python libraries fuse multiply-adds, which moves a few of mandelbrot's escape times.
        for name, other in row.items():
            if not math.isclose(other.checksum, ours.checksum, rel_tol=1e-5):
                problems.append(f"FAILED {workload}: {name} gives {other.checksum}, and C++ {ours.checksum}")
                passed = False
    if copy:
        lines.append(f"A copy on the device moves {copy.speed / 1e9:.0f} GB/s.")
    return lines + problems, passed
