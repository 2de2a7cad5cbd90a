"""From a game to its result, and from a ruling to its void."""

from tests.support.club_calls import leaderboard, rated_game, results, void
from tests.support.player_calls import new_players


async def test_a_rated_game_counts_once_audited_and_for_as_long_as_no_ruling_voids_it(api, jobs):
    table = await rated_game(api, *await new_players(api))
    assert await results(api) == await leaderboard(api) == []

    await jobs()
    [result] = await results(api)
    assert (result.table_id, result.rated, result.voided) == (table.id, True, False)
    before = await leaderboard(api)
    assert [(each.rank, each.player.name, each.games) for each in before] == [
        (1, "Annabel", 1),
        (2, "Boris", 1),
        (3, "Cyril", 1),
    ]

    await void(api, table)
    await jobs()
    assert (await results(api))[0].voided
    assert await leaderboard(api) == []

    await void(api, table, False)
    await jobs()
    assert await results(api) == [result]
    assert await leaderboard(api) == before
