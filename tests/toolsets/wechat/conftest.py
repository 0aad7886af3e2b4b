from contextlib import ExitStack

import pytest

from macwright.server.adapter import make_server
from tests.mcp_client import connected


@pytest.fixture
def use(home):
    """Gives a client that is connected to a server on this world."""

    def use(world, person=None, **settings):
        world.clock.is_thrifty = True
        app = world.serve(home, **settings)
        cleanup.callback(app.registry.close)
        return cleanup.enter_context(connected(make_server(app), elicitation_callback=person))

    with ExitStack() as cleanup:
        yield use
