"""Runs oriel's benchmarks beside their peers. bench/README.md describes the method."""
