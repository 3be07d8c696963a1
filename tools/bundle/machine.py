"""Unpacks the bundle, and runs its programs with a deadline and a log each."""
import os
import shutil
import signal
import subprocess
import tarfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Optional


@dataclass
class Result:
    # None if the time ran out.
    status: Optional[int]
    output: str


class Machine:
    def __init__(self, work: Path, logs: Path, device: str) -> None:
        self.weft = work / "weft"
        self.logs = logs
        self.deadline = 0.0
        self.octave_home = work / "octave"

        def unpack(path: Path) -> None:
            with tarfile.open(path) as archive:
                archive.extractall(work)

        with ThreadPoolExecutor() as pool:
            list(pool.map(unpack, Path(__file__).parent.glob("*.tar.xz")))
        self.environment = {"WEFT_CACHE_DIR": str(work / "cache"), **os.environ, "WEFT_DEVICE": device}
        self.environment["LD_LIBRARY_PATH"] = self.search_first(self.weft / "lib")
        # The system's C++ library is preferred, since the driver may need a newer one than the bundle's.
        trial = subprocess.run([self.program("weft"), "--version"], env=self.environment, capture_output=True)
        if trial.returncode != 0:
            self.environment["LD_LIBRARY_PATH"] = self.search_first(self.weft / "lib/fallback")

    def search_first(self, folder: Path) -> str:
        return ":".join(filter(None, [str(folder), self.environment.get("LD_LIBRARY_PATH")]))

    def program(self, name: str) -> str:
        return str(self.weft / "bin" / name)

    def toolkit_program(self, name: str) -> Optional[str]:
        folders = [os.getenv("CUDA_HOME", "") + "/bin", os.getenv("PATH", ""), "/usr/local/cuda/bin"]
        return shutil.which(name, path=":".join(folders))

    def octave(self, code: str) -> list[str]:
        """The command that runs `code` in the bundle's Octave. Empty if it has none."""
        if not self.octave_home.exists():
            return []
        folders = [self.weft / folder for folder in ("package", "matlab", "tests/octave/support")]
        home = self.octave_home / "usr"
        libraries = self.search_first(self.octave_home / "lib")
        return ["env", f"OCTAVE_HOME={home}", f"LD_LIBRARY_PATH={libraries}",
                str(home / "bin/octave-cli"), "--quiet", "--norc", "--no-history",
                *(f"--path={folder}" for folder in folders), "--eval", code]

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    def run(self, log: str, command: list[str], most_seconds: float = float("inf")) -> Result:
        seconds = min(most_seconds, self.deadline - time.monotonic())
        if seconds <= 0:
            return Result(None, "")
        start = time.monotonic()
        with subprocess.Popen(command, env=self.environment, cwd=self.weft, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace",
                              start_new_session=True) as process:
            try:
                output = process.communicate(timeout=seconds)[0]
                result = Result(process.returncode, output)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                result = Result(None, process.communicate()[0])
        with open(self.logs / f"{log}.log", "a") as file:
            file.write(f"$ {' '.join(command)}\n{result.output}"
                       f"status {result.status} after {time.monotonic() - start:.1f} s\n\n")
        return result
