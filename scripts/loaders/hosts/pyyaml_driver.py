"""Prints what PyYAML reads from each skill in a folder, called as quick_validate.py calls it."""

import importlib
import json
import re
import sys
from contextlib import suppress
from pathlib import Path

# Installed with the hosts, not with the project.
yaml = importlib.import_module("yaml")


def read(folder: Path) -> dict[str, str] | None:
    # A crash is a refusal.
    with suppress(Exception):
        block = re.match(r"---\n(.*?)\n---", (folder / "SKILL.md").read_text(), re.DOTALL)
        parsed = yaml.safe_load(block[1]) if block else {}
        fields = {key: parsed[key] for key in ("name", "description")}
        if all(isinstance(value, str) for value in fields.values()):
            return fields
    return None


if __name__ == "__main__":
    folders = Path(sys.argv[1]).iterdir()
    json.dump([(folder.name, fields) for folder in folders if (fields := read(folder))], sys.stdout)
