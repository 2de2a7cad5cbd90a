"""The RPCs by which the admin mutes and bans players, and reads the log of that."""

import structlog

from facedown.moderation.acts import ACTS, ActStreams
from facedown.moderation.ids import new_id, player_of
from facedown.moderation.messages import act_message, sanction_kind
from facedown.players.directory import Directory, known
from facedown.players.events import Sanctioned
from facedown.players.fold import Player, State, Tombstone
from facedown.players.sanctions import Act
from facedown.players.store import SANCTIONED
from facedown.players.upkeep import Upkeep
from facedown.store import indexes
from facedown.table.refusals import Refusal
from facedown.v1 import moderation_service_pb2 as pb
from facedown.worker.context import WorkerContext
from facedown.worker.credentials import Caller
from facedown.worker.limits import one_line
from facedown.worker.pages import Page

LONGEST_REASON = 200
LONGEST_SANCTION = 3653 * 86400  # seconds
MOST_ACTS = 1000  # on one player, after which a sanction can still be lifted, or imposed for good

logger = structlog.get_logger()


class SanctionCalls:
    def __init__(self, worker: WorkerContext, directory: Directory, upkeep: Upkeep) -> None:
        self._worker, self._directory, self._upkeep = worker, directory, upkeep
        self._acts = ActStreams(directory.streams.servers)

    async def impose_sanction(
        self, request: pb.ImposeSanctionRequest, caller: Caller
    ) -> pb.ImposeSanctionResponse:
        caller.require_admin()
        if not (request.for_good or 0 < request.seconds <= LONGEST_SANCTION):
            raise Refusal("BAD_REQUEST", "A sanction lasts from a second to ten years, or is for good.")
        if not (reason := one_line(request.reason, "reason", LONGEST_REASON)):
            raise Refusal("BAD_REQUEST", "A sanction needs a reason, which the player is told.")
        action = Sanctioned(
            act="", sanction=sanction_kind(request.kind), reason=reason, seconds=request.seconds
        )
        return pb.ImposeSanctionResponse(act=await self._act(request.player_id, request.request_id, action))

    async def lift_sanction(self, request: pb.LiftSanctionRequest, caller: Caller) -> pb.LiftSanctionResponse:
        caller.require_admin()
        reason = one_line(request.reason, "reason", LONGEST_REASON)
        action = Sanctioned(act="", sanction=sanction_kind(request.kind), reason=reason, lifts=True)
        return pb.LiftSanctionResponse(act=await self._act(request.player_id, request.request_id, action))

    async def list_moderation_acts(
        self, request: pb.ListModerationActsRequest, caller: Caller
    ) -> pb.ListModerationActsResponse:
        self._worker.limits.count("player_reads", caller)
        page = Page.of(request)
        if request.player_id or not caller.is_admin:
            acts, token = await self._of_player(request.player_id, caller, request.only_in_force, page)
        else:
            acts, token = await (self._in_force if request.only_in_force else self._log)(page)
        return pb.ListModerationActsResponse(acts=acts, next_page_token=token)

    async def _act(self, player_id: str, request_id: str, action: Sanctioned) -> pb.ModerationAct:
        state = known(await self._directory.cache.read(player_id))
        content = action.model_dump_json().encode()
        act_id, request = new_id(self._worker.credentials, player_id, "moderation", request_id, content)
        action = action.model_copy(update={"act": act_id})
        if not _find(state, act_id):
            _checked(action, state, self._directory.now(player_id))
            await self._acts.note(action)
        head = await self._directory.cache.write(player_id, lambda *at: _checked(action, *at), request)
        logger.info("a sanction is lifted" if action.lifts else "a sanction is imposed", act=act_id)
        await self._upkeep.rotate_now(player_id, self._worker.rooms.tasks)
        return self._message(_find(head, act_id) or Act(action, self._directory.now(player_id)), head)

    async def _of_player(
        self, player_id: str, caller: Caller, only_in_force: bool, page: Page
    ) -> tuple[list[pb.ModerationAct], str]:
        _, state = await self._directory.subject(player_id, caller)
        acts = [each for each in self._messages(state) if each.in_force or not only_in_force]
        by_id = {each.id: each for each in acts}
        ids, token = page.cut([(each.create_time.ToMilliseconds(), each.id) for each in acts])
        return [by_id[each] for each in ids], token

    async def _in_force(self, page: Page) -> tuple[list[pb.ModerationAct], str]:
        found = await indexes.newest(self._acts.servers, SANCTIONED, page.size + 1, page.before)
        ids, token = page.cut([(ends, each) for ends, each in found if ends > self._directory.now(each)])
        states = [await self._directory.cache.read(each) for each in ids]
        return [act for state in states for act in self._messages(state) if act.in_force], token

    async def _log(self, page: Page) -> tuple[list[pb.ModerationAct], str]:
        ids, token = page.cut(await indexes.newest(self._acts.servers, ACTS, page.size + 1, page.before))
        acts = []
        for act_id in ids:
            state = await self._directory.cache.read(player_of(act_id))
            is_deleted = isinstance(state, Tombstone)
            if act := (await self._acts.load(act_id)).state if is_deleted else _find(state, act_id):
                acts.append(self._message(act, state))
        return acts, token

    def _messages(self, state: State | None) -> list[pb.ModerationAct]:
        return [self._message(act, state) for act in state.acts] if isinstance(state, Player) else []

    def _message(self, act: Act, state: State | None) -> pb.ModerationAct:
        return act_message(act, state, self._directory.now(act.action.act))


def _find(state: State | None, act_id: str) -> Act | None:
    acts = state.acts if isinstance(state, Player) else ()
    return next((act for act in acts if act.action.act == act_id), None)


def _checked(action: Sanctioned, state: State | None, now: int) -> Sanctioned:
    if not isinstance(state, Player):
        raise Refusal("WRONG_STATE", "That player has been deleted.")
    if action.lifts and not state.sanction(action.sanction, now):
        raise Refusal("WRONG_STATE", f"That player is under no {action.sanction}.")
    if action.seconds and len(state.acts) >= MOST_ACTS:
        raise Refusal("LIMIT_REACHED", f"After {MOST_ACTS:,} acts on a player, a sanction must be for good.")
    return action
