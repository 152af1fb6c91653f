"""Rebuild the tables in src/tokens/vocabulary/ from the vocabulary of ctok 1.3.0.

Needs Python 3.12 or later and `pip install ctok==1.3.0`. The same input always gives the same
bytes. src/tokens/trie.rs describes the layout. The counts in testdata/tokens/recorded.json are
recorded again too, so a new test text needs only its name and text.
"""

import argparse
import importlib
import importlib.metadata
import json
import re
import struct
import sys
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

CTOK_VERSION = "1.3.0"
ROOT = Path(__file__).resolve().parent.parent
VOCABULARY = ROOT / "src/tokens/vocabulary"
RECORDED = ROOT / "testdata/tokens/recorded.json"
# Our name, then ctok's version, its data file and the tokens that it adds to a message.
GENERATIONS = [
    ("claude-4.7", "4.7", "pieces_v4_7.json", 11),
    ("claude-3", "3.0", "pieces_v3.json", 7),
]
# The same bytes as in src/tokens/claude.rs.
MARKS = {"bow": b"\x01", "eow": b"\x02", "shift": b"\x03", "caps": b"\x04"}
ENDS_PIECE = 1 << 8
BASE_SHIFT = 9


@dataclass
class Node:
    children: dict[int, "Node"] = field(default_factory=dict)
    ends_piece: bool = False


def piece_bytes(spelling: str) -> bytes:
    """ctok writes marker tokens and raw bytes by name, in angle brackets."""
    result = b""
    for index, part in enumerate(re.split("⟨(.+?)⟩", spelling)):
        if index % 2 == 0:
            result += part.encode()
        else:
            result += MARKS[part] if part in MARKS else bytes([int(part, 16)])
    return result


def read_pieces(path: Path) -> set[bytes]:
    groups: dict[str, dict[str, object]] = json.loads(path.read_bytes())["tokens"]
    pieces = {bytes.fromhex(prefix) for prefix in groups.pop("bytes_fallback")}
    pieces |= {piece_bytes(piece) for group in groups.values() for piece in group}
    # Contractions are listed without the end-of-word marker that always follows them.
    return pieces | {piece_bytes(piece) + MARKS["eow"] for piece in groups["contractions"]}


def build_tree(pieces: set[bytes]) -> Node:
    root = Node()
    for piece in sorted(pieces):
        node = root
        for byte in piece:
            node = node.children.setdefault(byte, Node())
        node.ends_piece = True
    return root


def pack(root: Node) -> bytes:
    """Give each node the first unused base at which all its children find a free cell."""
    cells = {0: 0}
    taken = bytearray(1 << 22)
    # Base 0 belongs to the leaves, so no lookup from it may succeed.
    bases = {0}
    queue = deque([(0, root)])
    while queue:
        cell, node = queue.popleft()
        labels = sorted(node.children)
        if not labels:
            continue
        # Free cells far from the end rarely fit, and trying them all would be quadratic.
        free = max(labels[0], len(cells) - 512)
        while True:
            free = taken.index(0, free + 1)
            base = free - labels[0]
            if base not in bases and not any(taken[base + label] for label in labels):
                break
        bases.add(base)
        cells[cell] |= base << BASE_SHIFT
        for label in labels:
            child = node.children[label]
            taken[base + label] = 1
            cells[base + label] = label | (ENDS_PIECE if child.ends_piece else 0)
            queue.append((base + label, child))
    return b"".join(struct.pack("<I", cells.get(cell, 0)) for cell in range(max(cells) + 1))


def record_counts() -> bytes:
    ctok = importlib.import_module("ctok")
    cases: list[dict[str, object]] = json.loads(RECORDED.read_bytes())
    for case in cases:
        for name, version, _, frame in GENERATIONS:
            case[name] = ctok.token_count(case["text"], version) - frame
    # Escaped, so that no editor normalises the texts.
    return ("[\n" + ",\n".join(json.dumps(case) for case in cases) + "\n]\n").encode()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    check: bool = parser.parse_args().check
    try:
        ctok = importlib.metadata.distribution("ctok")
    except importlib.metadata.PackageNotFoundError:
        sys.exit(f"ctok is missing: pip install ctok=={CTOK_VERSION}")
    if ctok.version != CTOK_VERSION:
        sys.exit(f"found ctok {ctok.version}, but need {CTOK_VERSION}")
    licence = ctok.read_text("licenses/LICENSE")
    if licence is None:
        sys.exit("this copy of ctok has no licence file")

    outputs = {VOCABULARY / "LICENSE": licence.encode(), RECORDED: record_counts()}
    for name, _, data_file, _ in GENERATIONS:
        pieces = read_pieces(Path(str(ctok.locate_file(f"ctok/data/{data_file}"))))
        outputs[VOCABULARY / f"{name}.bin"] = pack(build_tree(pieces))

    stale = [path for path, new in outputs.items() if not path.exists() or path.read_bytes() != new]
    for path in stale:
        print("differs:" if check else "writing", path.relative_to(ROOT))
        if not check:
            path.write_bytes(outputs[path])
    return 1 if check and stale else 0


if __name__ == "__main__":
    sys.exit(main())
