"""One small policy for each task. They measure the tools, not a model."""

import re
from collections.abc import Callable

from benchmarks.miniwob.page import Page, StuckError

_QUOTED = r'"(.+?)"'


def _enter(answer: Callable[[Page], str], skip: int = 0) -> Callable[[Page], None]:
    def policy(page: Page) -> None:
        page.fill(answer(page), skip=skip)
        page.submit()

    return policy


def _in_sequence(page: Page) -> None:
    page.click("ONE", "button")
    page.submit("TWO")


def _tick(role: str) -> Callable[[Page], None]:
    def policy(page: Page) -> None:
        for name in page.told(r"Select (.+) and\s*click").split(","):
            if name != "nothing":
                page.click(name.strip(), role)
                page.look()
        page.submit()

    return policy


def _close_dialog(page: Page) -> None:
    page.click("x" if page.is_blind else "Close", "button")


def _dialog_button(page: Page) -> None:
    name = page.told(_QUOTED)
    _close_dialog(page) if name.lower() == "x" else page.click(name, "button")


def _link_in_tabs(page: Page) -> None:
    link = page.told(_QUOTED)
    for number in (2, 3, 4):
        if page.click_word(link):
            return
        page.click(f"Tab #{number}")
        page.look()


def _expand(page: Page) -> None:
    page.click("Section #1")
    page.submit()


def _choose(page: Page) -> None:
    name = page.told(r"Select (.+) from")
    if page.is_blind:
        page.call("key", keys="tab")
        page.call("type", text=name)
    else:
        page.click("", "combo_box")
        page.look()
        page.click(name, "item")
    page.submit()


def _in_case(page: Page) -> str:
    text = page.told(_QUOTED)
    return text.upper() if "upper" in page.instruction else text.lower()


def _password_twice(page: Page) -> None:
    page.fill(*[page.told(_QUOTED)] * 2)
    page.submit()


def _log_in(page: Page) -> None:
    page.fill(page.told(f"username {_QUOTED}"), page.told(f"password {_QUOTED}"))
    page.submit("Login")


def _focus(page: Page) -> None:
    page.call("key", keys="tab") if page.is_blind else page.call("click", ref=page.fields()[0].ref)


def _table_value(page: Page) -> str:
    key = page.find(page.told(r"value of (.+?) into"))
    middle = key.y + key.height / 2
    beside = [
        line
        for line in page.body
        if line.x > key.x + key.width / 2 and line.y < middle < line.y + line.height
    ]
    return " ".join(line.name for line in beside)


def _sum(page: Page) -> str:
    written = "".join(line.name for line in page.body).replace(" ", "")
    if not (found := re.search(r"(\d+)([-+x×X*])(\d+)", written)):
        raise StuckError(written)
    left, right = int(found[1]), int(found[3])
    return str({"+": left + right, "-": left - right}.get(found[2], left * right))


def _unknown(page: Page) -> str:
    written = "".join(line.name for line in page.body).replace(" ", "").lower().replace("×", "x")
    if not (found := re.match(r"(x|\d+)([-+])(x|\d+)=(-?\d+)", written)):
        raise StuckError(written)
    sign, total = int(f"{found[2]}1"), int(found[4])
    return str(total - sign * int(found[3]) if found[1] == "x" else sign * (total - int(found[1])))


def _nth_word(page: Page) -> str:
    place = page.told(r"Find the (\w+)")
    words = " ".join(line.name for line in page.body if line.name != "Submit").split()
    return re.sub(r"\W", "", words[-1 if place == "last" else int(re.sub(r"\D", "", place)) - 1])


def _spin(page: Page) -> None:
    """It takes no keys, and its arrows are in neither channel. A screenshot shows them at the right edge."""
    wanted, shown = int(page.told(r"Select ?(-?\d+)")), (page.fields() or [page.find("0")])[0]
    for _ in range(abs(wanted)):
        page.call("click", point=[page.right - 47, shown.y + shown.height / 2 + (-10 if wanted > 0 else 10)])
    page.submit()


def _copy_and_paste(page: Page) -> None:
    page.call("key", keys="tab cmd+a cmd+c tab cmd+v")
    page.submit()


POLICIES: dict[str, Callable[[Page], object]] = {
    "click-test": lambda page: page.click("Click Me!", "button"),
    "click-test-2": lambda page: page.click("ONE", "button"),
    "click-button": lambda page: page.click(page.told(_QUOTED), "button"),
    "click-button-sequence": _in_sequence,
    "click-link": lambda page: page.click_word(page.told(_QUOTED)),
    "click-checkboxes": _tick("check_box"),
    "click-option": _tick("radio_button"),
    "click-dialog": _close_dialog,
    "click-dialog-2": _dialog_button,
    "click-tab": lambda page: page.click(page.told(r"(Tab ?#\d)")),
    "click-tab-2": _link_in_tabs,
    "click-collapsible": _expand,
    "choose-list": _choose,
    "enter-text": _enter(lambda page: page.told(_QUOTED)),
    "enter-text-dynamic": _enter(lambda page: page.told(_QUOTED)),
    "enter-text-2": _enter(_in_case),
    "enter-password": _password_twice,
    "login-user": _log_in,
    "focus-text": _focus,
    "read-table": _enter(_table_value),
    "simple-arithmetic": _enter(_sum),
    "simple-algebra": _enter(_unknown),
    "find-word": _enter(_nth_word),
    "copy-paste": _copy_and_paste,
    "use-spinner": _spin,
}
