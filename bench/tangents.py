"""Tangents beside meshoptimizer, from the table that the Rust benchmark prints."""

import re
from collections.abc import Iterator

from bench.harness import Row, built, output

LINE = re.compile(r"(?P<name>.+?) +(?P<threads>\d+) +(?P<ours>[\d.]+) (?P<unit>ms|MiB)(?: +(?P<theirs>[\d.]+))?")
SIZED = re.compile(r"(?P<size>\w+) triangles (?P<kind>.+)")


def row(line: re.Match[str], notes: str = "") -> Row:
    """Return the row for a line of times."""
    threads = int(line["threads"])
    peer, theirs = ("meshoptimizer", float(line["theirs"]) / 1e3) if line["theirs"] else ("", None)
    job = f"Tangents: {line['name']}, {threads} thread{'s' * (threads > 1)}"
    return Row(job, float(line["ours"]) / 1e3, peer, theirs, notes)


def ratio(line: re.Match[str]) -> float:
    """Return how many times as fast as meshoptimizer a line is."""
    return float(line["theirs"]) / float(line["ours"])


def rows() -> Iterator[Row]:
    """Yield a million triangles in order, the worst size of each kind of made-up mesh, and the worst real mesh."""
    lines = [match for line in output([built("tangents")]).splitlines() if (match := LINE.match(line))]
    times = [line for line in lines if line["unit"] == "ms" and line["theirs"]]
    peak = next((line for line in lines if line["name"] == "1M triangles indexed, peak memory"), None)
    memory = f"{float(peak['ours']):.0f} MiB against {float(peak['theirs']):.0f}" if peak else ""
    yield from (row(line, memory) for line in times if line["name"] == "1M triangles in order")

    groups: dict[tuple[str, str], list[re.Match[str]]] = {}
    for line in times:
        if sized := SIZED.fullmatch(line["name"]):
            group = "size and number of threads", sized["kind"]
        elif line["name"].startswith("fan of"):
            group = "fan", ""
        else:
            group = "mesh of the corpus", ""
        groups.setdefault(group, []).append(line)
    for (what, _), group_lines in groups.items():
        yield row(min(group_lines, key=ratio), f"the worst {what}")
