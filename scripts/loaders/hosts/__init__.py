"""One module for each host, named after its column.

A module has `ROOT`, a project skills folder that the host reads, and `load`, which runs the host in
a sandbox and returns the skills that it found.
"""

import importlib
from types import ModuleType

# These two read the file that they are given and search for nothing.
PARSERS = ["spec", "pyyaml"]

HOSTS = [
    "claude-code",
    "codex",
    "gemini",
    "opencode",
    "vscode",
    "copilot-cli",
    "npx-skills",
    "openclaw",
    "hermes",
]


def driver(host: str) -> ModuleType:
    return importlib.import_module(f"hosts.{host.replace('-', '_')}")
