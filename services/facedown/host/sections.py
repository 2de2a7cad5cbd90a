"""Every kind of stream that a deployment stores, for backup, restore and rebuild."""

from facedown.club.section import ResultSection
from facedown.club.tournaments.section import TournamentSection
from facedown.disputes.section import dispute_sections
from facedown.moderation.section import moderation_sections
from facedown.players.section import player_sections
from facedown.store.sections import Section
from facedown.table_store.log import TableLog
from facedown.table_store.section import ExpiredTables
from facedown.webhooks.section import Outboxes


def all_sections(log: TableLog) -> list[Section]:
    """In this order, a backup taken during play has all that each section refers to."""
    return [
        Outboxes(log.servers),
        TournamentSection(log.servers),
        ResultSection(log.servers),
        *dispute_sections(log),
        ExpiredTables(log),
        *player_sections(log.servers),
        *moderation_sections(log.servers),
    ]
