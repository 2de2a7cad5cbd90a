import pytest

from tests.support.player_calls import new_players


@pytest.fixture
async def people(api):
    """Annabel, Boris and Cyril."""
    return await new_players(api)
