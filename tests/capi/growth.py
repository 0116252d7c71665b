"""Grows the description as later releases will, and has a C compiler check the header that comes of it."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

from released_abi import ROOT, output_of, probe_of

sys.path.insert(0, str(ROOT / "tools/api"))
import c_abi  # noqa: E402
import c_header  # noqa: E402
import emit_c_types  # noqa: E402
import model  # noqa: E402
from model import Enumerator, Field, Record, Type  # noqa: E402

KINDS = [Type("fixed"), Type("bool"), Type("uint32"), Type("vec2"), Type("list", of=Type("vec2"))]


def with_record(api, record):
    variants = {
        name: replace(each, alternatives=tuple(record if r.name == record.name else r for r in each.alternatives))
        for name, each in api.variants.items()
    }
    return replace(api, records=api.records | {record.name: record}, variants=variants)


def with_fields(api, name, *fields):
    return with_record(api, replace(api.records[name], fields=api.records[name].fields + fields))


def grown(api, word):
    """Adds 50 body properties, a property of each other kind, and a command, all named after `word`."""
    settings = [Field(f"{word}{n}", Type("setting", of=KINDS[n % len(KINDS)]), None, True) for n in range(50)]
    api = with_fields(api, "BodyDef", *settings)
    for name in ("Box", "Shape", "JointDef", "WorldSettings", "Teleport"):
        api = with_fields(api, name, Field(word + name.lower(), Type("fixed"), 1, True))
    body, angle = Field("body", Type("handle", "BodyId"), None, True), Field("angle", Type("uint32"), 0, True)
    command = Record(word.title(), word, "", (body, angle))
    commands = api.variants["Command"]
    api.variants["Command"] = replace(commands, alternatives=(*commands.alternatives, command))
    return with_record(api, command)


class Growth(unittest.TestCase):
    def write_headers(self, api, release=None):
        folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, folder)
        shutil.copytree(ROOT / "include", folder, dirs_exist_ok=True, ignore=shutil.ignore_patterns("*.hpp"))
        (folder / "fixstep/c/types.h").write_text(emit_c_types.header_text(c_abi.lay_out(api, release)))
        command = [os.environ["CC"], "-std=c99", "-pedantic-errors", "-Werror=padded", "-fsyntax-only", "-x", "c"]
        subprocess.run([*command, folder / "fixstep/fixstep.h"], check=True)
        return folder

    def test_each_release_keeps_the_layout_of_the_one_before(self):
        second_api = grown(model.load(), "spin")
        second = self.write_headers(second_api)
        third = self.write_headers(grown(second_api, "lean"), c_header.read(second / "fixstep/fixstep.h"))
        for older in (ROOT / "tools/api/released/1.0", second):
            probe = probe_of(older)
            self.assertEqual(output_of(probe, third), output_of(probe, older))

    def test_bits_go_on_in_further_words(self):
        api = model.load()
        first = len(c_abi.lay_out(api).inputs["BodyDef"].bits)
        header = c_header.read(self.write_headers(grown(grown(api, "spin"), "lean")) / "fixstep/fixstep.h")
        for number, name in enumerate([f"{word}{n}" for word in ("SPIN", "LEAN") for n in range(50)], first):
            word = f"FIELDS{number // 64 + 1}_" if number >= 64 else ""
            self.assertEqual(header.constants[f"FXS_BODY_{word}{name}"], 1 << number % 64)
        self.assertIn("fields3", header.offsets("fxs_body_def"))

    def test_a_change_to_what_is_released_is_refused(self):
        api = model.load()
        body, types = api.records["BodyDef"], api.enums["BodyType"]
        without_mass = tuple(field for field in body.fields if field.name != "mass")
        whole_mass = (*without_mass, Field("mass", Type("setting", of=Type("uint32")), None, True))
        reordered = replace(types, values=(Enumerator("Ghost", "ghost", ""), *types.values))
        for changed, message in [
            (with_record(api, replace(body, fields=without_mass)), "mass is released, but no field"),
            (with_record(api, replace(body, fields=whole_mass)), "mass is released, so its type"),
            (replace(api, enums=api.enums | {"BodyType": reordered}), "FXS_DYNAMIC would change"),
            (with_fields(api, "ShapeRef", Field("volume", Type("uint32"), 0, True)), "cannot gain volume"),
        ]:
            with self.assertRaisesRegex(SystemExit, message):
                c_abi.lay_out(changed)


if __name__ == "__main__":
    unittest.main()
