"""Asks a host what it reads from each generated SKILL.md."""

import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import Any

from hosts import PARSERS, driver
from mistakes import Sample
from sandbox import new_sandbox

# Below the number of folders at which any host stops searching.
BATCH_SIZE = 500


def identities(sample: Sample) -> set[str]:
    """The names that a host is likely to give the skill."""
    text = sample.content.decode(errors="replace")
    typed = re.findall(r"(?:^|[\r\n])\W*name\W+(\w[^\r\n#\"']*)", text)
    names = [sample.folder, sample.meant_name or sample.folder, *typed]
    return {unicodedata.normalize("NFKC", name).strip().casefold() for name in names}


def has_plain_name(sample: Sample) -> bool:
    """Whether the file's only name is its folder's, on a line that no host misreads."""
    text = sample.content.decode(errors="replace").replace("\r\n", "\n")
    return text.count("name") == 1 and f"\nname: {sample.folder}\n" in text


def batches(samples: list[Sample]) -> list[list[Sample]]:
    """Separates samples that may share a name, because a host would keep only one of them."""
    groups: list[tuple[list[Sample], set[str]]] = []
    uses = Counter(name for sample in samples for name in identities(sample))
    # Shared names first, so that the other samples fill up their batches.
    for sample in sorted(samples, key=lambda s: -max(uses[name] for name in identities(s))):
        names = identities(sample)
        free = (g for g in groups if len(g[0]) < BATCH_SIZE and names.isdisjoint(g[1]))
        if not (group := next(free, None)):
            groups.append(group := ([], set()))
        group[0].append(sample)
        group[1].update(names)
    return [batch for batch, _ in groups]


def meant(sample: Sample) -> dict[str, str] | None:
    if sample.meant_description is None:
        return None
    return {"name": sample.meant_name, "description": sample.meant_description}


def describe(sample: Sample) -> dict[str, Any]:
    row: dict[str, Any] = {"mistake": sample.mistake, "folder": sample.folder}
    try:
        row["text"] = sample.content.decode()
    except UnicodeDecodeError:
        row["hex"] = sample.content.hex()
    if fields := meant(sample):
        row["meant"] = fields
    return row


def load(install: Path, host: str, samples: list[Sample]) -> dict[Sample, dict[str, Any]]:
    """Returns what the host read from each sample that it loads."""
    loaded: dict[Sample, dict[str, Any]] = {}
    pending = samples
    while pending:
        missing: list[Sample] = []
        for batch in batches(pending):
            with new_sandbox(install) as sandbox:
                for sample in batch:
                    sandbox.write(f"{driver(host).ROOT}/{sample.folder}/SKILL.md", sample.content)
                skills = dict(driver(host).load(sandbox))
            by_folder = {sample.folder: sample for sample in batch}
            loaded.update((by_folder[folder], fields) for folder, fields in skills.items())
            # A skill that loaded may have hidden another one whose name was misread the same way.
            if skills and host not in PARSERS:
                missing.extend(s for s in batch if s not in loaded and not has_plain_name(s))
        pending = missing
    return loaded


def record(install: Path, host: str, samples: list[Sample]) -> list[Any]:
    """Returns the host's column: null if not loaded, true if read as meant, else what it read."""
    loaded = load(install, host, samples)
    column = [loaded.get(sample) for sample in samples]
    return [
        True if fields and fields == meant(sample) else fields
        for sample, fields in zip(samples, column, strict=True)
    ]
