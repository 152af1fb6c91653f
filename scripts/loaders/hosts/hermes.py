"""Hermes Agent: the skill index that it builds for the system prompt."""

from sandbox import Sandbox, Skills

# Hermes searches no project, so the driver makes this folder's parent its home.
ROOT = "hermes-home/skills"


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_python("hermes", "hermes_driver.py", sandbox.project / ROOT))
