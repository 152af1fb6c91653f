"""Write THIRD-PARTY-NOTICES.txt: the licence texts of the crates that a release links in."""

import argparse
import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import TypedDict

ROOT = Path(__file__).resolve().parent.parent
NOTICES = ROOT / "THIRD-PARTY-NOTICES.txt"
KANJI_LICENCE = ROOT / "src/commands/split/kanji/LICENSE"
TARGETS = [
    "aarch64-apple-darwin",
    "aarch64-unknown-linux-gnu",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-unknown-linux-gnu",
]
HEADER = """\
The skillcheck binary contains the Rust crates and data below. Where a crate offers a choice that
includes the MIT licence, that one is given. scripts/notices.py writes this file.
"""


class Package(TypedDict):
    name: str
    version: str
    license: str
    authors: list[str]
    manifest_path: str


def cargo(*arguments: str) -> str:
    return subprocess.check_output(["cargo", *arguments, "--locked"], cwd=ROOT, encoding="utf-8")


def linked_packages() -> list[Package]:
    targets = [f"--target={target}" for target in TARGETS]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *targets)
    linked = set(re.findall(r"^(\S+) v(\S+)", tree, re.MULTILINE))
    packages: list[Package] = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [
        package
        for package in packages
        if (package["name"], package["version"]) in linked and package["name"] != "skillcheck"
    ]


def licence_texts(package: Package) -> list[str]:
    folder = Path(package["manifest_path"]).parent
    is_notice = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE).match
    files = sorted(file for file in folder.iterdir() if file.is_file() and is_notice(file.name))
    mit = [file for file in files if "MIT" in file.name.upper()]
    if mit and " AND " not in package["license"]:
        files = mit + [file for file in files if file.name.upper().startswith("NOTICE")]
    if not files:
        authors = ", ".join(re.sub(" *<.*>", "", author) for author in package["authors"])
        return [f"No licence file is published. Licence: {package['license']}. {authors}".strip()]
    return [file.read_text(encoding="utf-8").strip("\n") for file in files]


def render() -> str:
    # Many crates have the same text, with other line breaks.
    texts: dict[str, str] = {}
    users: dict[str, set[str]] = defaultdict(set)
    for package in sorted(linked_packages(), key=lambda it: (it["name"], it["version"])):
        for text in licence_texts(package):
            words = " ".join(text.split())
            texts.setdefault(words, text)
            users[words].add(package["name"])
    rule = "=" * 80
    sections = [
        f"\n{rule}\n{', '.join(sorted(users[words]))}\n{rule}\n\n{text}\n"
        for words, text in texts.items()
    ]
    kanji = KANJI_LICENCE.read_text(encoding="utf-8")
    return HEADER + "".join(sections) + f"\n{rule}\nReadings of kanji\n{rule}\n\n{kanji}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if the file is out of date")
    is_check: bool = parser.parse_args().check
    content = render().encode()
    if not is_check:
        NOTICES.write_bytes(content)
    elif NOTICES.read_bytes() != content:
        sys.exit(f"{NOTICES.name} is out of date; run scripts/notices.py")


if __name__ == "__main__":
    main()
