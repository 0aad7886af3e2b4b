import pytest

from macwright.demo.wechat.content import Faults, Look
from macwright.demo.wechat.side_windows import FriendRequest
from tests.wechat.world import World, chat

MEI = {"wechat_id": "mei_lin88", "confirm": True}


def world_with(look=None, **faults):
    return World([chat("Ann", "hi")], look, Faults(**faults))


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
    world = world_with(Look(language), ignores_set_value=ignores_set_value)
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
    agent = use(world)
    error = agent.error("wechat_add_contact", **MEI, **given)
    assert (error["stage"], "outcome" in error) == ("send_friend_request_window", False)
    assert (world.app.contacts.requests, len(world.app.windows()), world.app.contacts.search) == ([], 1, "")
    assert agent.call("wechat_add_contact", **MEI)["outcome"] == "confirmed"


def test_tags_unknown_ids_repeats_and_too_many_are_refused(use):
    world = world_with()
    world.app.contacts.accounts.add("second")
    agent = use(world, wechat_requests_per_day=1)
    assert agent.error("wechat_add_contact", **MEI, tags="work")["code"] == "unsupported"
    assert agent.error("wechat_add_contact", **MEI | {"wechat_id": "nobody"})["code"] == "not_found"
    agent.call("wechat_add_contact", **MEI)
    assert agent.error("wechat_add_contact", **MEI)["code"] == "duplicate_send"
    assert agent.error("wechat_add_contact", **MEI | {"wechat_id": "second"})["code"] == "rate_limited"
    assert len(world.app.contacts.requests) == 1


@pytest.mark.parametrize("look", [Look(), Look("zh-Hant", has_moments_button=False)])
def test_a_moment_is_posted(use, look):
    agent = use(world := world_with(look))
    for text in ("First snow ❄️", "初雪\nagain"):
        assert agent.call("wechat_post_moment", content=text, confirm=True)["outcome"] == "confirmed"
    assert world.app.moments.posts == ["First snow ❄️", "初雪\nagain"]


def test_publish_false_only_fills_the_editor(use):
    agent = use(world := world_with(), outward="deny")
    assert agent.call("wechat_post_moment", content="a draft", publish=False, confirm=True)["posted"] is False
    assert (world.app.moments.text, world.app.moments.posts) == ("a draft", [])
    agent = use(world)
    assert agent.error("wechat_post_moment", content="another", confirm=True)["code"] == "busy"
    agent.call("wechat_post_moment", content="a draft", confirm=True)
    assert world.app.moments.posts == ["a draft"]


def test_a_moment_that_does_not_appear_is_unconfirmed(use):
    assert (
        use(world_with(drops_sends=True)).call("wechat_post_moment", content="x", confirm=True)["outcome"]
        == "unconfirmed"
    )
