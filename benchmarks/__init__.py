"""Measurements that `make bench` runs. docs/performance.md holds the figures."""
