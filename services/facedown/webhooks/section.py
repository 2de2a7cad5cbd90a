"""The receivers' outboxes in a backup and in a rebuild. Their URLs and secrets are never stored."""

from pydantic import BaseModel

from facedown.store.backup_file import VERSION, Backup, BackupWriter
from facedown.store.sections import Section, Tally
from facedown.store.servers import Servers
from facedown.table.refusals import BrokenLog
from facedown.webhooks.messages import Message
from facedown.webhooks.outbox import Outbox, State, all_outboxes

PAGE = 500


class Saved(BaseModel):
    """The one line of webhooks/ID.jsonl."""

    state: State
    messages: list[Message]


class Outboxes(Section):
    def __init__(self, servers: Servers) -> None:
        self.name, self._servers = "webhooks", servers

    async def is_empty(self) -> bool:
        """Jobs that were started early have made outboxes, which a restore may write over."""
        return True

    async def ids(self) -> set[str]:
        return {outbox.id for outbox in await all_outboxes(self._servers) if await outbox.state()}

    async def back_up(self, stream_id: str, backup: BackupWriter, tally: Tally) -> None:
        outbox = Outbox(self._servers, stream_id)
        if (state := await outbox.state()) is None:  # first, so that no cursor is past the messages
            raise BrokenLog(1, "It is missing.")
        saved = Saved(state=state, messages=[message for message, _ in await _held(outbox)])
        backup.writestr(f"{self.name}/{stream_id}.jsonl", saved.model_dump_json() + "\n")
        backup.version = VERSION

    def check(self, stream_id: str, backup: Backup) -> None:
        self._saved(stream_id, backup)

    async def restore(self, stream_id: str, backup: Backup, tally: Tally) -> None:
        saved = self._saved(stream_id, backup)
        await Outbox(self._servers, stream_id).put(saved.state, saved.messages)

    async def rebuild(self, tally: Tally) -> None:
        """A message whose time is lost is tried at once."""
        for outbox in await all_outboxes(self._servers):
            for message, next_try in await _held(outbox):
                is_resent = {"is_given_up": False} if next_try else {}
                await outbox.keep(message.model_copy(update=is_resent), next_try or outbox.now())

    def _saved(self, stream_id: str, backup: Backup) -> Saved:
        return backup.parsed(f"{self.name}/{stream_id}.jsonl", Saved)


async def _held(outbox: Outbox) -> list[tuple[Message, int]]:
    ids = await outbox.message_ids()
    return [
        each for first in range(0, len(ids), PAGE) for each in await outbox.get(ids[first : first + PAGE])
    ]
