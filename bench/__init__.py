"""Benchmarks: Facedown against its peers, and against itself as it grows. See docs/speed.md."""
