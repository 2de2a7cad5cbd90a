"""What a worker tells Prometheus."""

from functools import cache

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

MOVES = Counter("facedown_moves", "Moves that this worker appended.", ["game", "cause"])
REFUSALS = Counter("facedown_refusals", "Refused calls, moves and subscriptions.", ["reason"])
MOVE_SECONDS = Histogram(
    "facedown_move_seconds", "From a player's move to its being durable.", buckets=SECONDS
)
CONFLICTS = Counter("facedown_conflicts", "Appends that lost the race for a table's head.")
ROLLBACKS = Counter("facedown_rollbacks", "Times that a log no longer held what this worker had folded.")
HALTS = Counter("facedown_halts", "Times that a table could not be folded.")
BROKEN_PLUGINS = Gauge("facedown_broken_plugins", "Installed games, or their bots, that did not load.")
STREAMS = Gauge("facedown_streams", "Open Watch and Play streams.")
TABLES = Gauge("facedown_cached_tables", "Tables in this worker's cache.")
CLOCK_LAG = Histogram("facedown_clock_lag_seconds", "How late a deadline was acted on.", buckets=SECONDS)
AUDIT_BACKLOG = Gauge("facedown_audit_backlog", "Ended tables that wait for their audit, on all workers.")
AUDIT_FAILURES = Gauge("facedown_audit_failures", "Tables that failed their audit, on all workers.")
HALTED = Gauge("facedown_halted_tables", "Tables that are halted, on all workers.")
ARCHIVE_BACKLOG = Gauge("facedown_archive_backlog", "Audited tables that wait for the archive.")
READY = Gauge("facedown_ready", "1 while this worker should be sent calls.")
FAULTS = Gauge("facedown_fault", "1 while this worker has this fault.", ["fault"])
RESTARTS = Counter("facedown_restarts", "Loops and child processes that were started again.", ["part"])
LOOP_LAG = Histogram("facedown_loop_lag_seconds", "How late the event loop ran a timer.", buckets=SECONDS)


@cache
def moves(game: str, cause: str) -> Counter:
    return MOVES.labels(game, cause)
