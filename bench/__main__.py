"""Prints a Markdown table of the benchmarks that are named, or of all. See bench/run for other modes."""

import argparse
import importlib
import sys

from bench import harness, needs


def main() -> None:
    """Run the chosen modules in turn."""
    names = list(needs.NEEDS)
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(names)}")
    chosen = parser.parse_args().names or names
    if unknown := set(chosen) - set(names):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    needs.require(chosen)

    print(harness.HEADER)
    for name in chosen:
        for row in importlib.import_module(f"bench.{name}").rows():
            print(row.markdown(), flush=True)


if sys.argv[1:2] in (["sweep"], ["files"], ["engines"], ["poses"]):
    importlib.import_module(f"bench.{sys.argv[1]}").main(sys.argv[2:])
else:
    main()
