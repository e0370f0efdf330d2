"""Benchmarks beside the peers. Each module but `harness` has a `rows()` that yields `harness.Row`s."""
