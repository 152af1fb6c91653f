"""Runs real loaders and parsers on generated skills and prints a JSON line for each skill.

The loaders run without a network and with an empty environment, which needs Linux and the
right to `unshare -n`. docs/hosts.md says how to install them.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from mistakes import Sample, generate

# A loader's result for each skill, by sample number.
Results = dict[int, dict[str, Any]]

# Codex stops scanning a skills folder at 2,000 directories, and a sample takes two.
BATCH_SIZE = 500

CODEX_CONFIG = """\
check_for_update_on_startup = false
model_provider = "offline"
[model_providers.offline]
name = "offline"
base_url = "http://127.0.0.1:9/v1"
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

HERE = Path(__file__).resolve().parent


def isolated(home: Path, *command: str | Path) -> list[str]:
    environment = [f"HOME={home}", "PATH=/usr/local/bin:/usr/bin:/bin"]
    return ["unshare", "-n", "env", "-i", *environment, *map(str, command)]


def run_driver(command: list[str]) -> dict[str, Results]:
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return {
        reader: {int(number): result for number, result in results.items()}
        for reader, results in json.loads(output).items()
    }


def ask_codex(install: Path, home: Path, project: Path) -> Results:
    binary = next(install.glob("codex/node_modules/@openai/codex-linux-*/vendor/*/bin/codex"))
    (home / ".codex").mkdir()
    (home / ".codex/config.toml").write_text(CODEX_CONFIG)
    requests = [
        {"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "x", "version": "0"}}},
        {"method": "initialized"},
        {"id": 2, "method": "skills/list", "params": {"cwds": [str(project)], "forceReload": True}},
    ]
    with subprocess.Popen(
        isolated(home, binary, "app-server"),
        cwd=project,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as server:
        assert server.stdin and server.stdout
        server.stdin.write("".join(json.dumps(request) + "\n" for request in requests).encode())
        server.stdin.flush()
        reply = next(reply for reply in map(json.loads, server.stdout) if reply.get("id") == 2)
        server.terminate()
    return {
        int(Path(skill["path"]).parts[-3]): {key: skill[key] for key in ("name", "description")}
        for skill in reply["result"]["data"][0]["skills"]
        if skill["scope"] != "system"
    }


def record(install: Path, samples: list[Sample]) -> list[dict[str, Any]]:
    with tempfile.TemporaryDirectory() as scratch:
        home, project = Path(scratch, "home"), Path(scratch, "project")
        home.mkdir()
        subprocess.run(["git", "init", "--quiet", project], check=True)
        skills = project / ".agents/skills"
        for number, sample in enumerate(samples):
            folder = skills / str(number) / sample.folder
            folder.mkdir(parents=True)
            (folder / "SKILL.md").write_bytes(sample.content)
        python = install / "venv/bin/python"
        loaders = {
            "codex": ask_codex(install, home, project),
            **run_driver(isolated(home, "node", HERE / "ask_node.mjs", install, skills)),
            **run_driver(isolated(home, python, "-X", "utf8", HERE / "ask_python.py", skills)),
        }
    return [
        describe(sample) | {loader: results.get(number) for loader, results in loaders.items()}
        for number, sample in enumerate(samples)
    ]


def describe(sample: Sample) -> dict[str, Any]:
    row: dict[str, Any] = {"mistake": sample.mistake, "folder": sample.folder}
    try:
        row["text"] = sample.content.decode()
    except UnicodeDecodeError:
        row["hex"] = sample.content.hex()
    if sample.meant_description is not None:
        row["meant"] = {"name": sample.meant_name, "description": sample.meant_description}
    return row


def json_line(row: dict[str, Any]) -> str:
    line = json.dumps(row, ensure_ascii=False, separators=(",", ":"))
    # Python reads an escaped surrogate pair as two characters, which UTF-8 cannot hold.
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # Escape invisible characters, so that they can be seen and are not mistaken for line endings.
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("install", type=Path, help="the folder in which the loaders are installed")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=700)
    arguments = parser.parse_args()
    samples = list(generate(arguments.seed, arguments.count))
    for start in range(0, len(samples), BATCH_SIZE):
        for row in record(arguments.install.resolve(), samples[start : start + BATCH_SIZE]):
            print(json_line(row))


if __name__ == "__main__":
    main()
