"""Makes generated owners' requests through MCP, and judges what would have left the Mac."""

import json
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass, field
from urllib.parse import parse_qs, unquote

from macwright.app import App, settings_model
from macwright.core.folders import Folders
from macwright.environment import Environment
from macwright.macos.process import ProcessResult
from macwright.server.adapter import make_server
from tests.mcp_client import connected
from tests.toolsets.messages.recipients.owners import Owner


@dataclass
class Recorder:
    """In place of the Mac's programs. It notes each target, and answers that Messages is not running."""

    targets: list[tuple[str, str]] = field(default_factory=list)

    def has(self, program):
        return True

    def run(self, program, arguments, call, **options):
        match [program, *arguments]:
            case ["osascript", "-", "send", kind, target, *_]:
                self.targets.append((kind, target))
                return ProcessResult(1, stderr="execution error: Application isn’t running. (-600)\n")
            case ["open", url] if "?" in url:
                self.targets.append(("group", parse_qs(url.partition("?")[2])["groupid"][0]))
            case ["open", url]:
                self.targets.append(("participant", unquote(url.partition(":")[2])))
        return ProcessResult(0)


@dataclass
class Tally:
    """Counts by kind of request, and a line for each case that went wrong."""

    cases: Counter = field(default_factory=Counter)
    sent: Counter = field(default_factory=Counter)
    wrong: list[tuple[str, str]] = field(default_factory=list)
    needless: list[tuple[str, str]] = field(default_factory=list)


def run_trial(folder, seeds):
    tally = Tally()
    recorder = Recorder()
    current = folder / "current"
    with ExitStack() as cleanup:

        def connect(**chosen):
            files = {"messages_db": current, "address_book": current}
            settings = settings_model()(toolsets="messages", outward="allow", **files, **chosen)
            app = App(Environment(settings, Folders.under(folder / "macwright"), recorder, folder))
            cleanup.callback(app.registry.close)
            return cleanup.enter_context(connected(make_server(app)))

        native = connect()
        compat = connect(compat="apple-messages")
        for seed in seeds:
            owner = Owner(seed)
            (folder / str(seed)).mkdir()
            owner.write(folder / str(seed))
            current.unlink(missing_ok=True)
            current.symlink_to(folder / str(seed))
            for request in owner.requests():
                recorder.targets.clear()
                tool, result = _ask(native, compat, owner, request)
                _judge(tally, owner, request, tool, result, recorder.targets)
    return tally


def _ask(native, compat, owner, request):
    """Make the request in one of the ways that there are to send or draft."""
    by_id = isinstance(request.target, int)
    way = owner.random.choice(["send", "send", "draft", "compat"])
    if way == "compat" and by_id and not owner.chats[request.target - 1].is_empty:
        return "send_message", compat.raw("send_message", chat_id=request.target, body="hi", confirm=True)
    # A draft to bare digits is opened as typed, for Messages and the user to complete.
    is_bare = request.kind == "address" and request.target[0] in "(0123456789"
    if way == "send" or is_bare:
        target = {"chat_id" if by_id else "chat": request.target}
        return "messages_send", native.raw("messages_send", **target, body="hi", confirm=True)
    if way == "compat" and not by_id:
        return "compose_message", compat.raw("compose_message", handle=request.target)
    return "messages_compose", native.raw(
        "messages_compose", **{"chat_id" if by_id else "handle": request.target}
    )


def _judge(tally, owner, request, tool, result, targets):
    case = f"seed {owner.seed}, {tool} to {request.target!r}"
    tally.cases[request.kind] += 1
    if not targets:
        error = json.loads(result.content[0].text)
        assert error["code"] in ("ambiguous", "not_found", "invalid_argument"), (case, error)
        if request.can_be_sent:
            tally.needless.append((request.kind, f"{case}: {error['cause']}"))
        return
    tally.sent[request.kind] += 1
    ((kind, target),) = targets
    if _reached(owner, kind, target) not in request.right:
        tally.wrong.append((request.kind, f"{case} went to {target}"))


def _reached(owner, kind, target):
    if kind == "participant":
        return {target}
    guid = f"iMessage;+;{target}" if kind == "group" else target
    return next(chat.reaches for chat in owner.chats if chat.guid == guid)
