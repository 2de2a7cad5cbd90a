"""Players and outside accounts in a backup and in a rebuild."""

from facedown.players.store import AccountStreams, PlayerStreams
from facedown.store.sections import Section
from facedown.store.servers import Servers


def player_sections(servers: Servers) -> list[Section]:
    """Accounts come second, so that a backup has the account of each of its players."""
    return [Section("players", PlayerStreams(servers)), Section("accounts", AccountStreams(servers))]
