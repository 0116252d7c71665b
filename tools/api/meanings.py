"""Takes the meaning of each type and member from its `///` comment in the public headers."""
import re
from typing import Any

from model import ROOT

TYPE = re.compile(r"(?:struct|class|enum class|using) (\w+)\b")
# The name in `Fixed mass = 1;`, `Vec2 axis{1, 0};` or `Impulse,`, at the first level of indentation.
MEMBER = re.compile(r"  (?:\S.*?[ >])??(\w+)(?:\{.*\}| = .*)?[;,]$")


def read_comments() -> dict[str, str]:
    """The comments by "Type" and "Type.member". A comment stands above its subject, or after it as `///<`."""
    comments: dict[str, str] = {}
    for header in sorted((ROOT / "include/fixstep").glob("*.hpp")):
        owner = ""
        above: list[str] = []
        for line in header.read_text(encoding="utf-8").splitlines():
            code, _, after = line.partition("///<")
            if code.lstrip().startswith("///"):
                above.append(code.lstrip()[3:].strip())
                continue
            text = " ".join([*above, after.strip()]).strip()
            above = []
            if match := TYPE.match(code):
                owner = match[1]
                comments[owner] = text or comments.get(owner, "")  # A forward declaration has none.
            elif code.startswith("}"):
                owner = ""
            elif owner and (match := MEMBER.match(code.rstrip())):
                comments.setdefault(f"{owner}.{match[1]}", text)
    return comments


def add_meanings(description: dict[str, list[dict[str, Any]]]) -> None:
    comments = read_comments()
    for types in description.values():
        for each in types:
            members = {key: each.pop(key) for key in ("fields", "values", "alternatives") if key in each}
            each["meaning"] = comments.get(each["name"], "")
            each.update(members)
            for member in members.get("fields", []) + members.get("values", []):
                member["meaning"] = comments.get(f"{each['name']}.{member['name']}", "")
