"""Which NVRTC and which libraries Weft opens, among hollow ones laid out as their installers do."""
import os
import shutil
import subprocess
import unittest

from machine import BUILD, Machine, has_plugin, opened

PACKAGES = "lib/python3.12/site-packages"
# Newer than any real one that this machine may have.
LATEST = {12: "12.19", 13: "13.19"}


class Finding(Machine):
    def nvrtc(self, folder, release):
        folder = self.root / folder
        folder.mkdir(parents=True)
        hollow = BUILD / "tests/toolkits/libweft-hollow-nvrtc.so"
        shutil.copy(hollow, folder / f"libnvrtc-builtins.so.{release}")
        return shutil.copy(hollow, folder / f"libnvrtc.so.{release[:2]}")

    def test_each_kind_of_installation(self):
        layouts = [("CUDA_HOME", "", "lib64"), ("CONDA_PREFIX", "", "lib"), ("loader", "", ""),
                   ("CUDA_HOME", "nvidia", "WHEEL"), ("PYTHONPATH", "", "WHEEL"),
                   ("CONDA_PREFIX", "", f"{PACKAGES}/WHEEL"), ("VIRTUAL_ENV", "", f"{PACKAGES}/WHEEL"),
                   ("PYTHONUSERBASE", "", f"{PACKAGES}/WHEEL"), ("HOME", "", f".local/{PACKAGES}/WHEEL"),
                   ("PATH", "bin", f"{PACKAGES}/WHEEL"), ("PATH", "shims", f"versions/3.12/{PACKAGES}/WHEEL"),
                   ("PATH", "bin", "local/lib/python3.11/dist-packages/WHEEL")]
        for major, wheel in (12, "nvidia/cuda_nvrtc/lib"), (13, "nvidia/cu13/lib"):
            for number, (variable, value, folder) in enumerate(layouts):
                with self.subTest(major=major, variable=variable, folder=folder):
                    top = self.root / f"{major}-{number}"
                    library = self.nvrtc(top / folder.replace("WHEEL", wheel), LATEST[major])
                    if variable == "PATH":
                        (top / value).mkdir()
                        (top / value / "python3").touch(0o755)
                    result = self.on_cuda("device", driver=1000 * major, **{variable: top / value})
                    self.assertEqual((result.stdout, opened(result)), ("cuda:0\n", [library]))

    def test_the_newest_that_suits_the_driver_and_the_gpus(self):
        self.nvrtc("older/nvidia/cuda_nvrtc/lib", "12.18")
        twelve = self.nvrtc("newer/nvidia/cuda_nvrtc/lib", "12.19")
        thirteen = self.nvrtc("newer/nvidia/cu13/lib", "13.19")
        path = f"{self.root}/older:{self.root}/newer"
        for driver, gpus, expected in [(13000, "90", thirteen), (14000, "90", thirteen),
                                       (12020, "90", twelve), (13000, "61", twelve),
                                       (13000, "90 61", twelve), (13000, "52 90", thirteen)]:
            with self.subTest(driver=driver, gpus=gpus):
                self.assertEqual(opened(self.on_cuda("device", driver=driver, gpus=gpus, PYTHONPATH=path)),
                                 [expected])

    def test_cuda_home_wins_if_it_suits(self):
        named = self.nvrtc("home/lib64", "12.2")
        system = self.nvrtc("system", "12.19")
        for gpus, expected in ("90", named), ("120", system):
            result = self.on_cuda("device", driver=12080, gpus=gpus, CUDA_HOME=self.root / "home",
                                  loader=system.parent)
            self.assertEqual(opened(result), [expected])

    def test_the_limit_on_parameters(self):
        def buffers(release, driver, gpus):
            home = self.nvrtc(f"{release}-{driver}-{gpus}/lib64", release).parents[1]
            return int(self.on_cuda("buffers", driver=driver, gpus=gpus, CUDA_HOME=home).stdout)

        small = buffers("12.0", 12040, "90")
        self.assertIn(small, range(490, 4096 // 8))
        self.assertEqual(buffers("12.4", 12000, "90"), small)
        self.assertEqual(buffers("12.4", 12040, "61"), small)
        self.assertEqual(buffers("12.1", 12010, "75") - small, (32764 - 4096) // 8)

    @unittest.skipUnless(has_plugin("cufft"), "the plug-in was not built")
    def test_a_library_gets_its_dependency_from_its_own_installation(self):
        def library(folder, name, source, *flags):
            file = self.root / "nvidia" / folder / "lib" / name
            file.parent.mkdir(parents=True)
            subprocess.run([os.environ["CXX"], "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", file, *flags,
                            "-xc", "-"], input=source, text=True, check=True)
            return file

        self.nvrtc("nvidia/cuda_nvrtc/lib", "12.19")
        linker = library("nvjitlink", "libnvJitLink.so.12", "void link_it(void) {}")
        names = "Create Destroy SetAutoAllocation MakePlanMany64 SetStream SetWorkArea XtExec".split()
        source = "void link_it(void);" + "".join(f"void cufft{name}(void) {{ link_it(); }}" for name in names)
        cufft = library("cufft", "libcufft.so.11", source, "-Wl,--no-as-needed", linker)
        result = self.on_cuda("fft", driver=12040, PYTHONPATH=self.root)
        self.assertEqual((result.stdout, opened(result)[1:]), ("cuda:0\n", [cufft]))

    @unittest.skipUnless(has_plugin("cusolver") and has_plugin("cufft"), "the plug-ins were not built")
    def test_the_real_libraries_have_every_function(self):
        result = self.on_cuda("lapack", "fft")
        self.assertRegex(result.stdout, r"^(true|false)\ncuda:0\n$")
        self.assertEqual([file.name.split(".")[0] for file in opened(result)],
                         ["libnvrtc", "libcublas", "libcusolver", "libcufft"])


unittest.main()
