"""Prints what skills-ref reads from each skill in a folder."""

import importlib
import json
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

# Installed with the loaders, not with the project.
skills_ref = importlib.import_module("skills_ref")
parser = importlib.import_module("skills_ref.parser")
validator = importlib.import_module("skills_ref.validator")
ruamel = importlib.import_module("strictyaml.ruamel")

Fields = dict[str, Any]


def with_skills_ref(folder: Path) -> Fields | None:
    """`agentskills validate` calls the same function; an uncaught exception fails it too."""
    if skills_ref.validate(folder):
        return None
    read = skills_ref.read_properties(folder)
    return {"name": read.name, "description": read.description}


def with_other_keys_dropped(folder: Path) -> Fields | None:
    """Runs skills-ref after removing the well-formed fields that are not in the spec."""
    before, block, _ = (folder / "SKILL.md").read_text().split("---", 2)
    fields = ruamel.compose(block).value
    if len({key.value for key, _ in fields}) < len(fields):
        return None
    for key, value in reversed(fields):
        if key.value not in validator.ALLOWED_FIELDS:
            start = block.rfind("\n", 0, key.start_mark.index) + 1
            block = block[:start] + "\n" + block[value.end_mark.index :]
    read, _ = parser.parse_frontmatter(f"{before}---{block}---")
    if validator.validate_metadata(read, folder):
        return None
    return {"name": read["name"], "description": read["description"], "only_extra_keys": True}


def read(folder: Path) -> Fields | None:
    for attempt in (with_skills_ref, with_other_keys_dropped):
        # A crash is a refusal.
        with suppress(Exception):
            if fields := attempt(folder):
                return fields
    return None


if __name__ == "__main__":
    folders = Path(sys.argv[1]).iterdir()
    json.dump([(folder.name, fields) for folder in folders if (fields := read(folder))], sys.stdout)
