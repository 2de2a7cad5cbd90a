"""The environment keeps to PettingZoo's API, and tells a seat only what it may know."""

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from facedown.engine import BadSetup, Dice
from facedown.rl import Environment, env
from facedown.rl.features import features_of
from facedown.rl.observations import hashed

SHORT = {"cockroach": {"losing_count": 2}, "cosmic": {"hands": 2}, "liars-dice": {"dice": 2}}
every_game = pytest.mark.parametrize("game", SHORT)


def play_out(table, seed):
    """Each agent's last reward, whether it was terminated, and its info."""
    table.reset(seed)
    random, ends = np.random.default_rng(seed), {}
    for agent in table.agent_iter():
        seen, reward, terminated, truncated, info = table.last()
        if terminated or truncated:
            ends[agent] = reward, terminated, info
        table.step(None if agent in ends else random.choice(np.flatnonzero(seen["action_mask"])))
    return ends


@every_game
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")  # once the game is over
@pytest.mark.filterwarnings("error::UserWarning:pettingzoo.test.seed_test")
def test_it_passes_pettingzoos_tests(game, liars_dice):
    api_test(env(game, 3, options=SHORT[game]), num_cycles=500)
    seed_test(lambda: env(game, 3, options=SHORT[game]))


def test_the_loser_of_cockroach_poker_pays_the_others():
    table = env("cockroach", 3, options=SHORT["cockroach"])
    ends = play_out(table, 1)
    loser = f"player_{int(table.unwrapped.game.loser[1:]) - 1}"
    assert ends.pop(loser) == (-1, True, {"place": 3, "score": None})
    assert list(ends.values()) == [(0.5, True, {"place": 1, "score": None})] * 2


def test_a_long_game_is_truncated_with_no_reward():
    assert list(play_out(env("cockroach", most_moves=3), 1).values()) == [(0, False, {})] * 3


@every_game
def test_an_observation_does_not_depend_on_hidden_cards(game, liars_dice):
    one, other = Environment(game, 3), Environment(game, 3)
    for table in (one, other):
        table.reset(5)
    seat = f"p{int(one.agent_selection[-1]) + 1}"
    other.game.redeal_unseen(seat, Dice(b"seed", "twin"))
    same = [
        np.array_equal(one.observe(agent)["observation"], other.observe(agent)["observation"])
        for agent in one.agents
    ]
    assert same == [agent == one.agent_selection for agent in one.agents]


def test_a_seat_learns_neither_of_anothers_draft_nor_of_its_secret_happenings():
    def third_seat_sees(card):
        table = Environment("cockroach", 3, encode=lambda seat, view, told: hashed(seat, {}, told))
        table.reset(2)
        seen = []
        for name in ("verb offer", "seat p2", f"name {table.game.hands['p1'][card]}", "name K"):
            table.step(table.action_names.index(name))
            seen.append({key: each.tolist() for key, each in table.observe("player_2").items()})
        return seen

    seen = third_seat_sees(0)
    assert seen == third_seat_sees(-1)
    assert seen[0] == seen[2] != seen[3]


def test_a_masked_action_is_refused_and_changes_nothing():
    table = env("cockroach")
    table.reset(0)
    before = table.last()[0]
    for action in (table.action_names.index("verb accept"), -1, 999, None):
        with pytest.raises(ValueError, match=r"masked\. Allowed now: \d+ \(verb offer\)"):
            table.step(action)
    assert all(np.array_equal(before[key], table.last()[0][key]) for key in before)


def test_bad_settings_are_named():
    with pytest.raises(BadSetup, match="3 to 12 seats"):
        env("cockroach", 2)
    with pytest.raises(BadSetup, match="no game 'bridge'"):
        env("bridge")


def test_features_count_words_and_scale_numbers():
    view = {"hand": ["K", "K", "7"], "pot": 7, "over": False, "chain": [{"claim": "2"}, {"claim": "9"}]}
    assert features_of(view) == {
        ("hand", "K"): 2,
        ("hand", "7"): 1,
        ("pot",): 3,
        ("chain", -2, "claim", "2"): 1,
        ("chain", -1, "claim", "9"): 1,
    }
