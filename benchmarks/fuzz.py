"""Feeds mutated input to the parsers. Any unexpected exception, or any slow input, is a finding."""

import argparse
import gzip
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, is_dataclass
from functools import partial
from pathlib import Path

from benchmarks.report import Report, duration
from macwright.appdata.errors import DecodeError
from macwright.appdata.notes.body import SkimmedBody
from macwright.appdata.notes.body import decode_body as decode_body_of_note
from macwright.appdata.notes.table import decode_table
from macwright.appdata.words.query import parse_words
from macwright.core.context import CallContext
from macwright.core.results import compact_json
from macwright.demo.messages.blobs import Url, attributed_body, binary_plist, keyed_archive, poll_payload
from macwright.demo.notes.blobs import CHECKLIST, NUMBER, Run, document, styled_text, table
from macwright.toolsets.classic.protocol.heartbeat import parse_heartbeat
from macwright.toolsets.classic.protocol.messages import parse_message
from macwright.toolsets.mail.mime.body import attachments_in, body_of, searchable_text
from macwright.toolsets.mail.mime.emlx import parse_emlx
from macwright.toolsets.mail.mime.parts import Part
from macwright.toolsets.mail.render.body import as_markdown, as_snippet
from macwright.toolsets.mail.render.quotations import Thread
from macwright.toolsets.messages.decode.balloons import LINK_BUNDLE, decode_card, decode_poll, decode_vote
from macwright.toolsets.messages.decode.body import decode_body
from macwright.toolsets.messages.decode.edits import decode_revisions
from macwright.toolsets.notes.markdown import Embedded, render_markdown
from macwright.toolsets.scripts.recipes.lexer import tokens
from macwright.toolsets.scripts.recipes.placeholders import Substitution
from macwright.toolsets.scripts.recipes.recipe import Language

SLOWEST_SECONDS = 1.0

_BODY = attributed_body(
    [
        ("é😀 ", {"__kIMTextBoldAttributeName": 1}),
        ("x", {"__kIMLinkAttributeName": Url("a://b"), "data": b"\1"}),
    ]
)
_POLL = {
    "orderedPollOptions": [{"optionIdentifier": "1", "text": "é"}],
    "votes": [{"voteOptionIdentifier": "1"}],
}
_LINK = {"richLinkMetadata": {"title": "é😀", "URL": Url("a://b"), "specialization": {"artist": "c"}}}
_EDITS = {"otr": {"0": {}}, "rp": [0], "ec": {"0": [{"d": 1.5, "t": _BODY}]}}
_RUNS = [
    Run("é😀\n", CHECKLIST, indent=1, ticked=True),
    Run("a\u2028b\n", NUMBER, quoted=True, weight=3, link="https://a.b"),
    Run("\ufffc", attachment=("A", "com.apple.notes.table")),
]
_NOTE = document(styled_text(_RUNS))
_NOTE_WITH_A_TABLE = decode_body_of_note(_NOTE)
_TABLE = table([["a|b", _RUNS[1]], ["", _RUNS[2]]])
_MAIL = (
    b"Content-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\n"
    b"<style>@media (min-width:1px) { p > .a { color: hsl(0 0% 99%) } }</style>"
    b"<ol start=2><li><a href=a:b>c</a></ol><table><tr><th>a<td><p>"
    b"<b class=a style='font: 1e1px/1 a; background: #ff0 url(a)'>d</table>\n--b\n"
    b"Content-Type: text/plain; format=flowed\nContent-Transfer-Encoding: quoted-printable\n\n"
    b"> a \n> =C3=A9\n--b\nContent-Type: message/rfc822\n\nSubject: =?utf-8?B?w6k=?=\n"
    b"Content-Type: a/b; name*0*=utf-8''%C3; name*1*=%A9\n\n--b--\n"
)
_REPLY = (
    b"BRIDGE 0.1\rSEQ 00007\rSTATUS ok\rWINDOW 0|App|A|b|1,2,3,4|front\rMENUBAR 0|File\r"
    b"MENUITEM 1|Save|1|Cmd-S\rFILEENTRY 0|Icon\r|icon|MACS|0|0\rCOUNT 1\r"
    b"TITLE a\rBOUNDS 1,2,3,4\rRESULT text\rTEXT a\r+b\rLENGTH 3\r---\r"
)
_HEARTBEAT = b"BRIDGE 0.1\rUPTIME 12\rTICKS 7\rFRONTAPP Finder\rFREEMEM 9\rCAPS modifiers,x\r---\r"
_SCRIPT = (
    b'set a to --MCP_INPUT:a -- "\n(* (* " *) *) f("--MCP_ARG_1", "x ${inputData.a} \\" y", |b"|) # c\n'
    b"/* ' */ g('$${arguments[0]}', `${h(`${inputData.a}`)}`, /[\"/]/.test(a / 2)) // `\n"
)
_HOSTILE = "\"'`\\ ${x} */ *) |\n\r\u2028 --MCP_INPUT:a"


def fill(language: Language, blob: bytes) -> None:
    """Whatever the script, a value must not change what is code in it."""

    def code(value: str) -> list[str]:
        filled = Substitution(language, {"a": value}, [value]).apply(blob.decode(errors="replace"))
        return [token.text for token in tokens(filled, language) if token.kind == "code"]

    assert code(_HOSTILE) == code("plain")


def show_note(content: bytes) -> str:
    """The input is what is inside the compression, since a change outside it would only fail the checksum."""
    blob = gzip.compress(content, compresslevel=1)
    skimmed = SkimmedBody(blob)
    skimmed.links()
    body = decode_body_of_note(blob)
    assert body.text == skimmed.text
    return render_markdown(body, lambda _reference: Embedded("name", "attachment:1"))


def show_table(content: bytes) -> str:
    rows = decode_table(gzip.compress(content, compresslevel=1))
    return render_markdown(_NOTE_WITH_A_TABLE, lambda _reference: Embedded("", rows=rows))


def show_mail(content: bytes) -> str:
    root = parse_emlx(content).root
    names = [part.headers.filename + part.header("Content-Id") for part in attachments_in(root)]
    pieces = body_of(root, Part.content)
    call = CallContext()
    words = "".join(map(searchable_text, pieces)) + as_snippet(pieces, parse_words("a"), call)
    text = as_markdown(pieces, call)
    thread = Thread(call)
    return "".join([*names, words, *(thread.without_repeats("a", each) for each in (text, text))])


def read_sample(path: Path) -> bytes:
    content = path.read_bytes()
    return gzip.decompress(content) if path.name.endswith("_gzipped.bin") else content


# Each parser, a seed of our own, and where real samples for it are.
TARGETS: dict[str, tuple[Callable[[bytes], object], bytes, str | None]] = {
    "Body": (decode_body, _BODY, "typedstream/*"),
    "Edits": (decode_revisions, binary_plist(_EDITS), "edited_message/*"),
    "Card": (partial(decode_card, LINK_BUNDLE), keyed_archive(_LINK), "*/*.plist"),
    "Poll": (decode_poll, poll_payload(_POLL), "app_message/*"),
    "Vote": (decode_vote, poll_payload(_POLL), "app_message/*"),
    "Note": (show_note, gzip.decompress(_NOTE), "../apps/notes/blobs/*"),
    "Table": (show_table, gzip.decompress(_TABLE), "../apps/notes/blobs/*table*"),
    "Mail": (show_mail, b"%d\n%s" % (len(_MAIL), _MAIL), "../apps/mail/emlx/Messages/*"),
    "Reply": (parse_message, _REPLY, None),
    "Heartbeat": (partial(parse_heartbeat, modified=0), _HEARTBEAT, None),
    "AppleScript": (partial(fill, "applescript"), _SCRIPT, None),
    "JavaScript": (partial(fill, "javascript"), _SCRIPT, None),
}


def mutate(blob: bytes, chance: random.Random) -> bytes:
    changed = bytearray(blob)
    for _ in range(chance.choice((1, 1, 2, 8))):
        start, other = chance.randint(0, len(changed)), chance.randint(0, len(changed))
        tag, piece = bytes([chance.randrange(0x80, 0xA0)]), changed[other : other + chance.randint(1, 40)]
        insertion = chance.choice((chance.randbytes(1), tag, b"\xff" * 4, b"", piece, piece * 200))
        changed[start : start + chance.choice((0, 1, len(insertion)))] = insertion
    return bytes(changed)


def fuzz(
    decode: Callable[[bytes], object], seeds: list[bytes], seconds: float, seed: int
) -> tuple[int, float]:
    chance, deadline, count, slowest = random.Random(seed), time.monotonic() + seconds, 0, 0.0
    while time.monotonic() < deadline:
        blob, began = mutate(chance.choice(seeds), chance), time.process_time()
        try:
            with suppress(DecodeError):
                decoded = decode(blob)
                compact_json(
                    asdict(decoded) if is_dataclass(decoded) else decoded
                )  # It must reach a client, too.
        except Exception as error:
            error.add_note(f"The input was {blob!r}")
            raise
        count, slowest = count + 1, max(slowest, time.process_time() - began)
    return count, slowest


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=15, help="for each parser")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--samples", type=Path, help="a folder of real blobs; see docs/verification.md")
    parser.add_argument("--only", nargs="+", choices=TARGETS)
    options = parser.parse_args()
    report = Report("Parser", "Inputs", "Slowest")
    for name, (decode, own, pattern) in TARGETS.items():
        if options.only and name not in options.only:
            continue
        samples = sorted(options.samples.glob(pattern)) if options.samples and pattern else []
        real = [read_sample(path) for path in samples]
        count, slowest = fuzz(decode, [own] * max(1, len(real)) + real, options.seconds, options.seed)
        report.row(name, f"{count:,}", duration(slowest), target="< 1 s", met=slowest < SLOWEST_SECONDS)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
