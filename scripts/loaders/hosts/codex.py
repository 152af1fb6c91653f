"""Codex: the skill list of its app server."""

import json
import subprocess
from pathlib import Path

from sandbox import MOCK_URL, Sandbox, Skills

ROOT = ".agents/skills"

CONFIG = f"""\
check_for_update_on_startup = false
model_provider = "offline"
[model_providers.offline]
name = "offline"
base_url = "{MOCK_URL}/v1"
[analytics]
enabled = false
[feedback]
enabled = false
[otel]
exporter = "none"
metrics_exporter = "none"
[features]
plugins = false
apps = false
remote_plugin = false
daemon_auto_start = false
daemon_updates = false
in_app_updates = false
skill_mcp_dependency_install = false
"""


def load(sandbox: Sandbox) -> Skills:
    [codex] = sandbox.install.glob("codex/node_modules/@openai/codex-linux-*/vendor/*/bin/codex")
    sandbox.configure(".codex/config.toml", CONFIG)
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "x", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": "skills/list", "params": {"cwds": [str(sandbox.project)]}},
    ]
    with subprocess.Popen(
        sandbox.isolate(codex, "app-server"),
        cwd=sandbox.project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdin and server.stdout
        server.stdin.write("".join(json.dumps(request) + "\n" for request in requests).encode())
        server.stdin.flush()
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        server.terminate()
    return [
        (Path(skill["path"]).parent.name, {key: skill[key] for key in ("name", "description")})
        for skill in reply["result"]["data"][0]["skills"]
        if skill["scope"] != "system"
    ]
