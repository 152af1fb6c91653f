"""`npx skills`: what `add PROJECT --list` offers to install."""

from sandbox import Sandbox, Skills

ROOT = "skills"

SEARCHES_DEEPER_IF_EMPTY = True


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_node("npx_skills.mjs"))
