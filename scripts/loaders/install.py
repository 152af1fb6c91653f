"""Installs the recorded version of each host in a folder. Needs micromamba, to install Node.js."""

import argparse
import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

RECORDINGS = Path(__file__).resolve().parents[2] / "testdata/loaders"
VERSIONS = RECORDINGS / "versions.json"


@dataclass(frozen=True)
class Npm:
    name: str
    prefix: str = "."
    # Optional dependencies are large, and only Codex keeps its program in one.
    optional: str = "omit"

    def installed_version(self, folder: Path) -> str | None:
        manifest = folder / self.prefix / "node_modules" / self.name / "package.json"
        return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None

    def install(self, folder: Path, version: str) -> None:
        node = folder / "node"
        if not node.exists():
            channel = ["--channel", "conda-forge"]
            run(
                "micromamba", "create", "--quiet", "--yes", "--prefix", node, *channel, "nodejs>=24"
            )
        (folder / self.prefix).mkdir(exist_ok=True)
        run(
            *("env", f"PATH={node}/bin:{os.environ['PATH']}", "npm", "install"),
            *("--prefix", folder / self.prefix, f"--{self.optional}=optional", "--save-exact"),
            *("--ignore-scripts", "--no-audit", "--no-fund", f"{self.name}@{version}"),
        )


@dataclass(frozen=True)
class Pip:
    name: str
    venv: str

    def installed_version(self, folder: Path) -> str | None:
        pattern = f"{self.venv}/lib/*/site-packages/{self.name.replace('-', '_')}-*.dist-info"

        return next((path.stem.split("-")[1] for path in folder.glob(pattern)), None)

    def install(self, folder: Path, version: str) -> None:
        if not (folder / self.venv).exists():
            run(sys.executable, "-m", "venv", folder / self.venv)
        wanted = self.name if version == "latest" else f"{self.name}=={version}"
        run(folder / self.venv / "bin/pip", "install", "--quiet", "--upgrade", wanted)


PACKAGES: dict[str, Npm | Pip] = {
    "spec": Pip("skills-ref", "py"),
    "pyyaml": Pip("pyyaml", "py"),
    "claude-code": Npm("@anthropic-ai/claude-code-linux-x64"),
    "codex": Npm("@openai/codex", "codex", optional="include"),
    "gemini": Npm("@google/gemini-cli-core"),
    "opencode": Npm("opencode-linux-x64"),
    "vscode": Npm("@codingame/monaco-vscode-api"),
    "copilot-cli": Npm("@github/copilot-linux-x64"),
    "npx-skills": Npm("skills"),
    "openclaw": Npm("openclaw", "openclaw"),
    "hermes": Pip("hermes-agent", "hermes"),
}


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True)


def recorded_versions() -> dict[str, str]:
    return dict(json.loads(VERSIONS.read_bytes()))


def install(folder: Path, host: str, version: str) -> str:
    """Installs a version, or `latest`, unless it is there already. Returns its number."""
    package = PACKAGES[host]
    if package.installed_version(folder) != version:
        folder.mkdir(parents=True, exist_ok=True)
        package.install(folder, version)
    return package.installed_version(folder) or version


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder outside the repository")
    folder = parser.parse_args().folder.resolve()
    for host, version in recorded_versions().items():
        print(host, install(folder, host, version), flush=True)


if __name__ == "__main__":
    main()
