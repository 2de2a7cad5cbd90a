"""What `facedown rebuild`, `backup` and `restore` do, in this process."""

import io

from facedown.host.sections import all_sections
from facedown.store.backup import back_up, finish_restore, rebuild_all, restore
from facedown.store.backup_file import Backup


async def lose_and_recover(api, store, way):
    """With "rebuild" every sorted set is lost, and with "restore" everything."""
    log, file = api.worker.host.rooms.log, io.BytesIO()
    if way == "rebuild":
        store.delete(*(key for key in store.scan_iter() if store.type(key) == b"zset"))
    else:
        assert not (await back_up(log.servers, all_sections(log), file)).broken
        store.flushall()
        await restore(log.servers, all_sections(log), Backup(file))
    assert not (await rebuild_all(all_sections(log))).broken
    await finish_restore(log.servers)
