"""Every kind of stream that a deployment stores, for backup, restore and rebuild."""

from facedown.disputes.section import TablesWithDisputes
from facedown.store.sections import Section
from facedown.table_store.log import TableLog


def all_sections(log: TableLog) -> list[Section]:
    return [TablesWithDisputes(log)]
