"""Every kind of stream that a deployment stores, for backup, restore and rebuild."""

from facedown.disputes.section import dispute_sections
from facedown.players.section import player_sections
from facedown.store.sections import Section
from facedown.table_store.log import TableLog


def all_sections(log: TableLog) -> list[Section]:
    """Players come after tables, so that a backup's players have noted all of its tables."""
    return [*dispute_sections(log), *player_sections(log.servers)]
