"""Writes the manual's tables of keys and commands, between the markers in its pages."""
from collections.abc import Iterable
from typing import Any

from model import Api, Field, Number, Record, Variant
from output import fill_sections, one_line

# A meaning that ends with this, and a few words, says the field's default.
LEFT_OUT = " Left out: "
LARGEST_FIXED = 2**31 - 1
ALL_BITS = 2**32 - 1
# These have a section of their own. Any other record gets a table after that of the first record that holds it.
SECTIONS = {"WorldSettings", "BodyDef", "Shape", "Volume", "JointDef", "ParticleSystemDef", "ParticleSettings"}


def table(head: list[str], rows: Iterable[list[str]]) -> str:
    def line(cells: list[str]) -> str:
        return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells) + "\n"

    return line(head) + "|" + "---|" * len(head) + "\n" + "".join(map(line, rows))


def meaning_of(subject: Record | Field) -> str:
    if not subject.meaning:
        raise SystemExit(f"{subject.name} is in the manual, so it needs a /// comment in its public header")
    return subject.meaning


def number(value: Number) -> str:
    text = format(value, ",f") if not isinstance(value, int) else f"{value:,}"
    digits = text.replace(",", "")
    significant = digits.rstrip("0")
    return f"{significant}e{len(digits) - 1}" if len(digits) > 6 and len(significant) == 1 else text


def range_text(api: Api, field: Field) -> str:
    if field.type.plain.kind == "enum":
        return ", ".join(f"`{value.key}`" for value in api.enums[field.type.plain.name].values)
    if field.range is None:
        return ""
    low, high = field.range
    if high >= LARGEST_FIXED:
        return f"{number(low)} or more"
    return f"±{number(high)}" if low == -high else f"{number(low)} to {number(high)}"


def value_text(value: Any) -> str:
    if value is None or value in ("", []):
        return "none"
    if isinstance(value, bool):
        return one_line(value)
    if isinstance(value, (str, list)):
        return f"`{value if isinstance(value, str) else one_line(value)}`"
    return "all bits" if value == ALL_BITS else number(value)


def key_row(api: Api, field: Field) -> list[str]:
    meaning, _, left_out = meaning_of(field).partition(LEFT_OUT)
    default = field.default if field.default is not None else field.fallback
    shown = "required" if field.required else left_out.rstrip(".") or value_text(default)
    return [f"`{field.name}`", shown, range_text(api, field), meaning]


def key_tables(api: Api, name: str, hidden: Iterable[str] = ()) -> str:
    """A record's keys, and then those of each record that it holds."""
    fields = [field for field in api.records[name].fields if not field.inlined and field.name not in hidden]
    text = table(["Key", "Default", "Range", "Meaning"], (key_row(api, field) for field in fields))
    for field in fields:
        held = field.type.innermost
        if held.kind == "record" and held.name not in SECTIONS:
            subject = f"Each of `{field.name}`" if field.type.plain.kind == "list" else f"`{field.name}`"
            text += f"\n{subject} has these keys. {meaning_of(api.records[held.name])}\n\n{key_tables(api, held.name)}"
    return text


def geometry_tables(api: Api, geometry: Variant) -> str:
    kinds = table(["`type`", "Is"], ([f"`{each.key}`", meaning_of(each)] for each in geometry.alternatives))
    records = [each for each in geometry.alternatives if not each.is_shared]
    rows = ([f"`{each.key}`", *key_row(api, field)] for each in records for field in each.fields)
    return kinds + "\n" + table(["`type`", "Key", "Default", "Range", "Meaning"], rows)


def command_row(api: Api, command: Record) -> list[str]:
    keys = [f"`{field.name}`" if field.required else f"optional `{field.name}`" for field in api.flat_fields(command)]
    return [f"`{command.key}`", ", ".join(keys), meaning_of(command)]


def command_tables(api: Api, commands: list[Record]) -> str:
    """The commands, and then the keys of each record that one of them inlines."""
    text = table(["`do`", "Keys", "Effect"], (command_row(api, each) for each in commands))
    for command in commands:
        for held in (api.records[field.type.name] for field in command.fields if field.is_inlined_record):
            text += f"\n`{command.key}` has these keys. {meaning_of(held)}\n\n{key_tables(api, held.name)}"
    return text


def is_for_particles(command: Record) -> bool:
    return any(field.type.name.startswith("ParticleSystem") for field in command.fields)


def emit(api: Api) -> dict[str, str]:
    commands = api.variants["Command"].alternatives
    pages = {
        "docs/scenes.md": {
            # A scene has its `defaults` at the top.
            "world": key_tables(api, "WorldSettings", hidden=["defaults"]),
            "bodies": key_tables(api, "BodyDef"),
            "shapes": f"{geometry_tables(api, api.variants['Geometry'])}\nAll shapes share these keys.\n\n"
            + key_tables(api, "Shape"),
            "volumes": f"{geometry_tables(api, api.variants['Geometry3D'])}\nAll volumes share these keys.\n\n"
            + key_tables(api, "Volume"),
            "joints": key_tables(api, "JointDef"),
            "commands": command_tables(api, [each for each in commands if not is_for_particles(each)]),
        },
        "docs/particles.md": {
            "system": key_tables(api, "ParticleSystemDef"),
            "settings": key_tables(api, "ParticleSettings"),
            "commands": table(
                ["C++", "`do`", "Keys", "Effect"],
                ([f"`{each.name}`", *command_row(api, each)] for each in commands if is_for_particles(each)),
            ),
        },
        "docs/api.md": {
            "commands": table(["Command", "Effect"], ([f"`{each.name}`", meaning_of(each)] for each in commands)),
        },
    }
    # Markdown needs a blank line between a table and a comment.
    spaced = {page: {name: f"\n{text}\n" for name, text in sections.items()} for page, sections in pages.items()}
    return {page: fill_sections(page, sections) for page, sections in spaced.items()}
