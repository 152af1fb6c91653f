"""Runs a host with no network, an empty environment and a scratch home folder."""

import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent

# Each run has a network namespace of its own, so the port is always free.
MOCK_PORT = 8099
MOCK_URL = f"http://127.0.0.1:{MOCK_PORT}"

TIMEOUT_SECONDS = 600

# A host's skills: the name of each skill's folder, and what the host read from its file.
Skills = list[tuple[str, dict[str, Any]]]


@dataclass(frozen=True)
class Sandbox:
    install: Path
    home: Path
    project: Path

    def write(self, path: str, content: bytes) -> None:
        (self.project / path).parent.mkdir(parents=True, exist_ok=True)
        (self.project / path).write_bytes(content)

    def write_text(self, path: str, text: str) -> None:
        self.write(path, text.encode())

    def configure(self, path: str, text: str) -> None:
        (self.home / path).parent.mkdir(parents=True, exist_ok=True)
        (self.home / path).write_text(text)

    def isolate(self, *command: str | Path, **variables: str) -> list[str]:
        environment = {
            "HOME": self.home,
            "TMPDIR": self.home,
            "PATH": f"{self.install}/node/bin:/usr/bin:/bin:/usr/sbin:/sbin",
            "CI": "1",
            "NO_COLOR": "1",
            "DO_NOT_TRACK": "1",
            "DISABLE_TELEMETRY": "1",
            **variables,
        }
        settings = [f"{key}={value}" for key, value in environment.items()]
        return ["unshare", "-n", "env", "-i", *settings, *map(str, command)]

    def run(self, *command: str | Path, **variables: str) -> str:
        # Into a pipe, some hosts exit before they have written everything.
        with tempfile.TemporaryFile() as output:
            process = subprocess.run(
                self.isolate(*command, **variables),
                cwd=self.project,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.PIPE,
                timeout=TIMEOUT_SECONDS,
                check=False,
            )
            if process.returncode:
                raise RuntimeError(f"{command} failed:\n{process.stderr.decode(errors='replace')}")
            output.seek(0)
            return output.read().decode()

    def run_node(self, driver: str, *arguments: str | Path) -> Any:
        node = self.install / "node/bin/node"
        return json.loads(self.run(node, HERE / "hosts" / driver, self.install, *arguments))

    def run_python(self, venv: str, driver: str, *arguments: str | Path) -> Any:
        python = self.install / venv / "bin/python"
        return json.loads(self.run(python, "-I", "-X", "utf8", HERE / "hosts" / driver, *arguments))

    def run_with_mock(self, *command: str | Path, **variables: str) -> tuple[list[str], str]:
        """Returns every string in the host's requests to the model, and the host's output."""
        mock = [sys.executable, "-B", HERE / "mock_api.py", str(MOCK_PORT)]
        reply = json.loads(self.run(*map(str, mock), *command, **variables))
        return list(strings_in(reply["requests"])), reply["output"]


def strings_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (dict, list)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from strings_in(child)


@contextmanager
def new_sandbox(install: Path) -> Iterator[Sandbox]:
    """Makes an empty home folder and an empty git repository."""
    with tempfile.TemporaryDirectory() as scratch:
        sandbox = Sandbox(install, Path(scratch, "home"), Path(scratch, "project"))
        sandbox.home.mkdir()
        sandbox.project.mkdir()
        sandbox.run("git", "init", "--quiet")
        yield sandbox
