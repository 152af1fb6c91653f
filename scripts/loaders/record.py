"""Runs real hosts on generated skills and prints what differs from the committed recording.

Installs each host in FOLDER if it is missing. The hosts run with no network and an empty
environment, which needs Linux on x86-64, `ip` and the right to `unshare -n`.
Exits with 1 if the recording is out of date.
"""

import argparse
import json
import sys
from pathlib import Path

import frontmatter
import layouts
import mistakes
import rows
from hosts import HOSTS
from install import PACKAGES, RECORDINGS, VERSIONS, install, recorded_versions

OUTCOMES = RECORDINGS / "outcomes.jsonl"
LAYOUTS = RECORDINGS / "layouts.jsonl"

# The samples in the committed recording.
SEED = 1
COUNT = 1000


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to install, outside the repository")
    parser.add_argument(
        "hosts",
        nargs="*",
        metavar="HOST[@VERSION]",
        help=f"{', '.join(PACKAGES)} or all (the default); VERSION is a number or `latest`, "
        "and defaults to the recorded one",
    )
    saving = parser.add_mutually_exclusive_group()
    saving.add_argument("--write", action="store_true", help="update the committed recording")
    saving.add_argument("--output", type=Path, help="write only frontmatter rows, to this file")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--count", type=int, default=COUNT)
    arguments = parser.parse_args()

    recorded = recorded_versions()
    arguments.versions = {}
    for request in arguments.hosts or ["all"]:
        name, _, version = request.partition("@")
        if name not in (*PACKAGES, "all"):
            parser.error(f"unknown host: {name}")
        for host in PACKAGES if name == "all" else [name]:
            arguments.versions[host] = version or recorded[host]
    other_samples = (arguments.seed, arguments.count) != (SEED, COUNT)
    if other_samples and not arguments.output:
        parser.error("--seed and --count need --output")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    folder = arguments.folder.resolve()
    samples = list(mistakes.generate(arguments.seed, arguments.count))
    projects = layouts.generate()
    outcomes = rows.with_recorded_columns(
        arguments.output or OUTCOMES, list(map(frontmatter.describe, samples))
    )
    discoveries = rows.with_recorded_columns(LAYOUTS, list(map(layouts.describe, projects)))

    versions = recorded_versions()
    changes = 0
    for host, wanted in arguments.versions.items():
        version = install(folder, host, wanted)
        print(f"== {host} {version} (recorded: {versions[host]})", flush=True)
        versions[host] = version
        column = frontmatter.record(folder, host, samples)
        changes += rows.update_column("frontmatter", outcomes, host, column)
        if host in HOSTS and not arguments.output:
            column = layouts.record(folder, host, projects)
            changes += rows.update_column("layouts", discoveries, host, column)

    if arguments.output:
        rows.write(arguments.output, outcomes)
    elif arguments.write:
        rows.write(OUTCOMES, outcomes)
        rows.write(LAYOUTS, discoveries)
        VERSIONS.write_text(json.dumps(versions, indent=2) + "\n")
    elif changes:
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
