"""Trains the strong bots, and looks for ways to beat them. See docs/training.md."""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the matrices are too small to gain from threads
