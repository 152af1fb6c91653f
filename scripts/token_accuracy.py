"""Compare skillcheck's Claude counts with ctok's on a folder of skills.

Needs Python 3.12 or later and `pip install ctok==1.3.0`. Exits with 1 unless, for each tokenizer,
at least 99% of the skill bodies and Markdown resources are within 1% of ctok.
"""

import argparse
import importlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

# Our name, then ctok's version and the tokens that it adds to a message.
GENERATIONS = [("claude-4.7", "4.7", 11), ("claude-3", "3.0", 7)]
FRONTMATTER = re.compile(r"\A\ufeff?---[ \t]*\r?\n.*?^---[ \t]*\r?$", re.DOTALL | re.MULTILINE)
TOLERANCE = 0.01
REQUIRED_SHARE = 0.99


@dataclass(frozen=True)
class Comparison:
    path: Path
    ours: int
    theirs: int

    @property
    def error(self) -> float:
        return abs(self.ours - self.theirs) / max(self.theirs, 1)


def read(path: Path) -> str:
    # Not read_text, which would turn CRLF into LF.
    return path.read_bytes().decode(errors="replace")


def counted_texts(binary: Path, folder: Path, tokenizer: str) -> Iterator[tuple[Path, str, int]]:
    """Each body and Markdown resource, with skillcheck's count of it."""
    command = [str(binary.resolve()), "tokens", str(folder), "--tokenizer", tokenizer]
    result = subprocess.run([*command, "--format", "json"], stdout=subprocess.PIPE, check=False)
    if not result.stdout:
        sys.exit(f"{binary} printed nothing and exited with {result.returncode}")
    for skill in json.loads(result.stdout)["skills"]:
        path = Path(skill["path"])
        path = path / "SKILL.md" if path.is_dir() else path
        yield path, FRONTMATTER.sub("", read(path)).strip(), skill["body"]
        for resource in skill["resources"]:
            path = Path(resource["path"])
            if path.suffix.lower() == ".md" and resource.get("tokens") is not None:
                yield path, read(path), resource["tokens"]


def report(tokenizer: str, rows: list[Comparison]) -> bool:
    """Print the agreement, and say whether it is good enough."""
    if not rows:
        sys.exit("found no skills to compare")
    exact = sum(row.ours == row.theirs for row in rows) / len(rows)
    close = sum(row.error <= TOLERANCE for row in rows) / len(rows)
    print(f"{tokenizer}: {len(rows)} texts, {exact:.2%} exact, {close:.2%} within {TOLERANCE:.0%}")
    for row in sorted(rows, key=lambda row: -row.error)[:5]:
        if row.error:
            print(f"  {row.error:.2%} off ({row.ours}, ctok {row.theirs}): {str(row.path)!r}")
    return close >= REQUIRED_SHARE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="a skillcheck executable")
    parser.add_argument("folder", type=Path, help="a folder of skills")
    arguments = parser.parse_args()
    try:
        ctok = importlib.import_module("ctok")
    except ImportError:
        sys.exit("ctok is missing: pip install ctok==1.3.0")

    passed = True
    for name, version, frame in GENERATIONS:
        rows = [
            Comparison(path, ours, ctok.token_count(text, version) - frame if text else 0)
            for path, text, ours in counted_texts(arguments.binary, arguments.folder, name)
        ]
        passed &= report(name, rows)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
