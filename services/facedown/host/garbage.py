"""Python's garbage collector, set for a process that runs for long."""

import gc

# Allocations between collections. An event makes hundreds of short-lived objects, and few cycles.
THRESHOLD = 50_000


def collect_seldom() -> None:
    """Call once the process has started: later collections skip all that it has allocated so far."""
    gc.freeze()
    gc.set_threshold(THRESHOLD)
