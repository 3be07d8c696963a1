"""Runs programs as on a machine with the mock driver and whichever CUDA a test lays out."""
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

BUILD = Path(os.environ["WEFT_BUILD"])
DRIVER = os.environ["WEFT_MOCK_DRIVER"]
SUBJECT = BUILD / "bin/toolkit-subject"
HINTS = "CUDA_HOME CONDA_PREFIX VIRTUAL_ENV PYTHONPATH PYTHONUSERBASE WEFT_DEVICE WEFT_LOG".split()


def has_plugin(name):
    return (BUILD / f"lib/weft/libweft-{name}.so").exists()


def opened(result):
    """The libraries that the log names."""
    return [Path(file) for file in re.findall(r"(?m)^weft cuda: opened (.*)", result.stderr)]


class Machine(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)

    def start(self, *command, driver=13000, gpus="90", loader="", **variables):
        environment = {name: value for name, value in os.environ.items() if name not in HINTS}
        # The empty folder hides every OpenCL driver.
        (self.root / "empty").mkdir(exist_ok=True)
        environment |= {"MOCK_CUDA_VERSION": driver, "MOCK_CUDA_GPUS": gpus, "HOME": self.root,
                        "OCL_ICD_VENDORS": self.root / "empty",
                        "LD_LIBRARY_PATH": f"{DRIVER}:{loader}".rstrip(":"), **variables}
        result = subprocess.run(command, env={name: str(value) for name, value in environment.items()},
                                capture_output=True, text=True)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result

    def on_cuda(self, *steps, **settings):
        return self.start(SUBJECT, *steps, WEFT_DEVICE="cuda", WEFT_LOG="cuda", **settings)
