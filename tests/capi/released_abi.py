"""Today's C header must keep every struct member, constant and function of each release's. The compiler judges."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NEVER_GROW = ["fxs_vec2", "fxs_transform", "fxs_ray", "fxs_shape_ref", "fxs_quaternion"]
NEVER_GROW += ["fxs_vec3", "fxs_transform3", "fxs_ray3"]


def probe_of(release: Path) -> str:
    """A program that prints the release's offsets and constants, and compiles only where its types are the same."""
    text = "".join(file.read_text(encoding="utf-8") for file in sorted(release.rglob("*.h")))
    text = re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)
    numbers = re.findall(r"\b(FXS_\w+) =", text) + re.findall(r"#define (FXS_(?!API_VERSION)\w+) ", text)
    numbers += [f"sizeof({name})" for name in NEVER_GROW if f"struct {name} " in text]
    checks = [f"{{ {type}* p = ({name}*)0; }}" for type, name in re.findall(r"typedef (\w+) (\w+);", text)]
    for struct, body in re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.DOTALL):
        body = re.sub(r"FXS_POINTER\((.+), (\w+)\)", r"\1 \2", body)
        for type, member, length in re.findall(r"\s*(.+) (\w+)(\[\d+\])?;", body):
            numbers.append(f"offsetof({struct}, {member})")
            checks.append(f"{{ {struct} s; {type} (*p){length} = &s.{member}; }}")
    for result, name, parameters in re.findall(r"^([\w *]+) (fxs_\w+)(\([^)]*\));", text, re.MULTILINE):
        checks.append(f"{{ {result} (*p){parameters}; (void)sizeof(p == {name}); }}")
    prints = [f'printf("%s %lld\\n", "{each}", (long long)({each}));' for each in numbers]
    includes = [f"#include <fixstep/{header.name}>" for header in sorted(release.glob("fixstep/*.h"))]
    return "\n".join([*includes, "#include <stdio.h>", "int main(void) {", *checks, *prints, "}\n"])


def output_of(source: str, include: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        program = Path(folder, "probe")
        command = [os.environ["CC"], "-std=c99", "-pedantic-errors", "-I", include, "-o", program, "-x", "c", "-"]
        subprocess.run(command, input=source, encoding="utf-8", check=True)
        return subprocess.check_output([program], encoding="utf-8").splitlines()


class ReleasedAbi(unittest.TestCase):
    def test_members_constants_and_functions_stay(self) -> None:
        releases = list((ROOT / "tools/api/released").iterdir())
        self.assertTrue(releases)
        for release in releases:
            with self.subTest(release.name):
                probe = probe_of(release)
                expected = output_of(probe, release)
                self.assertIn("offsetof(fxs_body_def, one_way) 206", expected)
                self.assertIn(f"FXS_BODY_SCOPE {1 << 30}", expected)
                self.assertEqual(output_of(probe, ROOT / "include"), expected)


if __name__ == "__main__":
    unittest.main()
