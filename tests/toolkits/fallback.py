"""What each language says when an NVIDIA GPU, or one of its libraries, cannot be used."""
import ctypes.util
import os
import re
import shutil
import unittest

from machine import BUILD, SUBJECT, Machine, has_plugin

OLD = 11080
WARNING = r"cuda is unavailable: the NVIDIA driver is too old: it supports CUDA 11\.8.* Running on cpu \("
EMULATOR = os.environ["WEFT_EMULATE_CUDA"]
STAND_INS = BUILD / "tests/emulator/toolkit/lib64"
# Octave and R cannot load such a build without help.
SANITIZED = re.search(rb"lib[at]san", SUBJECT.read_bytes())
HAS_OCTAVE = (BUILD / "octave").exists() and not SANITIZED


class Fallback(Machine):
    def assert_one_line(self, text, pattern):
        self.assertEqual(len(text.splitlines()), 1, text)
        self.assertRegex(text, pattern)

    def test_cpp_says_once_why_and_what_runs_instead(self):
        result = self.start(SUBJECT, "threads", "sum", "sum", driver=OLD)
        self.assertEqual(result.stdout, "joined\n10 on cpu\n10 on cpu\n")
        self.assert_one_line(result.stderr, "^weft: warning: device " + WARNING)
        self.assert_one_line(self.start(SUBJECT, "sum", gpus="52").stderr, r"\(sm_52\) is too old")

    def test_a_child_that_inherits_a_started_driver(self):
        result = self.start(SUBJECT, "find-cuda", "fork", "sum")
        self.assertEqual(result.stdout, "cuda:0\nchild\n10 on cpu\n")
        self.assert_one_line(result.stderr, "before this process forked. Running on cpu")

    def test_c(self):
        self.assert_one_line(self.start(BUILD / "bin/toolkit-c-subject", driver=OLD).stderr, WARNING)

    def test_a_build_without_the_cuda_plugin(self):
        (self.root / "weft").mkdir()
        shutil.copy(BUILD / "lib/libweft.so.0", self.root)
        (self.root / "weft/libweft-cpu.so").symlink_to(BUILD / "lib/weft/libweft-cpu.so")
        self.assert_one_line(self.start(SUBJECT, "sum", loader=self.root).stderr, "was not built.* on cpu")
        self.assertEqual(self.start(SUBJECT, "sum", loader=self.root, gpus="none").stderr, "")

    def test_silence_when_nothing_is_amiss_or_a_device_is_named(self):
        cases = [(["device"], {}), (["sum"], {"gpus": "none"}), (["sum"], {"gpus": "none", "driver": OLD}),
                 (["sum"], {"driver": OLD, "WEFT_DEVICE": "cpu"}),
                 (["list", "on-cpu", "sum"], {"driver": OLD})]
        if not ctypes.util.find_library("cuda"):
            cases.append((["sum"], {"LD_LIBRARY_PATH": ""}))
        for steps, settings in cases:
            with self.subTest(steps=steps, **settings):
                result = self.start(SUBJECT, *steps, **settings)
                self.assertRegex(result.stdout, "(cuda:0|10 on cpu)\n$")
                self.assertEqual(result.stderr, "")

    def octave(self, code, *prefix, driver=OLD):
        return self.start(*prefix, "octave-cli", "--quiet", "--norc", "--no-history", "--path",
                          BUILD / "octave", "--eval", "warning('off', 'backtrace');" + code, driver=driver)

    @unittest.skipUnless(HAS_OCTAVE, "it needs Octave's package")
    def test_octave(self):
        work = "for k = 1:2, x = gather(sum(gpuArray(1:4))); end, [~, id] = lastwarn; printf('%d %s', x, id)"
        result = self.octave(work)
        self.assertEqual(result.stdout, "10 weft:gpu-unusable")
        self.assert_one_line(result.stderr, "^warning: device " + WARNING)
        self.assertEqual(self.octave("gpuDevice('cpu');" + work).stderr, "")
        strict = "warning('error', 'weft:gpu-unusable'); try, gpuArray(1); catch e, disp(e.identifier), end, "
        self.assertEqual(self.octave(strict + work).stdout, "weft:gpu-unusable\n10 ")

    def r(self, code):
        return self.start("Rscript", "--vanilla", "-e", "library(weft, warn.conflicts = FALSE);" + code,
                          driver=OLD, R_LIBS=f"{BUILD}/R:{os.environ.get('R_LIBS', '')}")

    @unittest.skipUnless((BUILD / "R/weft").exists() and not SANITIZED, "it needs R's package")
    def test_r(self):
        work = "for (k in 1:2) x <- as.vector(sum(weft_array(1:4))); cat(x)"
        show = "function(w) { message(conditionMessage(w)); invokeRestart('muffleWarning') }"
        result = self.r(f"withCallingHandlers({{ {work} }}, warning = {show})")
        self.assertEqual(result.stdout, "10")
        self.assert_one_line(result.stderr, "^weft: device " + WARNING)
        self.assertEqual(self.r(f"with_device('cpu', {{ {work} }})").stderr, "")
        leave = "tryCatch(weft_array(1:4), warning = function(w) cat('left '));"
        self.assertEqual(self.r(leave + work).stdout, "left 10")

    @unittest.skipUnless(has_plugin("cub"), "the plug-in was not built")
    def test_cub_gives_way_on_a_driver_that_cannot_run_it(self):
        # Without the auditor the real plug-in loads, and its CUDA runtime refuses the mock as an old driver.
        result = self.start(EMULATOR, "env", "LD_AUDIT=", SUBJECT, "sort", "sort")
        self.assertEqual(result.stdout, "true\ntrue\n")
        self.assert_one_line(result.stderr, "sorts on cuda:0 use Weft's own.* CUB, but it cannot run here")

    def with_old_cusolver(self):
        """A command's prefix, under which the emulator's cuSOLVER has no cusolverDnXgeev."""
        folder = shutil.copytree(STAND_INS, self.root / "lib64", symlinks=True)
        for file in folder.glob("libcusolver.so.*"):
            file.write_bytes(file.read_bytes().replace(b"cusolverDnXgeev", b"cusolverDnXnone"))
        return EMULATOR, "env", f"CUDA_HOME={self.root}"

    @unittest.skipUnless(any(STAND_INS.glob("libcusolver.so.*")), "the plug-in was not built")
    def test_a_general_eig_goes_to_the_host_if_cusolver_lacks_it(self):
        answers = 2 * "2.000000 true on cuda:0\n"
        usual = self.start(EMULATOR, SUBJECT, "eig", "eig")
        self.assertEqual((usual.stdout, usual.stderr), (answers, ""))
        prefix = self.with_old_cusolver()
        result = self.start(*prefix, SUBJECT, "eig", "eig")
        self.assertEqual(result.stdout, answers)
        self.assert_one_line(result.stderr, "general eig runs on the host, because this cuSOLVER lacks")
        if HAS_OCTAVE:
            work = "disp(gather(imag(eig(gpuArray([1 -2; 2 1]))(1))));"
            strict = f"warning('error', 'weft:host-fallback'); try, {work} catch e, disp(e.identifier), end"
            result = self.octave(work + work + strict, *prefix, driver=13000)
            self.assertRegex(result.stdout, r"^(2(\.0+)?\n){2}weft:host-fallback\n$")
            self.assert_one_line(result.stderr, "^warning: a general eig runs on the host")


unittest.main()
