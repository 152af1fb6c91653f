"""Make the npm packages from release archives: one with each binary, and the launcher."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

NAME = "skillcheck-cli"
LAUNCHER = Path(__file__).parent / "npm" / "skillcheck.js"
# Each Rust target's `os` and `cpu`, as Node names them.
PLATFORMS = {
    "x86_64-unknown-linux-gnu": ("linux", "x64"),
    "aarch64-unknown-linux-gnu": ("linux", "arm64"),
    "x86_64-apple-darwin": ("darwin", "x64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "x64"),
}


def pack(folder: Path, manifest: dict[str, object], out: Path) -> None:
    shared = {"description": "Lint and package Agent Skills", "license": "MIT OR Apache-2.0"}
    (folder / "package.json").write_text(json.dumps(manifest | shared, indent=2) + "\n")
    subprocess.run(["npm", "pack", "--silent", "--pack-destination", out], cwd=folder, check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archives", type=Path, nargs="+", help="from release_archive.py")
    parser.add_argument("--out", type=Path, default=Path("dist"))
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    out.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory() as stage:
        launcher = Path(stage, "launcher")
        launcher.mkdir()
        binaries: dict[str, str] = {}
        for archive in arguments.archives:
            stem = archive.name.removesuffix(".zip").removesuffix(".tar.gz")
            _, version, target = stem.split("-", 2)
            system, cpu = PLATFORMS[target]
            shutil.unpack_archive(archive, stage)
            name = f"{NAME}-{system}-{cpu}"
            binaries[name] = version
            manifest = {"name": name, "version": version, "os": [system], "cpu": [cpu]}
            libc = {"libc": ["glibc"]} if system == "linux" else {}
            pack(Path(stage, stem), {**manifest, **libc}, out)
            for licence in ("LICENSE-APACHE", "LICENSE-MIT"):
                shutil.copy(Path(stage, stem, licence), launcher)

        shutil.copy(LAUNCHER, launcher)
        command = {"bin": {"skillcheck": LAUNCHER.name}, "optionalDependencies": binaries}
        pack(launcher, {"name": NAME, "version": version, **command}, out)


if __name__ == "__main__":
    main()
