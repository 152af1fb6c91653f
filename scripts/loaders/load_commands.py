"""Generates skills with one load-time command each.

Every command succeeds if it is run, so a skill that aborts was refused.
"""

import json
import random
from collections.abc import Iterator

from rows import Row
from sandbox import Sandbox

# Each of these does nothing, and succeeds.
STUBS = "gh npm npx node python3 curl make docker kubectl jq rg tree mytool cargo uv"

SIMPLE = r"""
echo ready
echo "a b"
printf '%s\n' a
pwd
date
date +%F
whoami
uname -a
true
ls
ls -la notes
ls notes/*.md
cat notes/a.md
head -n 5 notes/a.md
tail -5 notes/a.md
wc -l notes/a.md
grep -r Row notes
sort notes/a.md
sed -n 1,5p notes/a.md
sed -i s/x/y/ notes/a.md
awk '{print}' notes/a.md
find notes -name '*.md'
find notes -name '*.md' -exec wc -l {} \;
find notes -name '*.tmp' -delete
test -d notes
[ -d notes ]
which git
command -v git
basename notes/a.md
du -sh notes
stat notes/a.md
diff notes/a.md notes/a.md
jq . notes/a.md
rg Row notes
tree notes
env
printenv
mkdir -p out
touch out.txt
cp notes/a.md b.md
git status --short
git log --oneline -5
git diff --stat
git branch --show-current
git rev-parse HEAD
git remote -v
git ls-files
git add -n .
git -C . status
git --no-pager log -1
git tag -f v1
gh pr view
gh issue list --limit 5
npm test
npx tsc
node --version
python3 --version
python3 -c 'print(1)'
curl -s https://example.com
make status
docker ps
docker info
kubectl get pods
mytool report
NO_COLOR=1 mytool report
TEAM=a mytool report
cat /etc/passwd
ls /tmp
ls ..
cat ~/note.md
cat ${CLAUDE_SKILL_DIR}/data.md
head -3 "${CLAUDE_SKILL_DIR}/data.md"
ls ${CLAUDE_SKILL_DIR}
echo ${CLAUDE_SKILL_DIR}
cat ${CLAUDE_PROJECT_DIR}/notes/a.md
${CLAUDE_SKILL_DIR}/run.sh
bash ${CLAUDE_SKILL_DIR}/run.sh
python3 "${CLAUDE_SKILL_DIR}/run.sh" --json
echo $HOME
echo "$HOME"
echo $TEAM
echo "${TEAM:-none}"
echo $(pwd)
echo "at $(git rev-parse HEAD)"
echo "by $(mytool report)"
echo {a,b}
echo $((1 + 2))
""".strip().split("\n")

# A and B stand for simple commands.
FORMS = r"""
A && B
A; B
A || B
A | head -5
A | wc -l
A | tr a b | sort | uniq
A | cut -d: -f1
A | tee out.txt
A | xargs echo
A | mytool filter
A 2>/dev/null
A 2>&1
A 2>/dev/null || echo none
A > /dev/null
A > out.txt
A >> out.txt
A < notes/a.md
(A)
(A || B)
{ A; }
! A || true
if [ -d notes ]; then A; else B; fi
if A; then B; fi
for f in a b; do A; done
for f in notes/*.md; do wc -l $f; done; A
x=1; A
x=$(pwd); echo "$x"; A
timeout 5 A
A # a comment
""".strip().split("\n")
BLOCKS = ["A\nB", "A <<'eof'\ntext\neof", "A <<eof\ntext\neof"]


def prepare(sandbox: Sandbox) -> None:
    for name in STUBS.split():
        sandbox.configure(f"bin/{name}", "#!/bin/sh\n")
        (sandbox.home / "bin" / name).chmod(0o755)
    sandbox.configure("note.md", "Row.\n")
    sandbox.write_text("notes/a.md", "Row.\n")
    sandbox.run("git", "add", ".")
    sandbox.run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "a")


def files(row: Row, body: str) -> dict[str, str]:
    command = row["command"]
    call = f"```!\n{command}\n```" if "\n" in command else f"!`{command}`"
    fields = f"description: Use when asked.\nallowed-tools: {json.dumps(row['rules'])}"
    skill = f"---\n{fields}\n---\n{body}\n\n{call}\n"
    return {"SKILL.md": skill, "data.md": "Row.\n", "run.sh": "#!/bin/sh\n"}


def rules_for(rng: random.Random, simple: str) -> list[str]:
    words = simple.split(" ")
    return rng.choice(
        [
            [],
            [],
            [f"Bash({words[0]} *)"],
            [f"Bash({words[0]}:*)"],
            [f"Bash({' '.join(words[:2])} *)"],
            [f"Bash({simple})"],
        ]
    )


def generate(seed: int, count: int) -> Iterator[Row]:
    rng = random.Random(seed)
    for _ in range(count):
        form = rng.choice(FORMS + BLOCKS) if rng.random() < 0.65 else "A"
        chosen = {letter: rng.choice(SIMPLE) for letter in "AB" if letter in form}
        command = "".join(chosen.get(character, character) for character in form)
        rules = [rule for simple in chosen.values() for rule in rules_for(rng, simple)]
        extras = [["Bash"], ["Read"], ["Read(/${CLAUDE_SKILL_DIR}/**)"], *[[]] * 9]
        rules += rng.choice(extras)
        yield {"command": command, "rules": rules, "place": rng.choice(["project", "plugin"])}
