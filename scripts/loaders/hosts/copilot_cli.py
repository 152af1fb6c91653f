"""Copilot CLI: `skill list`, and its request to see which of those skills the model gets."""

import html
import json
import re
from pathlib import Path

from sandbox import MOCK_URL, Sandbox, Skills

ROOT = ".github/skills"


def load(sandbox: Sandbox) -> Skills:
    copilot = sandbox.install / "node_modules/@github/copilot-linux-x64/copilot"
    variables = {
        "COPILOT_AUTO_UPDATE": "false",
        "COPILOT_OFFLINE": "true",
        "COPILOT_PROVIDER_BASE_URL": f"{MOCK_URL}/v1",
        "COPILOT_PROVIDER_API_KEY": "dummy",
        "COPILOT_MODEL": "mock",
        "SKILL_CHAR_BUDGET": "10000000",
        # The program unpacks itself here, which is too slow to repeat for each run.
        "XDG_CACHE_HOME": str(sandbox.install / "cache"),
    }
    listed = json.loads(sandbox.run(copilot, "skill", "list", "--json", **variables))
    request, _ = sandbox.run_with_mock(copilot, "-p", "hello", **variables)
    names = re.findall(r"<skill>\s*<name>(.*?)</name>", "\n".join(request))
    offered = set(map(html.unescape, names))
    return [
        (
            Path(skill["path"]).name,
            {
                "name": skill["name"],
                "description": skill["description"] if skill["name"] in offered else None,
            },
        )
        for skill in listed
        if skill["source"] != "builtin"
    ]
