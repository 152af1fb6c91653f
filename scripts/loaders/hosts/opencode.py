"""OpenCode: `debug skill`. Its list for the model leaves out only skills with no description."""

import json
from pathlib import Path

from sandbox import Sandbox, Skills

ROOT = ".agents/skills"

OFFLINE = {
    f"OPENCODE_DISABLE_{feature}": "1"
    for feature in ("AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD", "SHARE")
}


def load(sandbox: Sandbox) -> Skills:
    opencode = sandbox.install / "node_modules/opencode-linux-x64/bin/opencode"
    return [
        (
            Path(skill["location"]).parent.name,
            {"name": skill["name"], "description": skill.get("description")},
        )
        for skill in json.loads(sandbox.run(opencode, "debug", "skill", "--pure", **OFFLINE))
        if skill["location"] != "<built-in>"
    ]
