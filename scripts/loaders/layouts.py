"""Asks a host in which locations of a project it finds a skill.

In a path, `{root}` stands for the `ROOT` of the host's module. All paths, and the targets of
symlinks too, start at the top of the project.
"""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hosts import driver
from sandbox import Sandbox, new_sandbox

SKILLS_FOLDERS = [
    ".agents/skills", ".agent/skills", ".claude/skills", ".codex/skills", ".copilot/skills",
    ".cursor/skills", ".gemini/skills", ".github/skills", ".hermes/skills", ".openclaw/skills",
    ".opencode/skill", ".opencode/skills", "skills", "skill", "docs/skills", "packages/app/{root}",
    # The folders of other agents, which `npx skills` reads.
    ".cline/skills", ".codebuddy/skills", ".commandcode/skills", ".continue/skills",
    ".factory/skills", ".goose/skills", ".grok/skills", ".iflow/skills", ".junie/skills",
    ".kilo/skills", ".kilocode/skills", ".kimchi/skills", ".kiro/skills", ".minimax/skills",
    ".mux/skills", ".neovate/skills", ".openhands/skills", ".pi/skills", ".posit/assistant/skills",
    ".qoder/skills", ".roo/skills", ".trae/skills", ".windsurf/skills", ".zcode/skills",
    ".zencoder/skills",
]  # fmt: skip

NEIGHBOR = "{root}/neighbor/SKILL.md"


@dataclass
class Layout:
    label: str
    skill: str
    files: list[str] = field(default_factory=list)
    links: dict[str, str] = field(default_factory=dict)
    gitignore: str = ""
    # Whether the layout can change how a host treats the others.
    needs_own_project: bool = False


def variants(n: str) -> Iterator[Layout]:
    """Yields each layout once. `n` ends the name of each skill, to keep names unique."""
    for number, folder in enumerate(SKILLS_FOLDERS):
        yield Layout(f"in {folder}", f"{folder}/place{number}{n}/SKILL.md")
    yield Layout("top-level folder", f"top{n}/SKILL.md")
    yield Layout("top of the project", "SKILL.md", needs_own_project=True)

    yield Layout("plain", f"{{root}}/plain{n}/SKILL.md")
    for depth in range(1, 9):
        categories = "/".join("abcdefgh"[:depth])
        yield Layout(f"category depth {depth}", f"{{root}}/{categories}/deep{depth}{n}/SKILL.md")
    for category in (".hidden", ".system", "synced", "node_modules", "dist", "build", "scripts"):
        name = category.strip(".").replace("_", "-")
        yield Layout(f"category {category}", f"{{root}}/{category}/in-{name}{n}/SKILL.md")
    yield Layout("dot folder", f"{{root}}/.dot{n}/SKILL.md")
    for name in ("synced", "node_modules", "dist"):
        yield Layout(f"folder named {name}", f"{{root}}/{name}/SKILL.md", needs_own_project=True)

    outer = ["{root}/outer/SKILL.md"]
    yield Layout("inside a skill", f"{{root}}/outer/inner{n}/SKILL.md", outer)
    yield Layout("in references of a skill", f"{{root}}/outer/references/ref{n}/SKILL.md", outer)
    yield Layout("directly in the skills folder", "{root}/SKILL.md", needs_own_project=True)
    yield Layout(
        "below a SKILL.md in the skills folder",
        f"{{root}}/below{n}/SKILL.md",
        ["{root}/SKILL.md"],
        needs_own_project=True,
    )

    yield Layout("skill.md", f"{{root}}/lower{n}/skill.md")
    yield Layout("SKILL.MD", f"{{root}}/upper{n}/SKILL.MD")
    yield Layout("loose file", f"{{root}}/loose{n}.md")
    yield Layout("git-ignored", f"{{root}}/ignored{n}/SKILL.md", gitignore=f"ignored{n}/")

    folder, file = f"linked-folder{n}", f"linked-file{n}/SKILL.md"
    links = {f"{{root}}/{folder}": f"store/{folder}"}
    yield Layout("linked folder", f"store/{folder}/SKILL.md", links=links)
    yield Layout("linked SKILL.md", f"store/{file}", links={f"{{root}}/{file}": f"store/{file}"})
    yield Layout(
        "linked skills folder",
        f"store/linked-root{n}/SKILL.md",
        links={"{root}": "store"},
        needs_own_project=True,
    )


def generate() -> list[Layout]:
    """Each layout alone and beside a plain skill: a host may search on if it finds nothing."""
    beside = list(variants("-b"))
    for layout in beside:
        layout.label += ", beside another skill"
        layout.files = [*layout.files, NEIGHBOR]
    return [*variants("-a"), *beside]


def describe(layout: Layout) -> dict[str, Any]:
    row = {"layout": layout.label, "skill": layout.skill, "files": layout.files}
    ignore = {"gitignore": layout.gitignore} if layout.gitignore else {}
    return {**row, "links": layout.links, **ignore}


def write_skill(sandbox: Sandbox, path: str, description: str) -> None:
    file = sandbox.project / path
    name = file.parent.name if file.stem.upper() == "SKILL" else file.stem
    text = f"---\nname: {name.lstrip('.')}\ndescription: {description}\n---\nDo it.\n"
    sandbox.write(path, text.encode())


def build(sandbox: Sandbox, root: str, layout: Layout, description: str) -> None:
    for link, target in layout.links.items():
        path = sandbox.project / link.format(root=root)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(os.path.relpath(sandbox.project / target, path.parent))
    write_skill(sandbox, layout.skill.format(root=root), description)
    for file in layout.files:
        write_skill(sandbox, file.format(root=root), "Another skill.")
    if layout.gitignore:
        with (sandbox.project / ".gitignore").open("a") as gitignore:
            print(layout.gitignore, file=gitignore)


def record(install: Path, host: str, layouts: list[Layout]) -> list[bool]:
    """Returns the host's column: whether it found the skill of each layout."""
    module = driver(host)
    searches_on = getattr(module, "SEARCHES_DEEPER_IF_EMPTY", False)
    descriptions = [f"Tests layout {number}." for number in range(len(layouts))]
    shared: list[int] = []
    projects = [shared]
    for number, layout in enumerate(layouts):
        if layout.needs_own_project or (searches_on and NEIGHBOR not in layout.files):
            projects.append([number])
        else:
            shared.append(number)

    found: set[str] = set()
    for project in projects:
        with new_sandbox(install) as sandbox:
            for number in project:
                build(sandbox, module.ROOT, layouts[number], descriptions[number])
            found.update(fields["description"] for _, fields in module.load(sandbox))
    return [description in found for description in descriptions]
