"""What a worker tells Prometheus of players."""

from prometheus_client import Counter, Gauge

SIGN_INS = Counter("facedown_sign_ins", "Answers that gave a device its token.", ["method"])
PROVIDER_FAILURES = Counter("facedown_provider_failures", "Times that the provider's keys could not be read.")
PLAYERS = Gauge("facedown_players", "Players that are not deleted, on all workers.")
ROTATIONS = Gauge("facedown_rotation_backlog", "Players whose tables' tokens wait to be replaced.")
ERASURES = Gauge("facedown_erasure_backlog", "Deleted players whose erasure has not finished.")
