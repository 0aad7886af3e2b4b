"""One seeded trial: read a conversation and answer it while WeChat misbehaves, then count what went wrong."""

import math
import random
from collections import Counter
from contextlib import closing

from PIL import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.demo.wechat.content import ME
from tests.toolsets.wechat.world import World, chat, conversation, random_appearance, random_faults

FAULTS = (
    "misread",
    "wrong sender",
    "wrong picture",
    "wrong chat",
    "sent twice",
    "false outcome",
    "lost draft",
    "needless doubt",
)


def trial(seed, home):
    """Run one trial, and return a tally of its `FAULTS`, its outcomes and its costs."""
    rng = random.Random(seed)
    target = conversation(rng, rng.choice(["Bob(2)", "Team", "王芳"]), rng.randint(5, 120))
    others = [
        chat(f"Friend {at}", f"hello {at}", minutes_ago=rng.randint(1, 5000))
        for at in range(rng.randint(2, 30))
    ]
    others.append(chat("Bob", "in the other Bob", members=2))
    if has_namesake := rng.random() < 0.2:
        others.append(chat(target.name, "from the twin", minutes_ago=rng.randint(1, 5000)))
    appearance = random_appearance(rng)
    world = World([target, *others], appearance, random_faults(rng, appearance), scale=rng.choice([1, 2]))
    world.state.choose(rng.choice(others))
    with closing(world.serve(home).registry) as registry:

        def call(tool, **arguments):
            preview = world.state.words.preview(target, is_open=world.state.open is target).strip()
            chosen = {"chat_name": target.name, "with_preview": preview if has_namesake else None}
            return registry.submit(tool, chosen | arguments, CallContext()).result().data

        return _read(world, call, rng, target, others) + _send(world, call, rng, target, others)


def _read(world, call, rng, target, others):
    if rng.random() < 0.3:
        world.reorder_at_click(others[0])
    last_n = rng.choice([20, 50, 200])
    began = world.clock.now()
    result = call("wechat_read_chat", last_n=last_n, max_chars=10**6)
    expected = [each for each in target.messages if each.speaker][-last_n:]
    read = [each for each in result["messages"] if each["kind"] == "message"]
    counts = world.desktop.counts
    tally = Counter(
        {
            "messages": len(expected),
            "queries": counts["children"],
            "nodes": counts["nodes"],
            "screenshots": counts["capture"],
            "seconds": world.clock.now() - began,
            "screenfuls": screenfuls(world, expected),
        }
    )
    stopped = "last_n" if len(expected) == last_n else "top"
    texts = [world.state.words.title(each) for each in expected]
    if ([each["text"] for each in read], result["stopped"]) != (texts, stopped):
        return tally + Counter(["misread"])
    for entry, message in zip(read, expected, strict=True):
        tally["unknown"] += entry["sender"] == "UNKNOWN"
        tally["wrong sender"] += entry["sender"] == ("OTHER" if message.speaker == ME else "ME")
        tally["wrong picture"] += not _has_right_picture(entry, message, world)
    return tally


def screenfuls(world, expected):
    """The first screen, and one for each step of 70% that it takes to see the rest."""
    rows = world.state.rows
    first = next((at for at, row in enumerate(rows) if row.message is expected[0]), 0)
    above = max(0, sum(row.height for row in rows[first:]) - world.state.message_area.height)
    return 1 + math.ceil(above / (0.7 * world.state.message_area.height))


def _has_right_picture(entry, message, world):
    if message.media not in ("image", "sticker") or "image_path" not in entry:
        return (message.media in ("image", "sticker")) == ("image_path" in entry)
    size = next(row.bubble_size for row in world.state.rows if row.message is message)
    with Image.open(entry["image_path"]) as picture:
        middle = {picture.getpixel((picture.width - 12, y)) for y in range(picture.height)}
        return (picture.size, middle) == (
            tuple(side * world.desktop.scale for side in size),
            {message.colour},
        )


def _send(world, call, rng, target, others):
    text = rng.choice(["ok", "晚上见 👋", "two\nlines"])
    bystander = rng.choice(others)
    world.app.hooks.clear()
    world.state.choose(rng.choice([target, *others]))
    draft = target.draft = rng.choice(["", "half a thought"])
    other_draft = bystander.draft = rng.choice(["", "not for sending"])
    interference = rng.choice(["none", "reorder", "chat", "window"])
    if interference == "reorder":
        world.reorder_at_click(others[1])
    elif interference != "none":
        take_focus = world.state.choose if interference == "chat" else world.app.detach
        world.when_written(target, text, lambda: take_focus(bystander), after=rng.randint(0, 40))
    try:
        outcome = call("wechat_send", reply_message=text, confirm=True)["outcome"]
    except ToolError as error:
        outcome = error.details.get("outcome", "refused")
    sent = [each for to, each in world.state.sent if to is target]
    # A slipped click turns a namesake's preview into its draft, so it is no longer the one that was picked.
    has_namesake = any(each.name == target.name for each in others)
    is_easy = interference == "none" or (interference == "reorder" and not (has_namesake and draft))
    return Counter(
        {
            f"send {outcome}": 1,
            "wrong chat": len(world.state.sent) - len(sent),
            "sent twice": len(sent) > 1,
            "false outcome": sent != {"confirmed": [text], "refused": []}.get(outcome, sent),
            "lost draft": (target.draft, bystander.draft) != (draft, other_draft),
            "needless doubt": outcome != "confirmed" and is_easy,
        }
    )
