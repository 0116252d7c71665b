"""What the emitters share to make their text."""
import json
import re
from decimal import Decimal
from typing import Any

from model import ROOT

WIDTH = 120


def one_line(value: Any) -> str:
    """JSON in which a Decimal keeps its digits."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)}: {one_line(item)}" for key, item in value.items()) + "}"
    if isinstance(value, (list, tuple)):
        return "[" + ", ".join(map(one_line, value)) + "]"
    return format(value, "f") if isinstance(value, Decimal) else json.dumps(value)


def json_text(value: Any, indent: str = "", start: int = 0) -> str:
    """JSON with each value on one line where it fits. `start` is the column at which the value begins."""
    line = one_line(value)
    if start + len(line) < WIDTH or not isinstance(value, (dict, list)):
        return line
    inner = indent + "  "
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + json_text(item, inner, len(inner)) for item in value) + f"\n{indent}]"
    heads = {f"{inner}{json.dumps(key)}: ": item for key, item in value.items()}
    return (
        "{\n" + ",\n".join(head + json_text(item, inner, len(head)) for head, item in heads.items()) + f"\n{indent}}}"
    )


def fill_sections(path: str, sections: dict[str, str]) -> str:
    """A hand-written file with new text between each line `begin generated: NAME` and the next `end generated`.

    The markers may stand in any kind of comment.
    """
    text = (ROOT / path).read_text(encoding="utf-8")
    for name, content in sections.items():
        pattern = rf"begin generated: {re.escape(name)}(?![\w.]).*\n((?:.*\n)*?).*end generated"
        match = re.search(pattern, text)
        if not match:
            raise SystemExit(f"{path} lacks the markers 'begin generated: {name}' and 'end generated'")
        text = text[: match.start(1)] + content + text[match.end(1) :]
    return text
