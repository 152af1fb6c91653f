"""Make a release archive from a wheel, so that both hold the same binary and notices."""

import argparse
import shutil
import tempfile
import zipfile
from pathlib import Path

# Each notice's path in the repository, and its name in the archive.
NOTICES = {
    "LICENSE-APACHE": "LICENSE-APACHE",
    "LICENSE-MIT": "LICENSE-MIT",
    "THIRD-PARTY-NOTICES.txt": "THIRD-PARTY-NOTICES.txt",
    "src/tokens/vocabulary/LICENSE": "LICENSE-ctok",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("target", help="the Rust target that the wheel was built for")
    parser.add_argument("--out", type=Path, default=Path("dist"))
    arguments = parser.parse_args()

    package, version = arguments.wheel.name.split("-")[:2]
    is_windows = "windows" in arguments.target
    binary = "skillcheck.exe" if is_windows else "skillcheck"
    members = {f"{package}-{version}.data/scripts/{binary}": binary}
    for path, notice in NOTICES.items():
        members[f"{package}-{version}.dist-info/licenses/{path}"] = notice

    name = f"skillcheck-{version}-{arguments.target}"
    with tempfile.TemporaryDirectory() as stage:
        folder = Path(stage, name)
        folder.mkdir()
        with zipfile.ZipFile(arguments.wheel) as wheel:
            for member, file in members.items():
                (folder / file).write_bytes(wheel.read(member))
        (folder / binary).chmod(0o755)
        base = str(arguments.out.resolve() / name)
        print(shutil.make_archive(base, "zip" if is_windows else "gztar", stage, name))


if __name__ == "__main__":
    main()
