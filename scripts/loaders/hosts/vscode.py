"""VS Code: its discovery code and parser, without the editor."""

from sandbox import Sandbox, Skills

ROOT = ".github/skills"


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_node("vscode.mjs"))
