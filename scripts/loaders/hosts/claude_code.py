"""Claude Code: the skill listing in its request to the model."""

import json
import re

from sandbox import MOCK_URL, Sandbox, Skills

ROOT = ".claude/skills"
PROGRAM = "node_modules/@anthropic-ai/claude-code-linux-x64/claude"

VARIABLES = {
    "ANTHROPIC_BASE_URL": MOCK_URL,
    "ANTHROPIC_API_KEY": "dummy",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "DISABLE_AUTOUPDATER": "1",
    "SLASH_COMMAND_TOOL_CHAR_BUDGET": "10000000",
}

# `- FOLDER: TEXT`, or `- FOLDER (NAME): TEXT`.
ENTRY = re.compile(r"^- (?P<name>(?P<folder>.+?)(?: \(.*?\))?)(?:: (?P<text>.*))?$", re.MULTILINE)


def load(sandbox: Sandbox) -> Skills:
    claude = sandbox.install / PROGRAM
    log = sandbox.home / "debug.log"
    options = ["--output-format", "stream-json", "--verbose", "--debug-file", str(log)]
    request, output = sandbox.run_with_mock(claude, "-p", "hello", *options, **VARIABLES)
    events = map(json.loads, output.strip().split("\n"))
    commands = next(event["slash_commands"] for event in events if event.get("subtype") == "init")

    # Some skills, such as those with `paths`, show only in the number of loaded skills.
    folders = [path.parent.name for path in sandbox.project.glob(f"{ROOT}/*/SKILL.md")]
    loaded = folders if f"Loaded {len(folders)} unique skills" in log.read_text() else commands

    skills = {name: {"name": name, "description": None} for name in loaded}
    for entry in ENTRY.finditer("\n".join(request)):
        skills[entry["folder"]] = {"name": entry["name"], "description": entry["text"]}
    # Bundled skills and other lists in the request look the same.
    paths = [path for path in sandbox.project.rglob("*") if ".git" not in path.parts]
    own = {name for path in paths for name in (path.name, path.stem)}
    return [(folder, fields) for folder, fields in skills.items() if folder in own]
