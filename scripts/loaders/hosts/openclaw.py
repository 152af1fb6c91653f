"""OpenClaw: its workspace loader and prompt builder, with the project as the workspace."""

from sandbox import Sandbox, Skills

ROOT = "skills"


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_node("openclaw.mjs"))
