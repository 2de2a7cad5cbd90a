"""What a worker tells Prometheus of matchmaking."""

from prometheus_client import Counter, Gauge

WAITING = Gauge("facedown_players_waiting", "Players who wait for a match on this worker.")
MATCHES = Counter("facedown_matches", "Groups that this worker has claimed for a table.")
