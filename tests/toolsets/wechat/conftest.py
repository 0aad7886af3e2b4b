"""The fixture that connects a client to a fake WeChat."""

from contextlib import ExitStack

import pytest

from macwright.server.adapter import make_server
from tests.mcp_client import connected


@pytest.fixture
def use(home):
    """A function that starts a server on a `World`, and returns a client that is connected to it."""

    def use(world, user=None, **settings):
        world.clock.polls_sparingly = True
        app = world.serve(home, **settings)
        cleanup.callback(app.registry.close)
        return cleanup.enter_context(connected(make_server(app), elicitation_callback=user))

    with ExitStack() as cleanup:
        yield use
