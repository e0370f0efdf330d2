"""The demos' frames on the CPU, from the lines that the Rust benchmark prints."""

import re
from collections.abc import Iterator

from bench.harness import Row, built, output


def rows() -> Iterator[Row]:
    """Yield a row for each demo."""
    for name, milliseconds in re.findall(r"(demo:\w+).* then +([\d.]+) ms", output([built("demos")])):
        seconds = float(milliseconds) / 1e3
        yield Row(f"A frame of `{name}`, 1280×720, one sample", seconds, notes=f"{1 / seconds:.0f} a second")
