"""The names that the emitters of TypeScript share, and text that is laid out as Prettier would."""
import json
from typing import Any

from output import WIDTH
from spelling import NOTICE, camel, respell, snake, text_of, wrap

FOLDER = "bindings/js/src/generated"
# The DOM has a Response and an Event of its own.
TYPE_NAMES = {"Response": "BodyResponse", "Event": "AnyEvent", "BodyContact": "Contact", "Particle": "ParticleState"}


class Code(str):
    """An expression, as opposed to a string's value."""


def type_name(name: str) -> str:
    return TYPE_NAMES.get(name, name.removesuffix("Id"))


def list_name(enum: str) -> str:
    """The constant that lists an enum's keys."""
    return camel(snake(enum)) + ("es" if enum.endswith("s") else "s")


def layout_name(c_name: str) -> str:
    return camel(c_name.removeprefix("fxs_"))


def comment(text: str, indent: str = "") -> list[str]:
    text = respell(text, camel).replace("*/", "* /")
    if "\n" not in text and len(line := f"{indent}/** {text} */") <= WIDTH:
        return [line] if text else []
    return [
        f"{indent}/**",
        *(line for part in text.splitlines() for line in wrap(part, indent + " * ")),
        f"{indent} */",
    ]


def literal(head: str, value: Any, tail: str, indent: str = "") -> list[str]:
    """A value between other code: on one line if it fits and holds no object, and else with one item to a line."""
    line = indent + head + _one_line(value) + tail
    items = [*value.values()] if isinstance(value, dict) else value if isinstance(value, list) else []
    if not items or (len(line) <= WIDTH and not any(isinstance(item, dict) for item in items)):
        return [line]
    heads, brackets = ([f"{key}: " for key in value], "{}") if isinstance(value, dict) else ([""] * len(items), "[]")
    inner = [line for each, item in zip(heads, items) for line in literal(each, item, ",", indent + "  ")]
    return [indent + head + brackets[0], *inner, indent + brackets[1] + tail]


def _one_line(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{key}: {_one_line(item)}" for key, item in value.items()) + " }" if value else "{}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_one_line, value)) + "]"
    return value if isinstance(value, Code) else json.dumps(value)


def source_file(lines: list[str]) -> str:
    return text_of([f"// {NOTICE}", *lines])
