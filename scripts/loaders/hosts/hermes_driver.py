"""Prints the skills in Hermes Agent's system prompt, given the skills folder of its home."""

import importlib
import json
import os
import sys
from pathlib import Path


def main() -> None:
    root = Path(sys.argv[1])
    root.mkdir(parents=True, exist_ok=True)
    os.environ["HERMES_HOME"] = str(root.parent)
    prompt = importlib.import_module("agent.prompt_builder").build_skills_system_prompt()

    # The builder saves the entries of the prompt with their folders, which the prompt lacks.
    snapshot = json.loads((root.parent / ".skills_prompt_snapshot.json").read_text())
    skills = []
    for entry in snapshot["skills"]:
        name, description = entry["frontmatter_name"], entry["description"]
        line = f"- {name}: {description}\n" if description else f"- {name}\n"
        fields = {"name": name, "description": description if line in prompt else None}
        skills.append((entry["skill_name"], fields))
    json.dump(skills, sys.stdout)


if __name__ == "__main__":
    main()
