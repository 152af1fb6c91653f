"""Compares `skillcheck doctor` with Claude Code and Codex on generated installations.

Usage: installations.py HOSTS SKILLCHECK ANSWERS [--count N] [--first SEED]

HOSTS is the folder that install.py filled. Each host's answer is kept in the folder ANSWERS,
and the host is asked again only if the installation has changed.
"""

import argparse
import hashlib
import json
import re
import sys
from dataclasses import replace
from pathlib import Path

from generated_homes import Home, claude_code_home, codex_home
from hosts import claude_code
from sandbox import Sandbox, new_sandbox

# A listed skill's name, and its description if the model gets one.
Listing = list[tuple[str, str]]

CLAUDE_CODE_BUNDLED = {
    "claude-api",
    "code-review",
    "dataviz",
    "fewer-permission-prompts",
    "init",
    "keybindings-help",
    "loop",
    "plugin-authoring",
    "run",
    "security-review",
    "simplify",
    "update-config",
    "workflow-authoring",
}
CODEX_BUNDLED = {"imagegen", "openai-docs", "skill-creator", "skill-installer"}
CODEX_ENTRY = re.compile(r"^- (\S+): (.*?) ?\(file: .*\)$", re.MULTILINE)


def ask_claude_code(sandbox: Sandbox, variables: dict[str, str]) -> Listing:
    claude = sandbox.install / claude_code.PROGRAM
    fixed = {key: value for key, value in claude_code.VARIABLES.items() if "BUDGET" not in key}
    strings, _ = sandbox.run_with_mock(claude, "-p", "hello", **fixed, **variables)
    # Agents are listed in the same form, so only the block with a bundled skill counts.
    blocks = [block for text in strings for block in re.split(r"\n\n(?=- )", text)]
    listing = next((block for block in blocks if "\n- plugin-authoring" in "\n" + block), "")
    own = listing[: listing.find("- plugin-authoring")]
    entries = [(it["folder"], it["text"] or "") for it in claude_code.ENTRY.finditer(own)]
    # The generated descriptions of skills that replace a bundled one start with `Task`.
    return [it for it in entries if it[0] not in CLAUDE_CODE_BUNDLED or it[1].startswith("Task")]


def ask_codex(sandbox: Sandbox, variables: dict[str, str]) -> Listing:
    [codex] = sandbox.install.glob("codex/node_modules/@openai/codex-linux-*/vendor/*/bin/codex")
    strings, _ = sandbox.run_with_mock(codex, "exec", "--skip-git-repo-check", "hi", **variables)
    listing = next((text for text in strings if CODEX_ENTRY.search(text)), "")
    return [entry for entry in CODEX_ENTRY.findall(listing) if entry[0] not in CODEX_BUNDLED]


def ask_doctor(sandbox: Sandbox, skillcheck: Path, host: str, variables: dict[str, str]) -> Listing:
    # The exit code is 2 for damaged settings, which some installations have.
    command = ["sh", "-c", '"$@" || [ $? = 2 ]', "sh", str(skillcheck), "doctor", "--target", host]
    system = str(sandbox.home / "no-system")
    output = sandbox.run(*command, "--format", "json", SKILLCHECK_SYSTEM_DIR=system, **variables)
    offered = [skill for skill in json.loads(output)["skills"] if skill["status"] != "not-listed"]
    return [(skill["name"], (skill["description"] or "").strip()) for skill in offered]


def compare(seed: int, arguments: argparse.Namespace) -> tuple[int, list[str]]:
    """Returns the number of skills that the host lists, and the differences."""
    host, generate, ask = [
        ("claude-code", claude_code_home, ask_claude_code),
        ("codex", codex_home, ask_codex),
    ][seed % 2]
    home: Home = generate(seed)
    digest = hashlib.sha256(home.fingerprint().encode()).hexdigest()[:12]
    answer = arguments.answers / f"{seed}-{host}-{digest}.json"
    with new_sandbox(arguments.hosts.resolve()) as sandbox:
        top = sandbox.home.parent
        variables = home.create(top)
        sandbox = replace(sandbox, project=top / home.start)
        # The host may change its home folder, so it goes second.
        ours = ask_doctor(sandbox, arguments.skillcheck.resolve(), host, variables)
        if not answer.exists():
            answer.write_text(json.dumps(ask(sandbox, variables)))
    theirs = [(name, text.strip()) for name, text in json.loads(answer.read_text())]
    differences = [f"only {host}: {it}" for it in theirs if theirs.count(it) > ours.count(it)]
    differences += [f"only doctor: {it}" for it in ours if ours.count(it) > theirs.count(it)]
    return len(theirs), differences


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("hosts", "skillcheck", "answers"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--count", type=int, default=50)
    parser.add_argument("--first", type=int, default=0)
    arguments = parser.parse_args()
    arguments.answers.mkdir(parents=True, exist_ok=True)
    agreed = listed = 0
    for seed in range(arguments.first, arguments.first + arguments.count):
        count, differences = compare(seed, arguments)
        agreed += not differences
        listed += count
        for difference in differences:
            print(f"seed {seed}: {difference[:120]} ({len(difference)})", flush=True)
    print(f"{agreed} of {arguments.count} installations agree; the hosts list {listed} skills.")
    sys.exit(agreed != arguments.count)


if __name__ == "__main__":
    main()
