"""The parts of generated skills: descriptions, names and optional frontmatter lines."""

# What a skill does, and when to use it.
SENTENCES = [
    ("Merges PDF files", "use for scanned forms"),
    ("Reviews the team's SQL", "run before a release"),
    ("Drafts changelogs", "use when a tag is cut"),
    ("Plots CSV data (bar, line)", "use if asked for a chart"),
    ("Finds flaky tests", "call when CI is red"),
    ("Sorts invoices by date", "use at month's end"),
    ("Prüft Verträge", "für größere Änderungen"),
    ("Résume les réunions", "à utiliser après l'appel"),
    ("Traduce menús", "úsalo con recetas"),
    ("整理会议记录", "需要摘要时使用"),
    ("請求書を作成する", "月末に使う"),
    ("Проверяет отчёты", "перед отправкой"),
    ("회의록을 요약합니다", "회의 후 사용"),
    ("يلخص التقارير", "عند الطلب"),
    ("Ships builds 🚀", "use on Fridays"),
]

NOUNS = ["pdf", "sql", "notes", "chart", "deploy", "invoice", "menu", "report"]
VERBS = ["merge", "review", "draft", "check", "sync", "sort"]

# Ways to type a description, with {a} and {b} for the two halves of a sentence.
# Every character of these is part of the intended text.
TYPED_AS_MEANT = {
    "colon": [
        "{a}: {b}", "{a}. Triggers: {b}", "{a}, {b}:", "{a} : {b}", "{a}:\t{b}",
        '{a}. Say: "{b}"', "{a}: {b}: always", "{a} (note: it's slow)",
    ],
    "harmless-colon": [
        "{a} at 10:30", "{a}, see https://example.com/a#b", "{a}：{b}", "{a} std::fs",
        "{a}:\u00a0{b}",
    ],
    "leading-character": [
        "@team {a}", "`tool` {a}", "*{a}*", "**{a}** {b}", "* {a}", "[beta] {a}",
        "{{name}} {a}", "{{{{name}}}} {a}", "% {a}", "- {a}", "? {a}", "> {a}", "| {a}",
        ", {a}", "] {a}", "[{a}](a.md)", "[WIP] {a}: {b}", "& {a}", ": {a}", "[{a}",
        ">= 3.9 {a}", "@team: {a}", "**Note**: {a}",
    ],
    "swallowed-word": ["!important {a}", "&more {a}", "! {a}", "#1 {a}", "!!! {a}"],
    "harmless-start": [
        "-{a}", "({a})", "/run {a}", "$HOME {a}", "<{a}>", "~ {a}", "= {a}", "“{a}”",
        "3 ways, {a}", "?{a}", ".NET {a}", "No, {b}",
    ],
    "text-after-quote": ['"{a}" {b}', "'{a}' or '{b}'", '"{a}", "{b}"', '"{a}": {b}', '"{a}".'],
    "unclosed-quote": ['"{a}, {b}', "'{a}, {b}", "\"{a}'"],
    "inner-quote": ['{a} on "{b}"', '{a}, 5" wide', "{a} [x], {{y}}", "{a} in C:\\docs"],
    "hash": ["{a} #12 {b}", "{a} in #general", "{a}: see #4", "{a} #tag: {b}", "{a}\t#2 {b}"],
    "harmless-hash": ["{a} in C#", "{a} (#12)"],
    "dashes-in-value": ["{a} --- {b}", "{a}---{b}", "{a} ---", "--- {a}", "{a} ... {b}"],
    "not-text": [
        "[{a}, {b}]", "[TODO]", "[TODO: {a}]", "{{what: {a}}}", "{{}}", "[]", "42", "1.10",
        "true", "no", "2025-01-31", "0x1F", "1e3", "12:30", "1_000", "=", "<<",
    ],
    "control-character": [
        "{a}\x1b[0m {b}", "{a}\x00", "{a}\x08 {b}", "{a}\x7f", "{a}\x0c{b}", "{a}\x92s",
        "{a}\x85{b}", "{a}\u2028{b}", "{a}\u200b {b}", "{a}\ufeff {b}", "{a}\ufffd",
    ],
    "tab-in-value": ["{a}\t{b}", "{a}\t", "\t{a}", " \t{a}"],
    "continuation": [
        "{a}\n  {b}", "\n  {a}\n  {b}", "{a}\n\n  {b}", "{a}\n  - {b}", "{a}\n {b}",
    ],
    "colon-and-continuation": [
        "{a}: now\n  {b}", "{a}\n  When: {b}", "\n  {a}: {b}", "{a}:\n  - {b}\n  - more",
        "{a}\n  or so, when: {b}\n  and later",
    ],
    "unindented-continuation": ["{a}\n{b}", "\n{a}", "{a}\n\n{b}", "{a}\n- {b}"],
    "tab-continuation": ["{a}\n\t{b}", "\n\t{a}", "{a}\n  \t{b}", "{a}\n\t\n  {b}"],
    "odd-blank": [
        "{a}\u00a0", "\u00a0{a}", "\u3000{a}", "{a}\u3000{b}", "{a}   ", "{a}\n\u00a0\u00a0{b}",
        "{a}\n   \n  {b}", "{a}\u00a0#1", "{a}\u2029", "{a}\u00ad{b}", "{a}\n\u3000{b}",
    ],
    "several-in-value": [
        "`x`: {a} #1", "[a] {a} --- {b}", "{a}: it's \"{b}\"", "{a}: C:\\new", "@a {a}\n  {b}",
        "{a}: {b}\n  and: more", "*{a}: {b}\nmore", "{a}: {b} ", "{a}:\n  {b}", "{a}: a\t{b}",
    ],
    "block-list": ["\n  - {a}\n  - {b}", "\n- {a}"],
}  # fmt: skip

# Ways to type a description in which some characters are syntax: (typed, meant).
TYPED_WITH_SYNTAX = {
    "quoted": [
        ('"{a}: {b}"', "{a}: {b}"), ('"{a} #1"', "{a} #1"), ("'{a}'", "{a}"),
        ('"{a} \\"now\\""', '{a} "now"'), ('"{a}" # draft', "{a}"),
        ('"{a}\n  {b}"', "{a} {b}"), ('"{a} \\u00e9"', "{a} é"),
        ('"{a} --- {b}"', "{a} --- {b}"), ('"{a} a\\/b"', "{a} a/b"),
    ],
    "quoted-oddly": [
        ('"{a}\n{b}"', "{a} {b}"), ('"{a}\n\t{b}"', "{a} {b}"), ('"{a}"# draft', "{a}"),
        ('"{a}\n"', "{a}"), ('"{a}\t{b}"', "{a} {b}"), ('"{a}"\t', "{a}"),
        ('"{a}"\n  "{b}"', "{a} {b}"), ('"{a}\x7f"', "{a}\x7f"),
    ],
    "nested-quote": [('"{a} on "{b}""', '{a} on "{b}"'), ("'{a}, it's ok'", "{a}, it's ok")],
    "bad-escape": [
        ('"{a} in C:\\Users"', "{a} in C:\\Users"), ('"{a} \\d+"', "{a} \\d+"),
        ("'{a} it\\'s'", "{a} it's"), ('"{a} it\\\'s"', "{a} it's"), ('"{a} \\$5"', "{a} $5"),
        ('"{a} \\ud83d\\ude80"', "{a} 🚀"),
    ],
    "block-scalar": [
        ("|\n  {a}\n  {b}", "{a} {b}"), (">\n  {a}: {b}", "{a}: {b}"),
        (">-\n  {a} #1\n\n  {b}", "{a} #1 {b}"), ("|+\n    {a}\n", "{a}"),
        ("|2\n  {a}", "{a}"), ("> # draft\n  {a}", "{a}"), ("|\n  {a}\n  \t{b}", "{a} {b}"),
        ("|\n  {a}\n  name: {b}", "{a} name: {b}"),
    ],
    "broken-block-scalar": [
        ("|\n{a}", "{a}"), (">\n\t{a}", "{a}"), ("|\n    {a}\n  {b}", "{a} {b}"),
        (">\n  {a}\n{b}", "{a} {b}"), ("|\n  {a}\n  ---\n  {b}", "{a} --- {b}"),
        (">- {a}\n  {b}", "{a} {b}"), ("|\n  \t{a}", "{a}"),
    ],
    "block-scalar-header": [
        (">+ \n  {a}", "{a}"), ("|-\t\n  {a}", "{a}"), ("|#x\n  {a}", "{a}"), ("|4\n  {a}", "{a}"),
        ("|-2\n   {a}", "{a}"), ("\n  >\n  {a}", "{a}"), (">\n\n  {a}", "{a}"), ("||\n  {a}", "{a}"),
        (">\n     \n  {a}", "{a}"), ("|\n  {a}\n\t\n  {b}", "{a} {b}"), ("|\n  {a}\n# note", "{a}"),
        (">\n  # {a}\n  {b}", "# {a} {b}"), ('>\n  "{a}"', '"{a}"'), ("|\n  {a}\n  ...", "{a} ..."),
    ],
    "comment": [
        ("{a}. # Draft", "{a}."), ("# Draft\n  {a}", "{a}"), ("{a}\n  # note\n  {b}", "{a} {b}"),
        ("{a}\n# note\n  {b}", "{a} {b}"), ("{a}: {b}. # Draft", "{a}: {b}."), ("# TODO", ""),
    ],
    "empty": [
        ("", ""), ('""', ""), ("''", ""), ('" "', ""), ("|", ""), (">-", ""), ("null", "null"),
        ("~", "~"),
    ],
    "anchor-or-tag": [("&text\n  {a}", "{a}"), ("!!str {a}", "{a}"), ('&d "{a}"', "{a}")],
    "tagged": [("!!str 12", "12"), ('!text "{a}"', "{a}"), ("&d >\n  {a}", "{a}"), ("*text", "*text")],
}  # fmt: skip

# What people write after the colon of a key that takes a boolean.
FLAG_VALUES = [
    " false", " True", " FALSE", ' "true"', " 'false'", " yes", " no", " on", " off", " 1", " 0",
    "", " null", " [true]", " maybe",
]  # fmt: skip

# Lines added beside the name and the description.
EXTRA_LINES = {
    "spec-key": [
        "license: MIT", "license: Apache-2.0 # see LICENSE", "compatibility: Needs git",
        "license:", "# a comment", "", "  # an indented comment",
    ],
    "spec-key-shape": [
        "compatibility: Needs: git", "compatibility:\n  - git", "compatibility: 3.11",
        'compatibility: ""', "compatibility: >=3.9", "compatibility:\n  os: linux",
        "license: [MIT]", "license: 2", "compatibility: " + "git " * 126 + "jq",
    ],
    "argument-hint": [
        "argument-hint: [file]", "argument-hint: [from] [to]", "argument-hint: <a> [b]",
        'argument-hint: "[a] [b]"', "argument-hint: [a|b] <c>", "argument-hint: <age: 7d>",
        "argument-hint: [--all] [path: dir]", "argument-hint: [file?]", "argument-hint: {id}",
        "argument-hint: 1", "argument-hint: true", "argument-hint:", "argument-hint:\n  - file",
    ],
    "disable-model-invocation": [
        f"disable-model-invocation:{value}"
        for value in [" true", " true", " true # manual", *FLAG_VALUES]
    ],
    "user-invocable": [f"user-invocable:{value}" for value in [" false", *FLAG_VALUES]],
    "when-to-use": [
        "when_to_use: After a merge", "when_to_use: >\n  After a merge", "when_to_use:",
        'when_to_use: ""', "when_to_use: 5", "when_to_use: true", "when_to_use: [merge, tag]",
        "when_to_use:\n  - merge\n  - tag", "when_to_use:\n  after: merge", "when_to_use: On <tag>",
        "when-to-use: After a merge", 'when_to_use: "merge" or "tag"',
    ],
    "metadata": [
        "metadata:\n  author: kim", 'metadata:\n  version: "1.0"', "metadata:\n  version: 1.0",
        "metadata: text", "metadata:", "metadata: {}", "metadata: null", "metadata: []",
        'metadata: {"bot": {"emoji": "x"}}', "metadata:\n  - a\n  - b", "metadata:\n  - a",
        "metadata:\n  tags: [a, b]", "metadata:\n  a:\n    b: c", "metadata: author: kim",
        "metadata:\n  short-description: Brief", "metadata:\n  short-description:\n    - a",
        "metadata:\n  name: Other", "metadata:\n  description: Other", "metadata:\n  a: b: c",
        "metadata:\n  a: b\n   c: d", "metadata:\n    a: b\n  c: d", "metadata:\n\ta: b",
        'metadata:\n  {\n    "a": "b",\n  }', 'metadata: {\n  "a": "b"\n}',
        "metadata:\n  updated: 2025-02-30", "metadata:\n  a: 1\n  a: 2", "metadata:\n  1: a",
        "metadata:\n  a:\n    x: 1\n  b:\n      y: 2",
    ],
    "allowed-tools": [
        "allowed-tools: Read Grep", "allowed-tools: Read, Bash(git:*)", "allowed-tools: *",
        "allowed-tools: [Read, Grep]", "allowed-tools:\n  - Read\n  - Grep", "allowed-tools:",
        "allowed-tools:\n- Read", "allowed-tools: Bash(git add: *)", "allowed-tools:\n\t- Read",
        'allowed-tools: "Read", "Grep"', "allowed-tools: [Bash(git:*), Read]",
        "allowed-tools: [Read,\nGrep]", "allowed-tools: [Read", "allowed-tools:\n  - *",
        "allowed-tools: 5", "allowed-tools: true", "allowed-tools: []", 'allowed-tools: ""',
        "allowed-tools: [Read, 5]", "allowed-tools:\n  Read: true", "allowed-tools:\n  - Bash: git",
    ],
    "extra-key": [
        "version: 1.0.0", "author: @kim", "tags: [a, b]", "model: inherit", "globs: *.ts",
        "when_to_use: Say: go", "user-invocable: true", "created: 2025-01-31", "标签: 文档",
        "paths: **/*.rs", "author: Kim <kim@example.com>", "title: `x` tool", "See also: a: b",
        "inputs:\n  - name: path\n    description: A file",
    ],
    "duplicate-key": ["license: MIT\nlicense: MIT", "version: 1\nversion: 2"],
    "anchor-or-tag": [
        "license: &l MIT\ncompatibility: *l", "license: !!str MIT", "license: !spdx MIT",
        "license: *missing", "metadata:\n  <<: {a: b}", "license: !!int MIT",
    ],
    "nested": [
        "metadata:\n  a:\n    - x: 1\n      y: 2", "metadata:\n  url: http://a.b/c: d",
        "metadata:\n  note: |\n    a: b: c", "metadata:\n  a: @b", "metadata:\n  a:b",
        "metadata:\n  short-description: a: b", "metadata:\n  short-description: 5",
        "metadata:\n  short-description: a\n  short-description: b", "metadata:\n  a: {{x}}",
        "metadata: &m\n  a: b", "metadata:\n  base: &b\n    x: 1\n  more:\n    <<: *b",
        "metadata:\n  # none", 'metadata: ""', "metadata: ~", "metadata: 1", "metadata:\nauthor: kim",
        "metadata:\n  a: [b,\n    c]", "metadata:\n  a: [b, c,]", "metadata: {a: b, a: c}",
        "metadata:\n  ? a\n  : b", "metadata:\n  at: 2025-01-31T25:00:00Z", "metadata:\n  a: =",
        "metadata:\n  a:\n  - b\n  c: d", "metadata:\n  - a: b\n  c: d", "metadata: {a:b}",
        'hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: echo "a: b"',
    ],
    "stray-line": ["TODO", "- item", "// note", "<!-- note -->", "license = MIT", "...", "\t"],
    "tab": ["license:\tMIT", "license: MIT\t# note", "\tlicense: MIT", "\t# note"],
}  # fmt: skip

# Ways to open and close the block: (opening, closing).
DELIMITERS = {
    "before-opening": [
        (before + "---\n", "---\n")
        for before in ["\n", " ", "\t", "\n\n", "# Title\n", "<!-- x -->\n", "```yaml\n"]
    ],
    "after-opening": [
        (f"---{after}\n", "---\n")
        for after in [" ", "\t", " # skill", "yaml", "-", "\u00a0", "\n", "\n---"]
    ] + [("--- ", "---\n"), ("---", "---\n")],
    "around-closing": [
        ("---\n", closing + "\n")
        for closing in ["--- ", "---\t", " ---", "  ---", "----", "--- # end", "---Go", "\n---"]
    ],
    "other-delimiter": [
        ("---\n", "...\n"), ("----\n", "----\n"), ("+++\n", "+++\n"), ("—\n", "—\n"),
        ("--\n", "--\n"), ("---\n", "...\n---\n"), ("", "---\n"), ("", ""),
    ],
    "unclosed": [("---\n", ""), ("---\n", "--\n")],
}  # fmt: skip

# Characters that an accidental edit may leave at a random position in the block.
RANDOM_INSERTIONS = [
    *" \t\n:#-\"'[]{},&*!|>%@`?\\\u00a0\ufeff\r", ": ", " #", "- ", "\n  ", "\n\t", "\n\n", "---",
]  # fmt: skip

BODIES = ["Do it.\n", "\n# Steps\n\nDo it.\n", "\nDo it.\n\n---\n\nCheck it.\n"]
