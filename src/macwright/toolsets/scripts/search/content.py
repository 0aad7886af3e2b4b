"""Telling what a request asks for from the content that it dictates.

"Remind me to empty the trash" asks for a reminder. The rest could be anything, so it is not searched.
"""

import re

from macwright.toolsets.scripts.search.tokenizer import POLITE_OPENING

_NEW = r"(?:add|create|make|new|schedule|set|set up|start|take|write)(?: me)?(?: an?)?(?: new| quick)?"
_TO_DO_IT = r"to(?! (?:my|the|this)\b)"
_MESSAGE = r"\b(?:text|imessage|sms|e-?mail|message)\b"
_STORED_ITEMS = r"\b(?:e-?mails?|mail|notes?|texts?|files?|photos?)"
# After "text" or "message", these show that it is a noun: "text to speech", "message box".
_NOUN_FOLLOWS = (
    r"(?:about|and|app|attachments?|box|chats?|contacts?|count|dialog|documents?|edit|editor|field|files?|"
    r"from|history|in|input|messages?|moments|of|on|search|size|stats|that|to|with)\b"
)
_NAMES_ANOTHER_APP = r".*\b(?:on|via) \w+\W*$"
_REMINDER = "remind me, create a reminder"
# Each matches a whole request, and comes with what is left to search for.
_FRAMES = [
    (re.compile(POLITE_OPENING + pattern, re.IGNORECASE), kept)
    for pattern, kept in (
        (r"remind me\b(?! (?:how|what|when|where|which|who)\b).*", _REMINDER),
        (r"(?:don.?t let me forget|i (?:need|have) to remember to)\b.*", _REMINDER),
        (rf"{_NEW} (?:reminder|to-?do) (?:about|that|{_TO_DO_IT})\b.*", _REMINDER),
        (rf"({_NEW} (?:reminder|note|event|task)) (?:about|called|named|that|titled|{_TO_DO_IT})\b.*", r"\1"),
        (r"(?:note|jot)(?: down)? that\b.*", "jot down a new note"),
        (r"(say|speak|announce|type) (?!(?:it|this|that|the|what|in|into)\b).*", r"\1 this text"),
        (rf"(?:text|txt|sms|imessage|message) (?!{_NOUN_FOLLOWS}|{_NAMES_ANOTHER_APP})\w.*", "send a text"),
        (rf"wechat (?!{_NOUN_FOLLOWS})\w.*", "send a wechat message"),
        (rf"((?:send|write) .{{0,60}}?{_MESSAGE}.{{0,60}}?) (?:that|to (?:ask|say|tell))\b.*", r"\1"),
        (r"(?:google(?! (?:chrome|docs?|drive)\b)|search (?:the web|online) for) .+", "search the web"),
        (r"(?:run|start|trigger) (?!.*\bkey(?:board)?\b)(?:.{0,80} )?shortcut\b.*", "run a shortcut"),
        (rf"((?:find|search)\b.{{0,30}}?{_STORED_ITEMS}) (?:about|for|mentioning) .+", r"\1 about"),
        (r"(launch|quit|fire up) (?-i:[A-Z])\w+\W*", r"\1 an app"),
        (r"(.+?) (?:saying|that says) .+", r"\1"),
    )
]
_QUOTED = re.compile(r'"[^"]*"|“[^“”]*”')


def without_content(request: str) -> str:
    """The request, less what it wants written, sent or looked for."""
    unquoted = _QUOTED.sub(" ", request)
    if any(map(str.isalpha, unquoted)):
        request = unquoted
    request = " ".join(request.split())
    for frame, kept in _FRAMES:
        if found := frame.fullmatch(request):
            return found.expand(kept)
    return request
