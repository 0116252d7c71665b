"""Walks the description of the API: a scene with any one value just out of its range is refused by name."""
import json
import os
import subprocess
import sys
import tempfile
import unittest
from decimal import Decimal
from pathlib import Path

try:
    import jsonschema
except ImportError:
    jsonschema = None

ROOT = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(ROOT / "tools" / "api"))
import model  # noqa: E402
from output import one_line  # noqa: E402

FIXSTEP = os.environ["FIXSTEP"]
API = model.load()
STEP = Decimal("0.000000001")
LARGEST_FIXED = 2**31 - 1
# Longer lists are slow to write and to check.
LONGEST_LIST = 2000
HANDLES = {"BodyId": "a", "JointId": "j", "ParticleSystemId": "s", "ParticleId": 0}
# What a record needs, beyond its required keys, to be valid.
NEEDS = {
    "BodyDef": {"type": "static"},
    "JointDef": {"type": "prismatic", "a": "a", "b": "b"},
    "ParticleDef": {"body": "a"},
    "Pin": {"body": "a"},
    "ParticleLink": {"a": 0, "b": 1},
    "ParticleSystemDef": {"particles": [{}, {}]},
    "Polygon": {"points": [[0, 0], [1, 0], [0, 1]]},
    "ConvexHull": {"points": [[0, 0, 0]]},
    "Chain": {"points": [[0, 0], [1, 0]]},
}


def valid(type):
    """The shortest valid value of a type."""
    if type.kind == "variant":
        variant = API.variants[type.name]
        return valid_record(variant.alternatives[0], variant.tag)
    if type.kind == "record":
        return valid_record(API.records[type.name])
    return (
        HANDLES.get(type.name)
        if type.kind == "handle"
        else {"vec2": [1, 1], "vec3": [1, 1, 1], "bool": True, "list": []}.get(type.kind, 1)
    )


def valid_record(record, tag=None):
    value = {tag: record.key} if tag else {}
    for field in record.fields:
        if field.inlined:
            value |= valid(field.type)
        elif field.required:
            value[field.name] = valid(field.type.plain)
    return value | NEEDS.get(record.name, {})


def outside(field):
    """The values just past each end of a field's range."""
    type = field.type.plain
    step = STEP if type.kind in ("fixed", "vec2", "vec3", "quaternion") else 1
    for number in (field.range[0] - step, field.range[1] + step):
        if type.kind == "vec2":
            yield from ([number, 0], [0, number])
        elif type.kind == "vec3":
            yield from ([number, 1, 1], [1, 1, number])
        elif type.kind == "quaternion":
            yield from ([number, 0, 0, 0], [0, 0, 0, number])
        elif type.kind == "list":
            if 0 <= number <= LONGEST_LIST:
                yield [valid(type.item)] * number
        elif number <= LARGEST_FIXED:
            yield number


def spoiled(type, seen):
    """Each (key, value) in which that key alone is out of range. A record is visited once."""
    if type.kind == "list":
        yield from ((key, [value]) for key, value in spoiled(type.item, seen))
    elif type.kind == "variant":
        for record in API.variants[type.name].alternatives:
            yield from spoiled_record(record, seen, API.variants[type.name].tag)
    elif type.kind == "record":
        yield from spoiled_record(API.records[type.name], seen)


def spoiled_record(record, seen, tag=None):
    if record.name in seen:
        return
    seen.add(record.name)
    whole = valid_record(record, tag)
    for field in record.fields:
        if field.range:
            yield from ((field.name, whole | {field.name: value}) for value in outside(field))
        for key, value in spoiled(field.type.plain, seen):
            if field.is_inlined_record:
                yield key, whole | value
            else:
                yield key, value if field.inlined else whole | {field.name: value}


def scene_with(command):
    return one_line(
        {
            "format": "fixstep-scene",
            "version": 1,
            "bodies": [{"name": "a"}, {"name": "b"}],
            "joints": [{"name": "j", "a": "a", "b": "b"}],
            "particle_systems": [{"name": "s", "particles": [{}, {}]}],
            "commands": [{"tick": 0, **command}],
            "run": {"ticks": 1},
        }
    )


CASES = [(key, scene_with(command)) for key, command in spoiled(model.Type("variant", "Command"), set())]


class Ranges(unittest.TestCase):
    def test_the_engine_refuses_each_value_by_name(self):
        self.assertGreater(len(CASES), 200)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "scene.json")
            for key, scene in CASES:
                with self.subTest(scene=scene[-300:]):
                    file.write_text(scene)
                    done = subprocess.run([FIXSTEP, "run", file], capture_output=True, text=True, check=False)
                    self.assertEqual(done.returncode, 2)
                    self.assertRegex(done.stderr, rf"\.{key}: " + ("" if key == "points" else "must be from"))

    @unittest.skipUnless(jsonschema or os.environ.get("CI"), "needs the jsonschema package")
    def test_the_schema_refuses_each_value(self):
        schema = json.loads((ROOT / "schemas" / "scene.schema.json").read_text(), parse_float=Decimal)
        validator = jsonschema.Draft202012Validator(schema)
        validator.validate(json.loads(scene_with({"do": "add_body", "body": {"mass": 1}})))
        for _, scene in CASES:
            self.assertFalse(validator.is_valid(json.loads(scene, parse_float=Decimal)), scene[-300:])


if __name__ == "__main__":
    unittest.main()
