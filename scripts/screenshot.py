"""Write docs/lint.svg, the README's picture, from the real output of `skillcheck lint`."""

import argparse
import io
import subprocess
import sys
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).resolve().parent.parent
ARGUMENTS = ["lint", "skills/report-writer", "--quiet"]
COLUMNS = 100

# rich's own template loads a font from the web.
TEMPLATE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{
    font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace;
    font-size: {char_height}px;
}}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})">
{backgrounds}
<g class="{unique_id}-matrix">{matrix}</g>
</g>
</svg>
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("skillcheck", type=Path, help="the binary to run")
    binary = parser.parse_args().skillcheck.resolve()
    run = subprocess.run(
        [binary, *ARGUMENTS],
        cwd=ROOT / "testdata/demo",
        env={"CLICOLOR_FORCE": "1", "COLUMNS": str(COLUMNS)},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if run.returncode != 1:
        sys.exit(f"expected findings, but skillcheck exited with {run.returncode}: {run.stderr}")

    console = Console(record=True, width=COLUMNS, file=io.StringIO())
    console.print(Text(" ".join(["$ skillcheck", *ARGUMENTS]), style="bold"))
    console.print(Text.from_ansi(run.stdout.rstrip()))
    picture = console.export_svg(title="", theme=MONOKAI, code_format=TEMPLATE, unique_id="lint")
    (ROOT / "docs/lint.svg").write_text(picture, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
