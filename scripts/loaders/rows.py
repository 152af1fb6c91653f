"""Reads, writes and compares recordings, which hold one JSON object on each line."""

import json
from pathlib import Path
from typing import Any

Row = dict[str, Any]


def to_json(value: Any) -> str:
    line = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    # Python reads an escaped surrogate pair as two characters, which UTF-8 cannot hold.
    line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    # Escape invisible characters, so that they can be seen and are not mistaken for line endings.
    return "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in line)


def write(path: Path, rows: list[Row]) -> None:
    path.write_text("".join(f"{to_json(row)}\n" for row in rows), encoding="utf-8")


def with_recorded_columns(path: Path, inputs: list[Row]) -> list[Row]:
    """Adds the columns in `path` to each row whose input has not changed since then."""
    lines = path.read_bytes().splitlines() if path.exists() else []
    keys = sorted({key for row in inputs for key in row})

    def input_of(row: Row) -> str:
        return to_json([row.get(key) for key in keys])

    recorded = {input_of(row): row for row in map(json.loads, lines)}
    return [row | recorded.get(input_of(row), {}) for row in inputs]


def update_column(title: str, rows: list[Row], host: str, column: list[Any]) -> int:
    """Stores a host's results, prints those that differ from the old ones, and counts them."""
    changed = new = 0
    for number, (row, result) in enumerate(zip(rows, column, strict=True), start=1):
        if host not in row:
            new += 1
        elif to_json(row[host]) != to_json(result):
            changed += 1
            print(f"{title}, line {number}: {row.get('layout') or row['mistake']}")
            print(f"  input: {to_json(row.get('skill') or row.get('text') or row.get('hex'))}")
            print(f"  was:   {to_json(row[host])}\n  now:   {to_json(result)}")
        row[host] = result
    print(f"{title}: {len(rows)} rows, {changed} changed, {new} new", flush=True)
    return changed + new
