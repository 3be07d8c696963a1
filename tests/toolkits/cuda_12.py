"""Weft against NVIDIA's wheels of the first and the last CUDA 12, as far as that goes without a GPU."""
import os
import re
import subprocess
import sys
import unittest
from pathlib import Path

from machine import BUILD, Machine, has_plugin, opened

SOURCES = Path(__file__).resolve().parents[2] / "src"
PLUGIN_FILES = sorted(file for folder in ("cuda", "cuda_libraries")
                      for file in (SOURCES / "backends" / folder).iterdir() if file.suffix in (".h", ".cpp"))
WHEELS = {
    "12.0": {"cuda-nvrtc": "12.0.76", "cuda-runtime": "12.0.107", "cuda-nvcc": "12.0.76",
             "nvjitlink": "12.0.76", "cublas": "12.0.1.189", "cusolver": "11.4.2.57", "cusparse": "12.0.0.76",
             "cufft": "11.0.0.21"},
    "12.9": {"cuda-nvrtc": "12.9.86", "cuda-runtime": "12.9.79", "cuda-nvcc": "12.9.86",
             "nvjitlink": "12.9.86", "cublas": "12.9.1.4", "cusolver": "11.7.5.82", "cusparse": "12.5.10.65",
             "cufft": "11.4.1.4"},
}


def packages(release):
    folder = BUILD / "cuda-wheels" / release
    if not (folder / "nvidia").exists():
        pins = [f"nvidia-{name}-cu12=={version}" for name, version in WHEELS[release].items()]
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder,
                        *pins], check=True)
    return folder


def compiler(headers):
    """The wheels' headers come before any that the system has."""
    return [os.environ["CXX"], "-std=c++20", *(f"-isystem{folder}" for folder in headers)]


def headers_of(release):
    return sorted(packages(release).glob("nvidia/*/include"))


class Cuda12(Machine):
    def interface(self, headers):
        """The symbol and type of each function that the plug-ins import, and the value of each constant."""
        text = "".join(file.read_text() for file in PLUGIN_FILES)
        functions = sorted(set(re.findall(r"WEFT_IMPORT\(\w+,\s+((?:cu|nvrtc)\w+)\)", text)))
        constant = r"\b(?:CU|CUDA|CUBLAS|CUSOLVER|CUFFT|NVRTC)_(?!VERSION|HOME)\w+"
        constants = sorted(set(re.findall(constant, text)))
        self.assertGreater(min(len(functions), len(constants)), 30)
        source = "".join(f"#include <{name}>\n" for name in
                         "cuda.h nvrtc.h cublas_v2.h cusolverDn.h cufftXt.h iostream typeinfo".split())
        source += "#define QUOTED(x) #x\n#define SYMBOL(x) QUOTED(x)\nint main() {\n"
        source += "".join(f'std::cout << SYMBOL({name}) " " << typeid(decltype({name})).name() << "\\n";\n'
                          for name in functions)
        source += "".join(f'std::cout << "{name} " << (long){name} << "\\n";\n' for name in constants) + "}"
        subprocess.run([*compiler(headers), "-xc++", "-", "-o", self.root / "interface"], input=source,
                       text=True, check=True)
        return self.start(self.root / "interface").stdout.splitlines()

    @unittest.skipUnless(has_plugin("cusolver") and has_plugin("cufft"), "the plug-ins were not built")
    def test_the_headers_agree_with_those_of_this_build(self):
        own = Path(os.environ["WEFT_CUDA_HEADERS"])
        expected = self.interface(own.glob("../../*/include") if "cuda_runtime" in own.parts else [own])
        for release in WHEELS:
            self.assertEqual(self.interface(headers_of(release)), expected, release)

    def test_the_plugins_compile_with_these_headers(self):
        for release in WHEELS:
            subprocess.run([*compiler(headers_of(release)), "-fsyntax-only", '-DWEFT_VERSION=""',
                            '-DWEFT_BUILD_TOOLKIT=""', f"-I{SOURCES}", f"-I{SOURCES}/../include",
                            *(file for file in PLUGIN_FILES if file.suffix == ".cpp")], check=True)

    @unittest.skipUnless(has_plugin("cusolver") and has_plugin("cufft"), "the plug-ins were not built")
    def test_the_libraries_have_every_function(self):
        for release, has_geev in ("12.0", "false"), ("12.9", "true"):
            result = self.on_cuda("lapack", "fft", driver=12020, CUDA_HOME=packages(release) / "nvidia")
            self.assertEqual(result.stdout, f"{has_geev}\ncuda:0\n")
            self.assertEqual([file.parents[3] for file in opened(result)], 4 * [packages(release).resolve()])

    @unittest.skipUnless((BUILD / "bin/cuda-forms-test").exists(), "it needs the kernels of opencl's tests")
    def test_nvrtc_compiles_the_kernels_of_the_suite(self):
        for release in WHEELS:
            result = self.start(BUILD / "bin/cuda-forms-test", CUDA_HOME=packages(release) / "nvidia",
                                WEFT_SOURCE_DIR=BUILD / "kernel-sources", WEFT_LOG="cuda")
            self.assertEqual([file.parents[3] for file in opened(result)], [packages(release).resolve()])


if os.environ.get("WEFT_TEST_FULL") != "1":
    sys.exit(77)
unittest.main()
