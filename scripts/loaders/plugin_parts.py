"""Generates small plugins, each with valid parts of which some have one field changed."""

import copy
import json
import random
from collections.abc import Iterator
from typing import Any

Path = tuple[str | int, ...]

REMOVED = object()
VALUES: list[Any] = [REMOVED, None, "text", "", "./a.md", 5, 0, True, [], ["text"], [5], {}]
VALUES += [{"a": "b"}, {"a": 5}, [{"a": "b"}]]

# It shows whether the other hooks of a file still run.
WITNESS = [{"hooks": [{"type": "command", "command": 'touch "$HOME/ran-NAME"'}]}]
HANDLERS: list[dict[str, Any]] = [
    {"type": "command", "command": "true", "args": ["a"], "timeout": 30, "shell": "bash"},
    {"type": "command", "command": "true", "async": False, "asyncRewake": False, "once": False},
    {"type": "prompt", "prompt": "Is it safe?", "model": "haiku", "if": "Bash(git *)"},
    {"type": "agent", "prompt": "Is it safe?", "statusMessage": "Checking"},
    {
        "type": "http",
        "url": "https://example.com/a",
        "headers": {"a": "b"},
        "allowedEnvVars": ["A"],
    },
    {"type": "mcp_tool", "server": "tasks", "tool": "scan", "input": {"a": "b"}},
]
EVENTS = ["PreToolUse", "PermissionRequest", "PostToolUse", "Notification"]
SERVERS: list[dict[str, Any]] = [
    {"type": "stdio", "command": "true", "args": ["a"], "env": {"A": "b"}},
    {"command": "true", "timeout": 5000},
    {"type": "http", "url": "http://127.0.0.1:8099/mcp", "headers": {"a": "b"}},
    {"type": "sse", "url": "http://127.0.0.1:8099/sse", "oauth": {"clientId": "a"}},
]
LANGUAGE_SERVER = {
    "command": "true",
    "args": ["a"],
    "extensionToLanguage": {".go": "go"},
    "transport": "stdio",
    "env": {"A": "b"},
    "startupTimeout": 5000,
    "restartOnCrash": True,
    "maxRestarts": 3,
}
OPTION = {"type": "string", "title": "Team", "description": "The team", "default": "docs"}
FIELDS: list[dict[str, Any]] = [
    {"version": "1.0.0", "description": "Helpers", "license": "MIT", "keywords": ["a"]},
    {"author": {"name": "Docs", "email": "a@example.com"}, "homepage": "https://example.com"},
    {"displayName": "Office", "defaultEnabled": True, "repository": "https://example.com"},
    {"userConfig": {"team": {**OPTION, "required": False, "sensitive": False, "multiple": False}}},
    {"userConfig": {"size": {**OPTION, "type": "number", "default": 2, "min": 1, "max": 3}}},
    {"dependencies": ["base"]},
    {"dependencies": [{"name": "base", "marketplace": "market"}]},
    {"settings": {"agent": "a"}},
    {"commands": ["./a.md"], "agents": ["./a.md"]},
    {"commands": {"a": {"source": "./a.md", "description": "A", "allowedTools": ["Read"]}}},
    {"skills": ["./skills"], "outputStyles": ["./a.md"]},
    {"lspServers": {"go": LANGUAGE_SERVER}},
    *({"mcpServers": {"tasks": server}} for server in SERVERS),
]
ENTRY_FIELDS: list[dict[str, Any]] = [{"category": "work", "tags": ["a"], "strict": True}]


def hooks(event: str, handler: dict[str, Any]) -> dict[str, Any]:
    return {"hooks": {event: [{"matcher": "Write", "hooks": [handler]}], "SessionStart": WITNESS}}


def parts() -> list[tuple[str, dict[str, Any]]]:
    """Each valid part, with the place that it can be in."""
    all_hooks = [hooks(event, handler) for event in EVENTS for handler in HANDLERS]
    return [
        *(("manifest", part) for part in FIELDS + all_hooks),
        *(("entry", part) for part in FIELDS + ENTRY_FIELDS + all_hooks[::5]),
        *(("hooks/hooks.json", {"description": "Hooks", **part}) for part in all_hooks),
        *((".mcp.json", {"mcpServers": {"tasks": server}}) for server in SERVERS),
        (".lsp.json", {"go": LANGUAGE_SERVER}),
    ]


def paths_in(value: Any, above: Path = ()) -> Iterator[Path]:
    if isinstance(value, (dict, list)):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            if key != "SessionStart":
                yield (*above, key)
                yield from paths_in(child, (*above, key))


def changed(part: Any, path: Path, value: Any) -> Any:
    part = holder = copy.deepcopy(part)
    for key in path[:-1]:
        holder = holder[key]
    if value is REMOVED:
        del holder[path[-1]]
    else:
        holder[path[-1]] = value
    return part


def with_mistake(rng: random.Random, part: dict[str, Any]) -> Any:
    path = rng.choice(list(paths_in(part)))
    holder: Any = part
    for key in path[:-1]:
        holder = holder[key]
    kind = rng.random()
    if kind < 0.1 and len(path) > 1 and isinstance(path[-1], str):
        # The key gets another name.
        other = (*path[:-1], rng.choice(["my-key", "enum", path[-1].lower()]))
        return changed(changed(part, path, REMOVED), other, holder[path[-1]])
    if kind < 0.2 and len(path) > 1:
        # The level above it is forgotten.
        return changed(part, path[:-1], holder[path[-1]])
    if kind < 0.25 and "hooks" in part:
        return part["hooks"]
    return changed(part, path, rng.choice(VALUES))


def plugin(name: str, chosen: dict[str, Any]) -> dict[str, Any]:
    """The plugin's entry and files, from the part for each place."""
    files = {path: json.dumps(part) for path, part in chosen.items() if path.endswith(".json")}
    files[".claude-plugin/plugin.json"] = json.dumps({"name": name, **chosen.get("manifest", {})})
    files["skills/report/SKILL.md"] = (
        "---\nname: report\ndescription: Use when asked.\n---\nDo it.\n"
    )
    files["a.md"] = "---\nname: a\ndescription: A\n---\nDo it.\n"
    entry = {"name": name, "source": f"./{name}", **chosen.get("entry", {})}
    row = json.dumps({"entry": entry, "files": files}).replace("ran-NAME", f"ran-{name}")
    return dict(json.loads(row))


def generate(seed: int, count: int) -> Iterator[dict[str, Any]]:
    rng = random.Random(seed)
    for number in range(count):
        chosen = dict(rng.sample(parts(), rng.choice([1, 1, 2])))
        for place, part in chosen.items():
            if rng.random() < 0.85:
                chosen[place] = with_mistake(rng, part)
        yield plugin(f"p{number}", chosen)
