"""Reports and the log of acts in a backup and in a rebuild."""

from facedown.moderation.acts import ActStreams
from facedown.moderation.reports import PlayerReports
from facedown.store.sections import Section
from facedown.store.servers import Servers


def moderation_sections(servers: Servers) -> list[Section]:
    """After the players, so that a backup's log has every act that its players have."""
    return [Section("acts", ActStreams(servers)), Section("player-reports", PlayerReports(servers))]
