"""Finding the link that joins a video call, among an invitation's logos, help pages and redirects."""

import re
from urllib.parse import unquote

# Each service's hosts, with the start of a path that joins a call.
_JOIN_PATHS = {
    "zoom.us zoom.com zoom.com.cn zoomgov.com": r"(?:[jsw]|my|wc)/",
    "meet.google.com": r"lookup/|\w+-\w+-\w+",
    "teams.microsoft.com teams.microsoft.us teams.live.com teams.cloud.microsoft": r"l/meetup-join/|meet/",
    "webex.com": r"[\w-]+/j\.php|meet/|join/|wbxmjs/joinservice/",
    "facetime.apple.com": r"join",
    "gotomeeting.com": r"join/",
    "meeting.tencent.com": r"dm/|[ps]/",
    "chime.aws meet.goto.com": r"[\w-]+(?:$|\?)",
    "meet.jit.si whereby.com": r"[\w-]+",
}
_JOIN_LINK = re.compile(
    "|".join(
        rf"https?://(?:[\w-]+\.)*{re.escape(host)}/(?:{path})"
        for hosts, path in _JOIN_PATHS.items()
        for host in hosts.split()
    ),
    re.IGNORECASE,
)
# Only ASCII, since Chinese text follows a link with no space.
_LINK = re.compile(r"https?://[\w#$%&()*+,./:;=?@!~-]*[\w#$%&*+/=@~-]", re.IGNORECASE | re.ASCII)
# Outlook's Safe Links and Google Calendar wrap every link, and percent-encode its passcode.
_REDIRECT = re.compile(
    r"https://(?:[\w-]+\.safelinks\.protection\.outlook\.com/[^?]*\?url|www\.google\.com/url\?q)=([^&]+)"
)
_MAX_REDIRECTS = 3


def find_meeting_link(text: str) -> str:
    """The first one, or an empty string."""
    for found in _LINK.finditer(text):
        link = found[0].replace("&amp;", "&")  # Notes may be HTML.
        for _ in range(_MAX_REDIRECTS):
            if redirect := _REDIRECT.match(link):
                link = unquote(redirect[1])
        if _JOIN_LINK.match(link):
            return link
    return ""
