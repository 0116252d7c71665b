"""Plants floats in small programs, and requires that no_float.py finds each. scripts/matrix runs this."""
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

import no_float

PLANTED = """
extern "C" double sin(double);
long converts(long x) { return static_cast<long>(static_cast<double>(x) * 0.1); }
void adds(float* x) { x[0] += x[1]; }
void multiplies_lanes(float* __restrict x, const float* y) { for (int i = 0; i < 64; ++i) x[i] *= y[i]; }
void fuses(double* x) { x[0] = x[0] * x[1] + x[2]; }
bool compares(const double* x) { return x[0] < x[1]; }
void uses_x87(long double* x) { x[0] /= x[1]; }
void calls_libm(double* x) { *x = sin(*x); }
void calls_soft_float(__float128* x) { x[0] *= x[1]; }
void converts_int128(__int128* x, double* y) { *y = static_cast<double>(*x); }
[[gnu::noipa]] long render(long x) { return static_cast<long>(static_cast<float>(x) / 3); }
long borrows(long x) { return render(x) + 1; }
"""
CLEAN = """
void shuffles(int* __restrict x, const int* y) { for (int i = 0; i < 64; ++i) x[i] = y[2 * i] < 7 ? y[2 * i] : 7; }
void copies(long (&x)[40], const long (&y)[40]) { __builtin_memcpy(x, y, sizeof x); }
__int128 divides(__int128 x, __int128 y) { return x / y; }
[[gnu::noipa]] long render(long x) { return static_cast<long>(static_cast<float>(x) / 3); }
"""
FLAGS = (["-O0"], ["-O3"], ["-O3", "-march=skylake-avx512"])


def blamed(source: str, flags: list[str]) -> set[str]:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "planted.o")
        subprocess.run(["g++", *flags, "-fPIC", "-c", "-xc++", "-", "-o", file], input=source, text=True, check=True)
        return {fault.partition("(")[0] for fault in no_float.faults(file, re.compile(r"^render\("))[0]}


class NoFloatTest(unittest.TestCase):
    def test_finds_every_planted_float(self) -> None:
        planted = set(re.findall(r"^\w+ (\w+)\(", PLANTED, re.MULTILINE))
        self.assertEqual(len(planted), 10)
        for flags in FLAGS:
            with self.subTest(flags):
                self.assertEqual(blamed(PLANTED, flags), planted)

    def test_passes_integer_code_and_what_is_exempt(self) -> None:
        for flags in FLAGS:
            with self.subTest(flags):
                self.assertEqual(blamed(CLEAN, flags), set())


if __name__ == "__main__":
    unittest.main()
