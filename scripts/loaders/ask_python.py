"""Prints how skills-ref and PyYAML parse each skill under ROOT/NUMBER/."""

import importlib
import json
import re
import sys
from pathlib import Path
from typing import Any

# Installed with the loaders, not with the project.
skills_ref = importlib.import_module("skills_ref")
parser = importlib.import_module("skills_ref.parser")
validator = importlib.import_module("skills_ref.validator")
ruamel = importlib.import_module("strictyaml.ruamel")
yaml = importlib.import_module("yaml")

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


def with_pyyaml(folder: Path) -> Fields | None:
    """Splits and parses as Anthropic's quick_validate.py does."""
    block = re.match(r"---\n(.*?)\n---", (folder / "SKILL.md").read_text(), re.DOTALL)
    read = yaml.safe_load(block[1]) if block else {}
    fields = {key: read[key] for key in ("name", "description")}
    return fields if all(isinstance(value, str) for value in fields.values()) else None


def main() -> None:
    readers = {"skills-ref": [with_skills_ref, with_other_keys_dropped], "pyyaml": [with_pyyaml]}
    results: dict[str, dict[str, Fields | None]] = {name: {} for name in readers}
    for folder in Path(sys.argv[1]).glob("*/*"):
        for name, attempts in readers.items():
            for attempt in attempts:
                try:
                    read = results[name].get(folder.parent.name) or attempt(folder)
                except Exception:  # noqa: BLE001 (a crash is a refusal)
                    read = None
                results[name][folder.parent.name] = read
    json.dump(results, sys.stdout)


if __name__ == "__main__":
    main()
