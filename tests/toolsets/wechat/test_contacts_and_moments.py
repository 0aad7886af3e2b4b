"""Friend requests and Moments."""

import pytest

from macwright.demo.wechat.content import Appearance, Faults
from macwright.demo.wechat.side_windows import FriendRequest
from tests.toolsets.wechat.world import World, chat

MEI = {"wechat_id": "mei_lin88", "confirm": True}


def world_with(appearance=None, **faults):
    return World([chat("Ann", "hi")], appearance, Faults(**faults))


@pytest.mark.parametrize(
    ("language", "ignores_set_value", "given", "expected"),
    [
        ("en", False, {}, {}),
        (
            "zh-Hans",
            True,
            {"friending_msg": "你好", "remark": "Mei", "hide_my_posts": True},
            {"greeting": "你好", "remark": "Mei", "hide_my_posts": True},
        ),
        ("zh-Hant", False, {"privacy": "Chats_Only"}, {"privacy": "chats_only"}),
        ("en", False, {"privacy": "all", "hide_their_posts": True}, {"hide_their_posts": True}),
    ],
)
def test_a_friend_request(use, language, ignores_set_value, given, expected):
    world = world_with(Appearance(language), ignores_set_value=ignores_set_value)
    assert use(world).call("wechat_add_contact", **MEI, **given)["outcome"] == "confirmed"
    assert (world.app.contacts.requests, len(world.app.windows())) == (
        [FriendRequest("mei_lin88", **expected)],
        1,
    )


@pytest.mark.parametrize(
    ("missing", "given"),
    [
        ("chats_only", {"privacy": "chats_only"}),
        ("hide_my_posts", {"hide_my_posts": True}),
        ("remark", {"remark": "M"}),
    ],
)
def test_it_stops_if_a_control_that_was_asked_for_is_missing(use, missing, given):
    world = world_with(lacks_controls=(missing,))
    client = use(world)
    error = client.error("wechat_add_contact", **MEI, **given)
    assert (error["stage"], "outcome" in error) == ("send_friend_request_window", False)
    assert (world.app.contacts.requests, len(world.app.windows()), world.app.contacts.search) == ([], 1, "")
    assert client.call("wechat_add_contact", **MEI)["outcome"] == "confirmed"


def test_boxes_that_were_never_there_do_not_prove_chats_only(use):
    world = world_with(dead_controls=("chats_only",), lacks_controls=("hide_my_posts",))
    error = use(world).error("wechat_add_contact", **MEI, privacy="chats_only")
    assert ("`chats_only`" in error["cause"], world.app.contacts.requests) == (True, [])


def test_a_contact_that_the_first_click_added_counts_as_a_request(use):
    client = use(world_with(adds_without_asking=True))
    assert client.error("wechat_add_contact", **MEI)["outcome"] == "unconfirmed"
    assert client.error("wechat_add_contact", **MEI)["code"] == "duplicate_send"


def test_a_request_is_not_confirmed_by_wechat_quitting(use):
    world = world_with()
    world.once(lambda _: world.app.contacts.requests, lambda: setattr(world.app, "is_running", False))
    assert use(world).call("wechat_add_contact", **MEI)["outcome"] == "unconfirmed"


def test_tags_unknown_ids_repeats_and_too_many_are_refused(use):
    world = world_with()
    world.app.contacts.accounts.add("second")
    client = use(world, wechat_requests_per_day=1)
    assert client.error("wechat_add_contact", **MEI, tags="work")["code"] == "unsupported"
    assert client.error("wechat_add_contact", **MEI | {"wechat_id": "nobody"})["code"] == "not_found"
    client.call("wechat_add_contact", **MEI)
    assert client.error("wechat_add_contact", **MEI)["code"] == "duplicate_send"
    assert client.error("wechat_add_contact", **MEI | {"wechat_id": "second"})["code"] == "rate_limited"
    assert len(world.app.contacts.requests) == 1


@pytest.mark.parametrize("appearance", [Appearance(), Appearance("zh-Hant", has_moments_button=False)])
def test_a_moment_is_posted(use, appearance):
    world = world_with(appearance)
    client = use(world)
    for text in ("First snow ❄️", "初雪\nagain"):
        assert client.call("wechat_post_moment", content=text, confirm=True)["outcome"] == "confirmed"
    assert world.app.moments.posts == ["First snow ❄️", "初雪\nagain"]


def test_publish_false_only_fills_the_editor(use):
    world = world_with()
    client = use(world, outward="deny")
    assert (
        client.call("wechat_post_moment", content="a draft", publish=False, confirm=True)["posted"] is False
    )
    assert (world.app.moments.text, world.app.moments.posts) == ("a draft", [])
    client = use(world)
    client.call("wechat_post_moment", content="a better one", publish=False)
    world.app.moments.text += ", says the user"
    assert client.error("wechat_post_moment", content="another", confirm=True)["code"] == "busy"
    world.app.moments.text = "a better one"
    client.call("wechat_post_moment", content="the best", confirm=True)
    assert world.app.moments.posts == ["the best"]


def test_a_moment_that_does_not_appear_is_unconfirmed(use):
    world = world_with(drops_sends=True)
    moments = world.app.moments
    world.once(lambda event: event == "click" and moments.text, lambda: moments.posts.append("Ann: look"))
    assert use(world).call("wechat_post_moment", content="ok", confirm=True)["outcome"] == "unconfirmed"
