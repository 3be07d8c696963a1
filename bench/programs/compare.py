#!/usr/bin/env python3
"""Times Weft beside its peers on the CPU, on whole programs and arrayfun kernels, and checks the results.

`./dev bench programs` runs it. A workload is a pair of files in one of the folders: NAME.m, which makes the
inputs and returns a handle to time, and NAME.py, which has its peers (see common.py). They are model-written.

  WEFT_OCTAVE  the command that starts Octave with Weft (default: ./dev octave)
  HOST_OCTAVE  the command that starts plain Octave (default: octave-cli --quiet)
  PEER_PYTHON  a Python with Numba, JAX and SciPy (default: python3)

Weft uses its default, strict arithmetic, and starts with an empty disk cache. The peers may use fast math.
Each figure is the fastest of about five calls, fewer if they are slow, and then the fastest over the rounds.
The ratio is the best peer's time over Weft's: above 1, Weft is ahead. Compilations are those of the first
call + those of all later calls. Launches and host fallbacks are those of one call.
"""

import argparse
import ast
import math
import os
import shlex
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

HERE = Path(__file__).resolve().parent
PYTHON_PEERS = ["numba", "jax", "numpy"]
SYSTEMS = [*PYTHON_PEERS, "octave", "weft"]
KINDS = ["program", "kernel"]
TIMEOUT_SECONDS = 300

Figures = list[float]  # seconds, checksum, and for Weft the rest of what time_job.m prints


@dataclass(frozen=True)
class Workload:
    path: Path
    kind: str
    tolerance: float
    systems: list[str]

    @property
    def name(self) -> str:
        return self.path.stem


def read_workload(path: Path) -> Workload:
    """Reads NAME.py without running it, so that this script needs no NumPy."""
    body = ast.parse(path.read_text()).body
    values = {ast.unparse(s.targets[0]): s.value for s in body if isinstance(s, ast.Assign)}
    functions = {s.name for s in body if isinstance(s, ast.FunctionDef)}
    kind, tolerance = ast.literal_eval(values["KIND"]), ast.literal_eval(values["TOLERANCE"])
    peers = [peer for peer in PYTHON_PEERS if f"with_{peer}" in functions]
    return Workload(path, kind, tolerance, [*peers, *(["octave"] if kind == "program" else []), "weft"])


def command(system: str, workload: Workload) -> list[str]:
    if system in PYTHON_PEERS:
        python = shlex.split(os.environ.get("PEER_PYTHON", "python3"))
        return [*python, "-B", str(HERE / "time_peer.py"), system, str(workload.path)]
    folders = f"{HERE}:{HERE.parent}/matlab:{workload.path.parent}"
    if system == "octave":
        octave = shlex.split(os.environ.get("HOST_OCTAVE", "octave-cli --quiet"))
        return [*octave, "--path", f"{folders}:{HERE}/host", "--eval", f"time_host {workload.name}"]
    octave = shlex.split(os.environ.get("WEFT_OCTAVE", "./dev octave"))
    return [*octave, "--path", folders, "--eval", f"time_job {workload.name}"]


def measure(system: str, workload: Workload) -> Figures | None:
    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "WEFT_DEVICE": "cpu", "WEFT_CACHE_DIR": cache, "JAX_PLATFORMS": "cpu"}
        try:
            done = subprocess.run(
                command(system, workload), capture_output=True, text=True, env=env, timeout=TIMEOUT_SECONDS
            )
        except (OSError, subprocess.TimeoutExpired) as error:
            print(f"{workload.name} failed on {system}: {error}", file=sys.stderr)
            return None
    rows = [line.split()[1:] for line in done.stdout.splitlines() if line.startswith("result ")]
    if done.returncode or not rows:
        print(f"{workload.name} failed on {system}: {done.stderr.strip()[-600:]}", file=sys.stderr)
        return None
    return [float(x) for x in rows[-1]]


def fault(workload: Workload, results: dict[str, Figures], wanted: list[str]) -> str | None:
    """What is wrong with the results, if anything. Each checksum is compared with the first system's."""
    if missing := [system for system in wanted if system not in results]:
        return f"no result from {', '.join(missing)}"
    checksums = {system: results[system][1] for system in wanted}
    if all(math.isclose(x, checksums[wanted[0]], rel_tol=workload.tolerance) for x in checksums.values()):
        return None
    return "checksums differ: " + ", ".join(f"{system} {x:.15g}" for system, x in checksums.items())


def ratio(results: dict[str, Figures]) -> float | None:
    peers = [figures[0] for system, figures in results.items() if system != "weft"]
    return min(peers) / results["weft"][0] if peers and "weft" in results else None


def row(workload: Workload, results: dict[str, Figures], gain: float | None) -> str:
    cells = [f"{results[system][0] * 1e3:.1f}" if system in results else "-" for system in SYSTEMS]
    cells.append(f"{gain:.2f}" if gain else "-")
    if "weft" in results:
        first, compiled, compiled_later, launches, fallbacks = results["weft"][2:]
        cells += [f"{first * 1e3:.0f}", f"{compiled:.0f}+{compiled_later:.0f}", f"{launches:.0f}",
                  f"{fallbacks:.0f}"]
    return line(workload.name, workload.kind, cells)


def line(name: str, kind: str, cells: list[str]) -> str:
    return f"{name:12}{kind:8}" + "".join(f"{cell:>10}" for cell in cells)


def parse_options() -> tuple[int, list[str], list[Workload]]:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=1, metavar="N")
    parser.add_argument("--only", default=",".join(SYSTEMS), metavar="SYSTEMS", help="some of %(default)s")
    parser.add_argument("--folder", type=Path, action="append", help="may be repeated (default: workloads)")
    parser.add_argument("names", nargs="*", metavar="NAME")
    options = parser.parse_args()

    systems = options.only.split(",")
    folders = [folder.resolve() for folder in options.folder or [HERE / "workloads"]]
    paths = {p.stem: p for folder in folders for p in folder.glob("*.py") if p.with_suffix(".m").exists()}
    if unknown := [x for x in systems if x not in SYSTEMS] + [x for x in options.names if x not in paths]:
        parser.error(f"no such system or workload: {', '.join(unknown)}")
    if not paths or options.rounds < 1:
        parser.error("there is nothing to run")
    workloads = [read_workload(paths[name]) for name in options.names or paths]
    return options.rounds, systems, sorted(workloads, key=lambda w: (KINDS.index(w.kind), w.name))


def main() -> None:
    rounds, systems, workloads = parse_options()
    print(line("ms", "", [*SYSTEMS, "ratio", "1st call", "compiles", "launches", "fallbacks"]), flush=True)
    best: dict[str, dict[str, Figures]] = {workload.name: {} for workload in workloads}
    faulty: set[str] = set()
    ratios: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for rounds_left in reversed(range(rounds)):
        for workload in workloads:
            wanted = [system for system in workload.systems if system in systems]
            results = {system: figures for system in wanted if (figures := measure(system, workload))}
            if problem := fault(workload, results, wanted):
                print(f"{workload.name}: {problem}", file=sys.stderr)
                faulty.add(workload.name)
            kept = best[workload.name]
            for system, figures in results.items():
                kept[system] = min(figures, kept.get(system, figures))
            if not rounds_left:
                gain = None if workload.name in faulty else ratio(kept)
                ratios[workload.kind] += [gain] if gain else []
                print(row(workload, kept, gain), flush=True)

    if faulty:
        sys.exit(f"these failed or gave wrong results: {', '.join(sorted(faulty))}")
    for kind, gains in ratios.items():
        if gains:
            print(f"{len(gains)} of kind {kind}: mean {geometric_mean(gains):.2f}")
    if gains := [gain for kind in KINDS for gain in ratios[kind]]:
        print(f"geometric mean {geometric_mean(gains):.2f}, lowest {min(gains):.2f}")


if __name__ == "__main__":
    main()
