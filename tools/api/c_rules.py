"""Which types the C API has, and the names that release 1.0 chose where the general rules would choose others.

A new field, enum value, shape or command needs no entry here.
"""
from dataclasses import replace

from model import Api, Enum, Enumerator, Field, Type
from spelling import snake

# What a caller passes in, and results that hold lists or definitions. The types that these refer to come with them.
INPUTS = ["Command", "CharacterInput", "Shot", "SettleOptions", "TableDef", "Table", "TileGrid", "MergedTiles"]
INPUTS += ["CharacterInput3D"]
# What the library only writes. These have no `size` and no `fields`.
RESULTS = ["ShapeRef", "BodyState", "Event", "BodyContact", "Hit", "Neighbor", "Particle", "StepProfile"]
RESULTS += ["Hit3D", "GroundHit"]
# The headers that declare all of these.
CPP_HEADERS = ["character", "commands", "contacts", "events", "profile", "queries3d", "shots", "tables", "tiles"]
CPP_HEADERS += ["character3d"]
# Other results hold these in place, so they can never gain a field.
FIXED_SIZE = ["ShapeRef"]
# Handles of which 0 is a valid one.
NEVER_NULL = ["ParticleId"]

# Records that C gives as changes to other values: every field has a bit, and an optional field can also be cleared.
CHANGES = ["WorldSettings"]
# A file may leave these out, as it leaves out any default. In a program, that would be a slip.
ALSO_REQUIRED = {
    "JointDef": ["type", "b"],
    "ParticleLink": ["a", "b"],
    "Pin": ["particle"],
    "Strike": ["stroke"],
    "ParticleVector": ["particle", "value"],
}

STRUCT_NAMES = {
    "WorldSettings": "settings",
    "BodyContact": "contact",
    "Particle": "particle_state",
    "Hit3D": "hit3",
    "CharacterInput3D": "character_input3",
}
BIT_PREFIXES = {"WorldSettings": "FXS_WORLD_"}
CHOICE_PREFIXES = {
    "BodyType": "FXS_",
    "Response": "FXS_",
    "JointType": "FXS_",
    "Geometry": "FXS_",
    "Geometry3D": "FXS_VOLUME_",
    "Command": "FXS_",
    "Mixing": "FXS_MIX_",
}
FIRST_CASE = {"Command": 1}

# The member that takes a command's field named `value`, by the field's kind.
VALUE_MEMBERS = {"vec2": "vector", "fixed": "scalar", "bool": "enabled"}
CASE_MEMBERS = {
    ("Teleport", "position"): "vector",
    ("SetEnabled", "value"): "enabled",
    ("SetShapeEnabled", "value"): "enabled",
    ("IgnorePair", "b"): "other",
}

# Fields without a member of their own. Each language converts them by hand.
IRREGULAR = {("BodyDef", "shape"), ("WorldSettings", "bounds")}
# The members that stand for them, with their comments.
IRREGULAR_MEMBERS = {
    "WorldSettings": {
        "bounds_min": "The three members `bounds_*` share the bit FXS_WORLD_BOUNDS.",
        "bounds_max": "",
        "bounds_mode": "One of FXS_BOUNDS_NONE... With none, the other two must be zero.",
    }
}
# Members that are plain in C, C# and TypeScript, but that src/capi converts by hand.
CONVERTED_BY_HAND = {("WorldSettings", "preset"), ("WorldSettings", "cell_size"), ("BodyState", "key")}

PRESET = Enum(
    "Preset",
    "The settings to start from.",
    (
        Enumerator("None", "none", "A world's present settings or, for a new world, the engine's defaults."),
        Enumerator("Crowd", "crowd", "Strategy-game units that shove past each other."),
        Enumerator("Flick", "flick", "Pieces that slide on a board, seen from above."),
        Enumerator("Rigid", "rigid", "A side view with gravity."),
        Enumerator("Default", "default", "The engine's defaults."),
    ),
)

# In place of comments that hold only for C++.
MEANINGS = {
    "WorldSettings": "Changes to a preset or, with none, to the engine's defaults or a world's present settings.",
    "SetWorld": "Changes the settings that are given. To be scheduled it needs a preset, and then replaces them all.",
    "SetJoint": "Replaces the whole definition.",
    "SetParticleSystem": "Replaces every setting: those that are left out go back to their defaults.",
    "Mesh": "A surface of triangles. It never changes, and all that use it share its memory.",
    "Heightmap": "A terrain: heights on a square grid. It never changes, and all that use it share its memory.",
    "BodyId": "A generational handle of a body. All zeros is the null handle.",
    "JointId": "A generational handle of a joint. All zeros is the null handle.",
    "ParticleSystemId": "A generational handle of a particle system. All zeros is the null handle.",
    "ParticleId": "A generational handle within one system. Particle n of a system's definition has the handle n.",
}


def struct_name(name: str) -> str:
    return "fxs_" + STRUCT_NAMES.get(name, snake(name))


def handle_name(name: str) -> str:
    return "fxs_" + snake(name).removesuffix("_id")


def bit_prefix(name: str) -> str:
    return BIT_PREFIXES.get(name, struct_name(name).removesuffix("_def").upper() + "_")


def choice_name(type: str, key: str) -> str:
    """The constant for an enum's value or a variant's alternative."""
    prefix = CHOICE_PREFIXES.get(type, f"FXS_{snake(type).removesuffix('_type').removesuffix('_mode')}_")
    return (prefix + key).upper()


def as_seen_from_c(api: Api) -> Api:
    """The description, with the fields and enum values that only C and the languages above it have."""
    records = {name: replace(each, meaning=MEANINGS.get(name, each.meaning)) for name, each in api.records.items()}
    handles = {name: replace(each, meaning=MEANINGS.get(name, each.meaning)) for name, each in api.handles.items()}

    if [field.name for field in records["Bounds"].fields] != ["min", "max", "mode"]:
        raise SystemExit("Bounds has changed, and C, C# and TypeScript convert it by hand: update them and this check")
    modes = api.enums["BoundsMode"]
    enums = api.enums | {
        "BoundsMode": replace(modes, values=(Enumerator("None", "none", "No bounds."), *modes.values)),
        "Preset": PRESET,
    }

    settings = records["WorldSettings"]
    preset = Field("preset", Type("enum", "Preset"), "none", False, PRESET.meaning)
    cell_size = Field("cell_size", Type("fixed"), 0, False, "A hint for speed. 0 is automatic.")
    fields = (cell_size if field.name == "cell_size" else field for field in settings.fields)
    records["WorldSettings"] = replace(settings, fields=(preset, *fields))

    state = records["BodyState"]
    records["BodyState"] = replace(state, fields=(*state.fields, Field("key", Type("uint64"), 0, True)))

    variants = {
        name: replace(each, alternatives=tuple(records[record.name] for record in each.alternatives))
        for name, each in api.variants.items()
    }
    return replace(api, handles=handles, enums=enums, records=records, variants=variants)
