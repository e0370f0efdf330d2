"""Prints one Markdown table for the benchmarks named on the command line, or for all. See also `sweep --help`."""

import argparse
import importlib
import pkgutil
import sys
from pathlib import Path

from bench import harness, sweep


def main() -> None:
    """Run the chosen modules in turn."""
    found = pkgutil.iter_modules([str(Path(__file__).parent)])
    names = [module.name for module in found if module.name not in ("__main__", "harness", "sweep")]
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}")
    chosen = parser.parse_args().names or names
    if unknown := set(chosen) - set(names):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")

    print(harness.HEADER)
    for name in chosen:
        for row in importlib.import_module(f"bench.{name}").rows():
            print(row.markdown(), flush=True)


if sys.argv[1:2] == ["sweep"]:
    sweep.main(sys.argv[2:])
else:
    main()
