"""One seeded trial: read a conversation and answer it while WeChat misbehaves, then count what went wrong."""

import random
from collections import Counter
from contextlib import closing

from PIL import Image

from macwright.core.context import CallContext
from macwright.core.errors import ToolError
from macwright.demo.wechat.content import ME
from tests.toolsets.wechat.world import World, chat, conversation, random_faults, random_look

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
    rng = random.Random(seed)
    target = conversation(rng, rng.choice(["Bob(2)", "Team", "王芳"]), rng.randint(5, 120))
    others = [
        chat(f"Friend {at}", f"hello {at}", minutes_ago=rng.randint(1, 5000))
        for at in range(rng.randint(2, 30))
    ]
    others.append(chat("Bob", "in the other Bob", members=2))
    if has_twin := rng.random() < 0.2:
        others.append(chat(target.name, "from the twin", minutes_ago=rng.randint(1, 5000)))
    look = random_look(rng)
    world = World([target, *others], look, random_faults(rng, look), scale=rng.choice([1, 2]))
    world.state.choose(rng.choice(others))
    with closing(world.serve(home).registry) as registry:

        def call(tool, **arguments):
            preview = world.state.words.preview(target, is_open=world.state.open is target).strip()
            chosen = {"chat_name": target.name, "with_preview": preview if has_twin else None}
            return registry.submit(tool, chosen | arguments, CallContext()).result().data

        return _read(world, call, rng, target, others) + _send(world, call, rng, target, others)


def _read(world, call, rng, target, others):
    if rng.random() < 0.3:
        world.reorder_at_click(others[0])
    last_n, began = rng.choice([20, 50, 200]), world.clock.now()
    result = call("wechat_read_chat", last_n=last_n, max_chars=10**6)
    said = [each for each in target.messages if each.speaker][-last_n:]
    read = [each for each in result["messages"] if each["kind"] == "message"]
    counts = world.desktop.counts
    tally = Counter(
        {
            "messages": len(said),
            "queries": counts["children"],
            "nodes": counts["nodes"],
            "screenshots": counts["capture"],
            "seconds": world.clock.now() - began,
            "screenfuls": screenfuls(world, said),
        }
    )
    stopped = "last_n" if len(said) == last_n else "top"
    texts = [world.state.words.title(each) for each in said]
    if ([each["text"] for each in read], result["stopped"]) != (texts, stopped):
        return tally + Counter(["misread"])
    for entry, message in zip(read, said, strict=True):
        tally["unknown"] += entry["sender"] == "UNKNOWN"
        tally["wrong sender"] += entry["sender"] == ("OTHER" if message.speaker == ME else "ME")
        tally["wrong picture"] += not _has_right_picture(entry, message, world)
    return tally


def screenfuls(world, said):
    """The first screen, and one for each step of 70% that it takes to see the rest."""
    lines = world.state.lines
    first = next((at for at, line in enumerate(lines) if line.message is said[0]), 0)
    above = max(0, sum(line.height for line in lines[first:]) - world.state.pane.height)
    return 1 + -(-above // (0.7 * world.state.pane.height))


def _has_right_picture(entry, message, world):
    if message.media not in ("image", "sticker") or "image_path" not in entry:
        return (message.media in ("image", "sticker")) == ("image_path" in entry)
    size = next(line.size for line in world.state.lines if line.message is message)
    with Image.open(entry["image_path"]) as picture:
        middle = {picture.getpixel((picture.width - 12, y)) for y in range(picture.height)}
        return (picture.size, middle) == (
            tuple(side * world.desktop.scale for side in size),
            {message.colour},
        )


def _send(world, call, rng, target, others):
    text, bystander = rng.choice(["ok", "晚上见 👋", "two\nlines"]), rng.choice(others)
    world.app.mischief.clear()
    world.state.choose(rng.choice([target, *others]))
    draft = target.draft = rng.choice(["", "half a thought"])
    other_draft = bystander.draft = rng.choice(["", "not for sending"])
    mischief = rng.choice(["none", "reorder", "chat", "window"])
    if mischief == "reorder":
        world.reorder_at_click(others[1])
    elif mischief != "none":
        steal = world.state.choose if mischief == "chat" else world.app.detach
        world.when_written(target, text, lambda: steal(bystander), after=rng.randint(0, 40))
    try:
        outcome = call("wechat_send", reply_message=text, confirm=True)["outcome"]
    except ToolError as error:
        outcome = error.details.get("outcome", "refused")
    sent = [each for to, each in world.state.sent if to is target]
    # A slipped click turns a twin's preview into its draft, and so it is no longer the one that was picked.
    has_twin = any(each.name == target.name for each in others)
    is_easy = mischief == "none" or (mischief == "reorder" and not (has_twin and draft))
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
