"""Records what the real Claude Code does with generated plugins and load-time commands.

Needs what record.py needs. Writes plugins.jsonl and commands.jsonl, which the tests replay.
"""

import argparse
import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import load_commands
import plugin_parts
import rows
from hosts.claude_code import PROGRAM, VARIABLES
from install import RECORDINGS, install, recorded_versions
from rows import Row
from sandbox import Sandbox, new_sandbox

BATCH = 50
STREAM = ["--output-format", "stream-json", "--verbose"]


def succeeds(sandbox: Sandbox, *arguments: str | Path) -> bool:
    command = sandbox.isolate(sandbox.install / PROGRAM, "plugin", *arguments)
    return not subprocess.run(command, capture_output=True, check=False).returncode


def add_marketplace(sandbox: Sandbox, plugins: list[Row]) -> None:
    for plugin in plugins:
        for path, text in plugin["files"].items():
            sandbox.configure(f"market/{plugin['entry']['name']}/{path}", text)
    entries = [plugin["entry"] for plugin in plugins]
    marketplace = {"name": "market", "owner": {"name": "Docs"}, "plugins": entries}
    sandbox.configure("market/.claude-plugin/marketplace.json", json.dumps(marketplace))
    sandbox.run(sandbox.install / PROGRAM, "plugin", "marketplace", "add", sandbox.home / "market")


def observe(sandbox: Sandbox, plugins: list[Row]) -> list[Row]:
    """For each plugin, whether its skill is listed, its other hooks run and its server starts."""
    claude = sandbox.install / PROGRAM
    _, output = sandbox.run_with_mock(claude, "-p", "hello", *STREAM, **VARIABLES)
    events = map(json.loads, output.strip().split("\n"))
    start = next(event for event in events if event.get("subtype") == "init")
    servers = {server["name"].split(":")[1] for server in start["mcp_servers"]}

    def outcome(name: str) -> Row:
        return {
            "skills": f"{name}:report" in start["skills"],
            "hooks": (sandbox.home / f"ran-{name}").exists(),
            "server": name in servers,
        }

    return [plugin | outcome(plugin["entry"]["name"]) for plugin in plugins]


def record_plugins(folder: Path, plugins: list[Row]) -> list[Row]:
    with new_sandbox(folder) as sandbox:
        add_marketplace(sandbox, [plugin_parts.plugin("base", {}), *plugins])
        succeeds(sandbox, "install", "base@market")
        installed = [
            plugin | {"installs": succeeds(sandbox, "install", f"{plugin['entry']['name']}@market")}
            for plugin in plugins
        ]
        return observe(sandbox, installed)


def record_commands(folder: Path, commands: list[Row]) -> list[Row]:
    """Starts each skill in turn. One that aborts sends no request with its body."""
    with new_sandbox(folder) as sandbox:
        load_commands.prepare(sandbox)
        sandbox.configure("kit/.claude-plugin/plugin.json", '{"name": "kit"}')
        turns = []
        for number, row in enumerate(commands):
            in_plugin = row["place"] == "plugin"
            write = sandbox.configure if in_plugin else sandbox.write_text
            top = "kit" if in_plugin else ".claude"
            for path, text in load_commands.files(row, f"Body {number}.").items():
                write(f"{top}/skills/s{number}/{path}", text)
            message = {"role": "user", "content": f"/{'kit:' if in_plugin else ''}s{number}"}
            turns.append(json.dumps({"type": "user", "message": message}))
        for script in sandbox.home.parent.rglob("run.sh"):
            script.chmod(0o755)
        turns.append('{"type": "user", "message": {"role": "user", "content": "hello"}}')
        sandbox.configure("turns", "\n".join(turns) + "\n")
        claude: list[Any] = [sandbox.install / PROGRAM, "-p", "--input-format", "stream-json"]
        claude += ["--plugin-dir", sandbox.home / "kit", *STREAM]
        path = f"{sandbox.home}/bin:/usr/bin:/bin:/usr/sbin:/sbin"
        feed = ["sh", "-c", 'exec "$@" < "$HOME/turns"', "sh"]
        strings, _ = sandbox.run_with_mock(*feed, *claude, PATH=path, **VARIABLES)
        sent = "\n".join(set(strings))
        return [row | {"loads": f"Body {n}." in sent} for n, row in enumerate(commands)]


def in_batches(record: Any, folder: Path, inputs: list[Row]) -> list[Row]:
    batches = [inputs[start : start + BATCH] for start in range(0, len(inputs), BATCH)]
    with ThreadPoolExecutor(2) as pool:
        return [row for batch in pool.map(lambda it: record(folder, it), batches) for row in batch]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to install, outside the repository")
    parser.add_argument("--output", type=Path, default=RECORDINGS, help="the folder to write to")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=500)
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    install(folder, "claude-code", recorded_versions()["claude-code"])
    for name, generate, record in [
        ("plugins", plugin_parts.generate, record_plugins),
        ("commands", load_commands.generate, record_commands),
    ]:
        inputs = list(generate(arguments.seed, arguments.count))
        rows.write(arguments.output / f"{name}.jsonl", in_batches(record, folder, inputs))


if __name__ == "__main__":
    main()
