"""Writes the JSON Schema of a scene: scene_frame.json, with a definition for each record that a command can hold."""
import json
from pathlib import Path
from typing import Any

from model import Api, Field, Record, Type, Variant
from output import json_text

Schema = dict[str, Any]

# A scene's `set_` command keeps the keys that it leaves out, so in these records `null` is the way to clear one.
CLEARED_BY_NULL = {"JointDef", "WorldSettings", "ParticleSettings"}
# Where a file takes more than the field's type says.
SPECIAL_FIELDS: dict[tuple[str, str], Schema] = {
    ("BodyDef", "key"): {"type": "integer", "minimum": -(2**63), "maximum": 2**64 - 1},
    ("BodyDef", "shape"): {"$ref": "#/$defs/shape"},
}
NUMBER_LISTS = {"vec2": "vector", "vec3": "vector_3d", "quaternion": "quaternion"}


def ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


class SceneSchema:
    def __init__(self, api: Api) -> None:
        self.api = api
        self.types = api.reached_from("Command")
        self.tags = {record.name: each.tag for each in api.variants.values() for record in each.alternatives}
        inlined = {field.type.name for record in api.records.values() for field in record.fields if field.inlined}
        # These share their object with other keys (the world's is `preset`), so each use refuses unknown keys itself.
        self.open = {*api.variants, *self.tags, *inlined, "WorldSettings"}

    def key_of(self, name: str) -> str:
        plain = name.removesuffix("3D")
        key = self.api.records[name].key if name in self.api.records else plain.lower()
        return key if name == plain else f"{key}_3d"

    def of_type(self, type: Type, limits: Any) -> Schema:
        bounds = {"minimum": limits[0], "maximum": limits[1]} if limits else {}
        match type.kind:
            case "bool":
                return {"type": "boolean"}
            case "string":
                return {"type": "string", "maxLength": 1024}
            case "fixed":
                return {"type": "number", **bounds}
            case "vec2" | "vec3" | "quaternion":
                numbers = ref(NUMBER_LISTS[type.kind])
                return {**numbers, "items": bounds} if bounds else numbers
            case "enum":
                return {"enum": [value.key for value in self.api.enums[type.name].values]}
            case "handle":
                return ref("particle_id" if type.name == "ParticleId" else "reference")
            case "list":
                lengths = {"minItems": limits[0], "maxItems": limits[1]} if limits else {}
                return {"type": "array", "items": self.of_type(type.item, None), **lengths}
            case "record" | "variant":
                return ref(self.key_of(type.name)) | (
                    {"unevaluatedProperties": False} if type.name in self.open else {}
                )
        signed = type.kind.startswith("int")
        count = 2 ** int(type.kind.removeprefix("u").removeprefix("int"))
        least = -count // 2 if signed else 0
        return {"type": "integer", "minimum": least, "maximum": least + count - 1, **bounds}

    def of_field(self, record: Record, field: Field) -> Schema:
        schema = SPECIAL_FIELDS.get((record.name, field.name)) or self.of_type(field.type.plain, field.range)
        if field.type.kind == "setting" and record.name in CLEARED_BY_NULL:
            schema = {"anyOf": [schema, {"type": "null"}]}
        # A command's meanings speak of C++, where some commands replace what a scene only changes.
        described = field.meaning and self.tags.get(record.name) != self.api.variants["Command"].tag
        return {**schema, "description": field.meaning} if described else schema

    def of_record(self, record: Record) -> Schema:
        tag = {self.tags[record.name]: {"const": record.key}} if record.name in self.tags else {}
        keys = {field.name: self.of_field(record, field) for field in record.fields if not field.inlined}
        schema: Schema = {"description": record.meaning, "type": "object", "properties": tag | keys}
        if required := [*tag, *(field.name for field in record.fields if field.required)]:
            schema["required"] = required
        if inlined := [ref(self.key_of(field.type.name)) for field in record.fields if field.inlined]:
            schema["allOf"] = inlined
        if record.name not in self.open:
            schema["unevaluatedProperties" if inlined else "additionalProperties"] = False
        return schema

    def definition(self, whole: Record | Variant) -> Schema:
        if isinstance(whole, Record):
            return self.of_record(whole)
        return {"oneOf": [ref(self.key_of(record.name)) for record in whole.alternatives]}


def emit(api: Api) -> dict[str, str]:
    frame = json.loads(Path(__file__).with_name("scene_frame.json").read_text(encoding="utf-8"))
    schema = SceneSchema(api)
    for whole in schema.types:
        if isinstance(whole, Record) and whole.is_shared:
            continue  # The frame has it, since its forms in a file follow from no field list.
        key = schema.key_of(whole.name)
        if key in frame["$defs"]:
            raise SystemExit(f"{whole.name} has the key '{key}', which the scene schema uses already")
        frame["$defs"][key] = schema.definition(whole)
    comment = {"$schema": frame["$schema"], "$comment": "Written by scripts/generate. Do not edit."}
    return {"schemas/scene.schema.json": json_text(comment | frame) + "\n"}
