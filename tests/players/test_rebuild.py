"""Players whose derived keys are lost, or whose streams are damaged."""

from facedown.store.names import stream_key
from tests.support.api import new_id
from tests.support.audit_calls import command
from tests.support.player_calls import new_player, new_players, player_call, who

DERIVED = ("players", "player-names", "player-requests:*")


async def test_rebuild_gives_back_what_was_lost_and_names_a_damaged_player(api, store, processes, redis_url):
    def derived():
        keys = [key for name in DERIVED for key in store.keys(f"fd:{{??}}:{name}")]
        return {
            key: store.zrange(key, 0, -1, withscores=True)
            if store.type(key) == b"zset"
            else store.hgetall(key)
            for key in keys
        }

    ann, bo, _ = await new_players(api)
    await new_player(api, request_id=new_id())
    await player_call(api, "RenamePlayer", ann.token, name="Annette", request_id=new_id())
    before = derived()
    store.delete(*before)
    log = stream_key(bo.player.id, "player-log")
    [(entry_id, fields)] = store.xrange(log)
    store.delete(log)
    store.xadd(log, fields | {b"event": fields[b"event"].replace(b'_hash":"', b'_hash":"0')}, entry_id)

    rebuilt = await command(processes, "rebuild", "--redis", redis_url)
    assert derived() == before and rebuilt.stdout.endswith(" 4 players.\n")
    assert (rebuilt.returncode, rebuilt.stderr) == (1, f"Player {bo.player.id} is halted: event 1 fails.\n")
    assert await who(api, ann.token) == ann.player.id
