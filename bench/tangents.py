"""Tangents beside meshoptimizer, from the table that the Rust benchmark prints."""

import re
from collections.abc import Iterator

from bench.harness import Row, built, output

LINE = re.compile(r"(?P<name>.+?) +(?P<threads>\d+) +(?P<ours>[\d.]+) (?P<unit>ms|MiB)(?: +(?P<theirs>[\d.]+))?")


def rows() -> Iterator[Row]:
    """Yield a row for each made-up mesh, and one for the worst mesh of each corpus model."""
    lines = [match for line in output([built("tangents")]).splitlines() if (match := LINE.match(line))]
    memory = {
        m["name"]: f"{float(m['ours']):.0f} MiB against {float(m['theirs']):.0f}" for m in lines if m["unit"] == "MiB"
    }
    for match in (match for match in lines if match["unit"] == "ms"):
        name, threads = match["name"], int(match["threads"])
        notes = memory.get(name.replace("in order", "indexed") + ", peak memory", "") if threads > 1 else ""
        peer, theirs = ("meshoptimizer", float(match["theirs"]) / 1e3) if match["theirs"] else ("", None)
        job = f"Tangents: {name}, {threads} thread{'s' * (threads > 1)}"
        yield Row(job, float(match["ours"]) / 1e3, peer, theirs, notes)
