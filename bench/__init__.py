"""Benchmarks beside the peers. Each module but `harness` and `sweep` has a `rows()` that yields `harness.Row`s."""
