"""A tournament in the test room."""

import pytest

from tests.features.tournaments.cup import Cup


@pytest.fixture
def cup(room):
    return Cup(room)
