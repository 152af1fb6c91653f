"""Seeded installations of Claude Code and Codex, each with a home folder and a project."""

import json
import random
from pathlib import Path
from typing import Any

from hosts import codex

# Stands for the scratch folder, which is known only when the files are created.
TOP = "@TOP@"

WORDS = [
    "pdf",
    "deploy",
    "notes",
    "lint",
    "chart",
    "mail",
    "query",
    "backup",
    "triage",
    "sketch",
    "budget",
    "release",
]
NAMES = [*WORDS, *(f"{first}-{second}" for first in WORDS for second in WORDS[:6])]

# Frontmatter that is added to a skill, or that replaces its description.
FIELDS = ["disable-model-invocation: true", "paths: '*.py'", "user-invocable: false"]
FIELDS += ["when_to_use: When asked", "metadata: text"]
BROKEN = ["description: Use when:", 'description: "Hi" and more', "title: None"]

WRONG_FILES = ["{}/skill.md", "group/{}/SKILL.md", "{}.md", ".{}/SKILL.md", "pdf/{}/SKILL.md"]


class Home:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.files: dict[str, str] = {}
        self.links: dict[str, str] = {}
        self.variables: dict[str, str] = {}
        self.skills: list[str] = []
        # `project` is a git repository, and `home/work` is not.
        self.start = self.random.choice(["project", "project", "project/a/b", "home/work/a"])
        self.max_words = self.random.choice([10, 40, 90])

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def names(self, at_most: int) -> list[str]:
        return self.random.sample(NAMES, self.random.randint(0, at_most))

    def write_json(self, path: str, value: Any) -> None:
        self.files[path] = json.dumps(value)

    def add_file(self, path: str, name: str) -> None:
        words = self.random.choices(WORDS, k=self.random.randint(1, self.max_words))
        # The number tells apart two skills with one name.
        description = f"description: Task {len(self.files)} {' '.join(words)}"
        lines = [f"name: {self.random.choice(NAMES) if self.chance(0.1) else name}"]
        lines.append(self.random.choice(BROKEN) if self.chance(0.06) else description)
        if self.chance(0.2):
            lines.append(self.random.choice(FIELDS))
        self.files[path] = "\n".join(["---", *lines, "---", f"Task body {len(self.files)}", ""])

    def add_skills(self, folder: str, at_most: int) -> None:
        for name in self.names(at_most):
            if self.chance(0.1):
                self.add_file(f"{folder}/{self.random.choice(WRONG_FILES).format(name)}", name)
                continue
            self.add_file(f"{folder}/{name}/SKILL.md", name)
            self.skills.append(f"{folder}/{name}")
            if self.chance(0.07):
                policy = "policy:\n  allow_implicit_invocation: false\n"
                self.files[f"{folder}/{name}/agents/openai.yaml"] = policy
        if self.skills and self.chance(0.2):
            self.links[f"{folder}/linked"] = self.random.choice(self.skills)

    def add_commands(self, folder: str) -> None:
        for name in self.names(3):
            self.add_file(f"{folder}/{self.random.choice(['', '', 'git/'])}{name}.md", name)

    def project_folders(self) -> list[str]:
        """The start folder, its parents, and a folder below it."""
        parents = [str(parent) for parent in Path(self.start).parents if parent.name != "home"]
        return [self.start, *parents, f"{self.start}/sub"]

    def fingerprint(self) -> str:
        return json.dumps([self.files, self.links, self.variables, self.start])

    def create(self, top: Path) -> dict[str, str]:
        """Writes the files below `top`, and returns the environment variables."""
        for path in [*self.files, *self.links, f"{self.start}/any"]:
            (top / path).parent.mkdir(parents=True, exist_ok=True)
        for path, text in self.files.items():
            (top / path).write_text(text.replace(TOP, str(top)))
        for path, target in self.links.items():
            (top / path).symlink_to(top / target)
        return {key: value.replace(TOP, str(top)) for key, value in self.variables.items()}


def claude_code_home(seed: int) -> Home:
    home = Home(seed)
    config = "home/.claude"
    if home.chance(0.3):
        home.add_skills(f"{config}/skills", 3)
        config = "home/config"
        home.variables["CLAUDE_CONFIG_DIR"] = f"{TOP}/{config}"
    home.add_skills(f"{config}/skills", 50)
    home.add_commands(f"{config}/commands")
    if home.chance(0.2):
        home.add_skills(f"{config}/skills/kit/skills", 3)
        home.write_json(f"{config}/skills/kit/.claude-plugin/plugin.json", {"name": "kit"})
    for folder in home.project_folders():
        home.add_skills(f"{folder}/.claude/skills", 12)
        home.add_skills(f"{folder}/.agents/skills", 2)
        home.add_commands(f"{folder}/.claude/commands")
    plugins = [*add_marketplaces(home, config), "kit@skills-dir"]
    add_settings(home, f"{config}/settings.json", plugins, share=0.9)
    for folder in home.project_folders():
        for name in ("settings.json", "settings.local.json"):
            if home.chance(0.5):
                add_settings(home, f"{folder}/.claude/{name}", plugins, share=0.2)
    if home.chance(0.2):
        home.variables["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = str(home.random.randint(7_000, 20_000))
    return home


def add_marketplaces(home: Home, config: str) -> list[str]:
    known: dict[str, Any] = {}
    installed: dict[str, Any] = {}
    ids = []
    for market in ("remote", "folder"):
        is_local = market == "folder"
        location = "home/market" if is_local else f"{config}/plugins/marketplaces/{market}"
        source = {"source": "github", "repo": "example/plugins"}
        if is_local:
            source = {"source": "directory", "path": f"{TOP}/{location}"}
        updated = "2026-01-01T00:00:00.000Z"
        known[market] = {"source": source, "installLocation": f"{TOP}/{location}"}
        known[market]["lastUpdated"] = updated
        entries = []
        for word in home.random.sample(WORDS, home.random.randint(0, 4)):
            name = f"{word}-{market}"
            cache = f"{config}/plugins/cache/{market}/{name}"
            for root in (f"{location}/{name}", f"{cache}/1.0.0", f"{cache}/2.0.0"):
                add_claude_code_plugin(home, root, name)
            if home.chance(0.93):
                entries.append({"name": name, "source": f"./{name}"})
            version = home.random.choice(["1.0.0", "2.0.0"])
            record = {"scope": "user", "version": version}
            record["installPath"] = f"{TOP}/{cache}/{version}"
            if home.chance(0.3):
                record["scope"] = home.random.choice(["project", "local"])
                record["projectPath"] = f"{TOP}/{home.random.choice([home.start, 'other'])}"
            if home.chance(0.85):
                installed[f"{name}@{market}"] = [record]
            ids.append(f"{name}@{market}")
        manifest = {"name": market, "owner": {"name": "Example"}, "plugins": entries}
        home.write_json(f"{location}/.claude-plugin/marketplace.json", manifest)
    home.write_json(f"{config}/plugins/known_marketplaces.json", known)
    records = {"version": 2, "plugins": installed}
    home.write_json(f"{config}/plugins/installed_plugins.json", records)
    return ids


def add_claude_code_plugin(home: Home, root: str, name: str) -> None:
    # A symlink into another plugin would test the generator more than the host.
    skills, links = home.skills, home.links
    home.skills, home.links = [], {}
    home.add_skills(f"{root}/skills", 10)
    home.add_commands(f"{root}/commands")
    manifest: dict[str, Any] = {"name": name}
    if home.chance(0.2):
        home.add_file(f"{root}/more/extra/SKILL.md", "extra")
        manifest["skills"] = [home.random.choice(["./more", "./more/extra", "more"])]
    home.write_json(f"{root}/.claude-plugin/plugin.json", manifest)
    home.skills, home.links = skills, links


def add_settings(home: Home, path: str, plugins: list[str], share: float) -> None:
    states = ["on", "off", "name-only", "user-invocable-only"]
    settings: dict[str, Any] = {
        "enabledPlugins": {id: home.chance(0.8) for id in plugins if home.chance(share)},
        "skillOverrides": {name: home.random.choice(states) for name in home.names(8)},
    }
    choices: dict[str, list[Any]] = {
        "model": ["opus", "claude-sonnet-4-5", "claude-opus-4-6[1m]"],
        "skillListingBudgetFraction": [0.004, 0.005, 0.02, "large"],
        "skillListingMaxDescChars": [120, 300],
        "disableBundledSkills": [True, False],
        "permissions": [{"deny": [f"Skill({name})" for name in home.names(5)]}],
        "env": [{"SLASH_COMMAND_TOOL_CHAR_BUDGET": "12000"}],
    }
    for key, values in choices.items():
        if home.chance(0.15):
            settings[key] = home.random.choice(values)
    home.write_json(path, settings)
    if home.chance(0.04):
        home.files[path] = home.files[path][:-1]


def codex_home(seed: int) -> Home:
    home = Home(seed)
    config = "home/.codex"
    if home.chance(0.3):
        home.add_skills(f"{config}/skills", 3)
        config = "home/config"
        home.variables["CODEX_HOME"] = f"{TOP}/{config}"
    home.add_skills(f"{config}/skills", 10)
    home.add_skills("home/.agents/skills", 50)
    home.add_skills("home/.claude/skills", 2)
    for folder in home.project_folders():
        home.add_skills(f"{folder}/.agents/skills", 12)
        home.add_skills(f"{folder}/.codex/skills", 4)
    if home.chance(0.15):
        home.write_json(f"{home.start}/.claude-plugin/plugin.json", {"name": "own"})

    text = codex.CONFIG
    if home.chance(0.85):
        text = text.replace("\nplugins = false", "")
    if home.chance(0.6):
        text += "omit_skill_descriptions = false\n"
    if home.chance(0.2):
        text = "model_context_window = 128000\n" + text
    if home.chance(0.2):
        text += f"[skills]\nmax_context_tokens = {home.random.randint(300, 3_000)}\n"
    if home.chance(0.15):
        text += "[skills.bundled]\nenabled = false\n"
    if home.chance(0.4):
        text += f'[projects."{TOP}/project"]\ntrust_level = "trusted"\n'
    if home.chance(0.3):
        home.files["project/.codex/config.toml"] = "[features]\nomit_skill_descriptions = false\n"
    text += add_codex_plugins(home, config)
    selectors = [f'name = "{name}"' for name in home.names(6)]
    selectors += [f'path = "{TOP}/{it}/SKILL.md"' for it in home.skills if home.chance(0.08)]
    home.random.shuffle(selectors)
    for selector in selectors:
        text += f"[[skills.config]]\n{selector}\nenabled = {json.dumps(home.chance(0.2))}\n"
    home.files[f"{config}/config.toml"] = text
    return home


def add_codex_plugins(home: Home, config: str) -> str:
    """Returns their part of config.toml."""
    text = ""
    for name in home.random.sample(WORDS, home.random.randint(0, 4)):
        for version in home.random.sample(["1.9.0", "1.10.0", "0.2.0", "local"], 2):
            root = f"{config}/plugins/cache/market/{name}/{version}"
            links, home.links = home.links, {}
            home.add_skills(f"{root}/skills", 5)
            home.add_skills(f"{root}/more", 2)
            home.links = links
            manifest = {"name": name} | ({"skills": "./more"} if home.chance(0.2) else {})
            folder = home.random.choice([".codex-plugin", ".codex-plugin", ".claude-plugin"])
            home.write_json(f"{root}/{folder}/plugin.json", manifest)
        if home.chance(0.85):
            text += f'[plugins."{name}@market"]\nenabled = {json.dumps(home.chance(0.8))}\n'
    return text
