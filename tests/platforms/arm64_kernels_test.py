"""Compiles the SIMD kernels for ARM64 in the ways that the matrix's one ARM64 build leaves out.

scripts/matrix sets FIXSTEP_HEADERS, which has the pinned Highway, and FIXSTEP_EMSCRIPTEN, which has a recent Clang.
"""
import os
import re
import tempfile
import unittest
from pathlib import Path

from runs import output_of

KERNELS = [path for path in Path("src").rglob("*.cpp") if "define HWY_TARGET_INCLUDE" in path.read_text()]
GCC = ["aarch64-linux-gnu-g++"]
CLANG = ["clang++", "--target=aarch64-linux-gnu"]
# From version 17, Highway lets Clang choose an ARM instruction set at run time.
RECENT_CLANG = [
    f"{os.environ['FIXSTEP_EMSCRIPTEN']}/bin/clang++",
    "--no-default-config",
    "--gcc-toolchain=/usr",
    CLANG[1],
]
DEBIAN_HIGHWAY = ["-idirafter", "/usr/include"]
PINNED_HIGHWAY = ["-isystem", os.environ["FIXSTEP_HEADERS"]]


class Arm64Kernels(unittest.TestCase):
    def assert_compile_for(self, expected, *command):
        self.assertTrue(KERNELS)
        for kernel in KERNELS:
            with self.subTest(kernel=kernel), tempfile.NamedTemporaryFile() as result:
                output_of(*command, "-std=c++20", "-O1", "-Iinclude", "-Isrc", "-c", kernel, "-o", result.name)
                symbols = output_of("aarch64-linux-gnu-nm", "--demangle", result.name)
                self.assertEqual(set(re.findall(r"fixstep::detail::N_(\w+)::", symbols)), expected)
                self.assertNotIn(" U hwy::", symbols)

    def test_gcc_with_debians_highway(self):
        self.assert_compile_for({"NEON"}, *GCC, *DEBIAN_HIGHWAY)

    def test_clang_with_debians_highway(self):
        self.assert_compile_for({"NEON"}, *CLANG, *DEBIAN_HIGHWAY)

    def test_a_recent_clang_with_the_pinned_highway(self):
        self.assert_compile_for({"NEON", "NEON_WITHOUT_AES"}, *RECENT_CLANG, *PINNED_HIGHWAY)

    def test_a_game_that_turns_on_sve_for_itself(self):
        flags = ["-march=armv9-a+crypto", "-DHWY_DISABLED_TARGETS=0"]
        self.assert_compile_for({"NEON"}, *GCC, *PINNED_HIGHWAY, *flags)


if __name__ == "__main__":
    unittest.main()
