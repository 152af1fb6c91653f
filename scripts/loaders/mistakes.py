"""Generates SKILL.md files with the mistakes that people make in frontmatter, up to four in a file."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

import phrases


@dataclass
class Draft:
    """A SKILL.md in parts, with the name and description that its author meant."""

    # Part of each name where the mistake allows, because hosts keep one skill for each name.
    number: int
    folder: str
    halves: tuple[str, str]
    meant_name: str
    meant_description: str
    name_lines: str
    description_lines: str
    body: str
    extra_lines: list[str] = field(default_factory=list)
    indent: str = ""
    opening: str = "---\n"
    closing: str = "---\n"
    newline: str = "\n"
    encoding: str = "utf-8"
    strays: int = 0
    is_wording_known: bool = True

    def fill(self, template: str) -> str:
        return template.format(a=self.halves[0], b=self.halves[1])

    def describe(self, typed: str, meant: str) -> None:
        gap = " " if typed and typed[0] not in "\n\t" else ""
        self.description_lines = f"description:{gap}{typed}"
        self.meant_description = meant

    def content(self, rng: random.Random) -> bytes:
        entries = [entry for entry in (self.name_lines, self.description_lines) if entry]
        if rng.random() < 0.15:
            entries.reverse()
        for extra in self.extra_lines:
            entries.insert(rng.choice([0, 1, 2, 2, 2, 2]), extra)
        lines = [line for entry in entries for line in entry.split("\n")]
        block = "".join(f"{self.indent}{line}\n" for line in lines)
        for _ in range(self.strays):
            at = rng.randrange(len(block) + 1)
            block = (
                block[:at]
                + rng.choice(phrases.RANDOM_INSERTIONS)
                + block[at + rng.choice([0, 0, 1]) :]
            )
        text = self.opening + block + self.closing + self.body
        return text.replace("\n", self.newline).encode(self.encoding, errors="replace")


@dataclass(frozen=True)
class Sample:
    mistake: str
    folder: str
    content: bytes
    meant_name: str
    # None after a random edit or a lossy encoding, which may have changed the text.
    meant_description: str | None


# A mistake changes one part of a draft and returns its label.
Mistake = Callable[[Draft, random.Random], str]


def pick_label(rng: random.Random, sizes: dict[str, int]) -> str:
    """Picks a family of mistakes, larger families more often."""
    return rng.choices(list(sizes), weights=[size + 3 for size in sizes.values()])[0]


def mistake_in_plain_description(draft: Draft, rng: random.Random) -> str:
    label = pick_label(rng, {k: len(v) for k, v in phrases.TYPED_AS_MEANT.items()})
    typed = draft.fill(rng.choice(phrases.TYPED_AS_MEANT[label]))
    draft.describe(typed, typed)
    return label


def mistake_in_description_syntax(draft: Draft, rng: random.Random) -> str:
    label = pick_label(rng, {k: len(v) for k, v in phrases.TYPED_WITH_SYNTAX.items()})
    typed, meant = rng.choice(phrases.TYPED_WITH_SYNTAX[label])
    draft.describe(draft.fill(typed), draft.fill(meant))
    return label


def mistake_in_description_key(draft: Draft, rng: random.Random) -> str:
    text = draft.meant_description
    if rng.random() < 0.15:
        length = rng.choice([1023, 1024, 1025, 1100])
        text = ("Sorts notes, use daily. " * 50)[: length - 1] + rng.choice(".é🚀")
        draft.describe(rng.choice([text, f">\n  {text}"]), text)
        return "long-description"
    label, key = rng.choice(
        [
            ("no-space", "description:"),
            ("no-space", "description："),
            ("no-space", "description:\u00a0"),
            ("key-spelling", "Description: "),
            ("key-spelling", "descripton: "),
            ("key-spelling", '"description": '),
            ("key-spelling", "description : "),
            ("indented-key", "  description: "),
            ("indented-key", "\tdescription: "),
            ("duplicate-key", "description: Old text\ndescription: "),
            ("no-description", ""),
        ]
    )
    draft.description_lines = key and key + text
    return label


def mistake_in_name(draft: Draft, rng: random.Random) -> str:
    base, n = draft.folder, draft.number
    words = ["café", "cafe\u0301", "会议", "отчёт", "हिंदी", "ｐｄｆ", "go-🚀"]
    day = date(2025, 1, 1) + timedelta(days=n)
    label, names = rng.choice(
        [
            ("long-name", [base.ljust(64, "x"), base.ljust(65, "x"), str(n).rjust(64, "é")]),
            ("name-case", [base.upper(), base.title(), base.replace("-", " ").title()]),
            ("unicode-name", [f"{word}{n}" for word in words]),
            ("name-punctuation", [f"-{base}", f"{base}-", f"a--{base}", f"a_{base}", f"a.b{n}"]),
            ("name-not-text", [f"{n}", f"{n}.0", "true", "yes", "null", f"{day}", f"00{n:o}"]),
            ("other-name", [f"other{n}", f"team:{base}", f"team/{base}", f"A: {base}", f"[a{n}]"]),
        ]
    )
    name = rng.choice(names)
    draft.meant_name = name
    draft.name_lines = f"name: {name}"
    if label != "other-name" and rng.random() < 0.8:
        draft.folder = name
    return label


def mistake_in_name_key(draft: Draft, rng: random.Random) -> str:
    label, template = rng.choice(
        [
            ("no-name", ""),
            ("empty-name", "name:"),
            ("empty-name", 'name: ""'),
            ("quoted-name", 'name: "{}"'),
            ("quoted-name", "name: '{}'"),
            ("name-comment", "name: {} # keep"),
            ("name-padding", "name:   {}  "),
            ("name-block", "name: >\n  {}"),
            ("no-space", "name:{}"),
            ("tab", "name:\t{}"),
            ("key-spelling", "Name: {}"),
            ("key-spelling", "'name': {}"),
            ("name-below", "name:\n  {}"),
            ("anchor-or-tag", "name: &n {}"),
            ("anchor-or-tag", "name: !!str {}"),
            ("unclosed-quote", 'name: "{}'),
            ("duplicate-key", "name: {0}\nname: {0}"),
        ]
    )
    draft.name_lines = template.format(draft.folder)
    if label in ("no-name", "empty-name"):
        draft.meant_name = ""
    return label


def mistake_in_other_key(draft: Draft, rng: random.Random) -> str:
    label = pick_label(rng, {k: len(v) for k, v in phrases.EXTRA_LINES.items()})
    draft.extra_lines.append(rng.choice(phrases.EXTRA_LINES[label]))
    return label


def mistake_in_delimiters(draft: Draft, rng: random.Random) -> str:
    label = pick_label(rng, {k: len(v) for k, v in phrases.DELIMITERS.items()})
    draft.opening, draft.closing = rng.choice(phrases.DELIMITERS[label])
    return label


def mistake_in_block(draft: Draft, rng: random.Random) -> str:
    label = rng.choice(["indented-block", "indented-block", "empty-block", "flow-block", "no-body"])
    if label == "indented-block":
        draft.indent = rng.choice([" ", "  ", "    ", "\t"])
    elif label == "empty-block":
        draft.name_lines = rng.choice(["", "# later", " "])
        draft.description_lines = ""
    elif label == "flow-block":
        draft.name_lines = f'{{"name": "{draft.meant_name}", "description": "{draft.halves[0]}"}}'
        draft.description_lines = ""
        draft.meant_description = draft.halves[0]
    else:
        draft.body = ""
        draft.closing = rng.choice(["---", "---\n"])
    return label


def mistake_in_encoding(draft: Draft, rng: random.Random) -> str:
    label = rng.choice(["bom", "bom", "crlf", "crlf", "crlf", "lone-cr", "utf-16", "latin-1"])
    draft.newline = {"crlf": "\r\n", "lone-cr": "\r"}.get(label, "\n")
    draft.encoding = {"bom": "utf-8-sig", "utf-16": "utf-16", "latin-1": "latin-1"}.get(
        label, "utf-8"
    )
    if label == "latin-1":
        draft.body += "Voilà.\n"
        draft.is_wording_known = False
    return label


def random_edit(draft: Draft, rng: random.Random) -> str:
    draft.strays = rng.choice([1, 1, 2])
    draft.is_wording_known = False
    return "stray-edit"


# A file gets at most one mistake in each part. The parts are applied in this order.
PARTS: list[tuple[int, Sequence[Mistake]]] = [
    (
        46,
        [mistake_in_plain_description] * 6
        + [mistake_in_description_syntax] * 3
        + [mistake_in_description_key],
    ),
    (11, [mistake_in_name, mistake_in_name, mistake_in_name_key]),
    (26, [mistake_in_other_key]),
    (10, [mistake_in_other_key]),
    (10, [random_edit]),
    (12, [mistake_in_delimiters] * 3 + [mistake_in_block]),
    (6, [mistake_in_encoding]),
]


def clean_draft(number: int, rng: random.Random) -> Draft:
    name = f"{rng.choice(phrases.NOUNS)}-{rng.choice(phrases.VERBS)}{number}"
    halves = rng.choice(phrases.SENTENCES)
    description = ", ".join(halves)
    return Draft(
        number=number,
        folder=name,
        halves=halves,
        meant_name=name,
        meant_description=description,
        name_lines=f"name: {name}",
        description_lines=f"description: {description}",
        body=rng.choice(phrases.BODIES),
    )


def generate(seed: int, count: int) -> Iterator[Sample]:
    """Yields `count` samples; the same seed gives the same samples."""
    rng = random.Random(seed)
    for number in range(1, count + 1):
        draft = clean_draft(number, rng)
        wanted = rng.choices([0, 1, 2, 3, 4], weights=[3, 50, 33, 10, 4])[0]
        parts: set[int] = set()
        while len(parts) < wanted:
            parts.update(rng.choices(range(len(PARTS)), weights=[part[0] for part in PARTS]))
        labels = [rng.choice(PARTS[part][1])(draft, rng) for part in sorted(parts)]
        yield Sample(
            mistake="+".join(labels) or "clean",
            folder=draft.folder,
            content=draft.content(rng),
            meant_name=draft.meant_name,
            meant_description=draft.meant_description if draft.is_wording_known else None,
        )
