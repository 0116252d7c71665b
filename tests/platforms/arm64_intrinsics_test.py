"""Runs the code for MSVC on ARM64 here, with a stand-in for its <intrin.h>. MinGW has only the intrinsics of x64."""
import tempfile
import unittest
from pathlib import Path

from runs import output_of

# The system's headers come first, since they must not take this for MSVC.
AS_MSVC = """
#include <compare>
#include <cstdio>
#include <random>
#define _MSC_VER 1930
#define _M_ARM64 1
"""
INTRINSICS = """
inline std::uint64_t __umulh(std::uint64_t a, std::uint64_t b) { return ((unsigned __int128)a * b >> 64) + ERROR; }
inline std::int64_t __mulh(std::int64_t a, std::int64_t b) { return (__int128)a * b >> 64; }
"""


class Arm64Intrinsics(unittest.TestCase):
    def comparison(self, error):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            (folder / "as_msvc.h").write_text(AS_MSVC)
            (folder / "intrin.h").write_text(INTRINSICS.replace("ERROR", str(error)))
            flags = ["-std=c++20", "-Iinclude", f"-I{folder}", "-include", "as_msvc.h"]
            output_of("g++", *flags, "tests/platforms/intrinsics.cpp", "-o", folder / "compare")
            return output_of(folder / "compare")

    def test_agree_with_int128(self):
        self.assertIn("wrong: 0\n", self.comparison(error=0))

    def test_a_wrong_intrinsic_shows(self):
        self.assertNotIn("wrong: 0\n", self.comparison(error=1))


if __name__ == "__main__":
    unittest.main()
