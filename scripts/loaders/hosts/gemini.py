"""Gemini CLI: its skill manager, in a trusted project."""

from sandbox import Sandbox, Skills

ROOT = ".gemini/skills"


def load(sandbox: Sandbox) -> Skills:
    return list(sandbox.run_node("gemini.mjs"))
