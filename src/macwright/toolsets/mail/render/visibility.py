"""Whether a person who opens a message would see an element's text, judging by its CSS."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError
from tinycss2.color4 import parse_color

_SMALLEST_FONT_PIXELS = 3
_FAINTEST = 0.1
"""The least opacity, and the least difference in any colour channel, that can be read."""
_OFF_SCREEN_PIXELS = -500
_WINDOW_PIXELS = 800
_SMALL_BOX_PIXELS = 16
"""A shift in percent goes by the element's own size, which is not known."""
_SMALLEST_SCALE = 0.15
_PIXELS_PER_UNIT = {"": 1, "px": 1, "pt": 4 / 3, "pc": 16, "in": 96, "cm": 37.8, "mm": 3.78, "rem": 16}

# In the matcher's steps, each of which takes about a tenth of a microsecond.
_STEPS_PER_SELECTOR = 500
_STEPS_PER_MATCH = 50

_OFFSETS = ("left", "top", "right", "text-indent", "margin-left", "margin-top")
_SIZES = ("height", "max-height", "width", "max-width")
_OVERFLOWS = ("overflow", "overflow-x", "overflow-y")
_PROPERTIES = frozenset(
    {*_OFFSETS, *_SIZES, *_OVERFLOWS, "display", "visibility", "opacity", "clip", "clip-path", "transform"}
    | {"font", "font-size", "color", "background", "background-color", "background-image", "white-space"}
    | {"-webkit-text-fill-color", "content-visibility", "filter", "scale", "translate", "zoom"}
)
_ATTRIBUTE_PROPERTIES = {"color": "color", "text": "color", "bgcolor": "background-color"}
_NEVER_DRAWN = ("audio", "datalist", "defs", "desc", "metadata", "rp", "video")
"""Elements whose text is a description, or is only for programs that cannot show the element."""
_TAGS_WITH_A_STYLE = frozenset({"dialog", "pre", *_NEVER_DRAWN})
_STYLED_ELEMENTS = ", ".join(
    [
        "[style], [hidden], [popover], [color], [text], [bgcolor], [background], dialog, img[alt]",
        *_NEVER_DRAWN,
    ]
)
_LENGTH = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)([a-z%]*)")
_FONT_SIZE = re.compile(r"(?:^|\s)(0|[\d.]+[a-z%]+)(?=[\s/])")
_SCALING = re.compile(r"scale[xy]?\(([^()]*)\)")
_CLIPS_TO_NOTHING = re.compile(r"circle\(0(?:px|%)?[ )]|rect\((?:[01](?:px)?[ ,]*){4}\)|inset\((?:50|100)%\)")
_FILTER_OPACITY = re.compile(r"opacity\(([^()]*)\)")
_TRANSLATION = re.compile(r"translate\w*\(([^()]*)\)")
_WIDTH_CONDITION = re.compile(r"(min|max)-(?:device-)?width\s*:\s*(\d{1,9})")
_BETWEEN_COMPOUNDS = re.compile(r"[\s>+~]+")

Colour = tuple[float, float, float, float]
Declarations = Mapping[str, tuple[str, bool]]
"""Each property's value, and whether it is `!important`."""


class TooCostlyError(Exception):
    """Working out a message's appearance could take long, or much memory."""


class Appearance(NamedTuple):
    """What an element's text looks like, as far as it decides whether the text can be read."""

    is_removed: bool = False
    """Nothing inside can undo this."""
    is_invisible: bool = False
    font_pixels: float = 16
    colour: Colour = (0, 0, 0, 1)
    fill: Colour | None = None
    """WebKit, which draws Mail's messages, paints letters in this instead of `colour`."""
    background: Colour | None = (1, 1, 1, 1)
    """None behind a picture, which could be of any colour."""
    keeps_spaces: bool = False
    is_hidden: bool = False
    """The text cannot be read, for any of these reasons."""


class Styles:
    """The CSS of one document."""

    def __init__(self, tree: LexborHTMLParser, max_steps: float) -> None:
        """Raises TooCostlyError if matching the selectors could take more than `max_steps`."""
        rules = _rules_in(tree)
        if rules and _most_steps(tree, [selector for selector, _ in rules]) > max_steps:
            raise TooCostlyError
        self._rules = [declarations for _, declarations in rules]
        self._rules_by_element: dict[int, list[int]] = {}
        self._known: dict[object, Appearance] = {}
        for number in sorted(range(len(rules)), key=lambda number: _specificity(rules[number][0])):
            with suppress(SelectolaxError):  # A browser also skips a selector that it does not know.
                for element in tree.css(rules[number][0]):
                    self._rules_by_element.setdefault(element.mem_id, []).append(number)
                    max_steps -= _STEPS_PER_MATCH
            max_steps -= _STEPS_PER_SELECTOR
            if max_steps < 0:
                raise TooCostlyError

    def appearance(self, element: LexborNode, tag: str, inherited: Appearance) -> Appearance:
        attributes = element.attributes
        rules = self._rules_by_element.get(element.mem_id, ())
        if not attributes and not rules and tag not in _TAGS_WITH_A_STYLE:
            return inherited
        # A message repeats a few kinds of element many times.
        kind = tag, tuple(rules), inherited, *attributes.items()
        if kind not in self._known:
            sources = [_implied_by(tag, attributes), *(self._rules[number] for number in rules)]
            sources.append(_declarations(attributes.get("style") or ""))
            self._known[kind] = _apply(_cascade(sources), inherited)
        return self._known[kind]


def can_hide_text(tree: LexborHTMLParser) -> bool:
    """False if no text could be hidden whichever elements the styles fell on, which is quick to tell."""
    sources = [declarations for _, declarations in _rules_in(tree)]
    for tag, pairs in {
        (each.tag or "", tuple(each.attributes.items())) for each in tree.css(_STYLED_ELEMENTS)
    }:
        attributes = dict(pairs)
        sources += [_implied_by(tag, attributes), _declarations(attributes.get("style") or "")]
    return not all(_is_harmless(_cascade([source])) for source in sources if source)


@lru_cache(maxsize=1024)
def _is_harmless(declared: tuple[tuple[str, str], ...]) -> bool:
    """Whether it leaves even the smallest text readable, and gives no other style a way to hide it."""
    plain = Appearance(font_pixels=_SMALLEST_FONT_PIXELS)
    result = _apply(declared, plain)
    clips = any(name in _OVERFLOWS for name, _ in declared)
    return not result.is_hidden and result.background == plain.background and not clips


def _rules_in(tree: LexborHTMLParser) -> list[tuple[str, Declarations]]:
    return [rule for sheet in tree.tags("style") for rule in _rules_in_sheet(sheet.text())]


def _cascade(sources: list[Declarations]) -> tuple[tuple[str, str], ...]:
    """The last value of each property, unless an earlier one is `!important` and it is not."""
    winners: dict[str, tuple[str, bool]] = {}
    for source in sources:
        for name, (value, is_important) in source.items():
            if is_important or not winners.get(name, ("", False))[1]:
                winners[name] = value, is_important
    return tuple((name, value) for name, (value, _) in winners.items())


def _implied_by(tag: str, attributes: Mapping[str, str | None]) -> Declarations:
    """What a browser's own style sheet and HTML's old attributes give an element."""
    implied = {}
    is_closed = "popover" in attributes or (tag == "dialog" and "open" not in attributes)
    if "hidden" in attributes or is_closed or tag in _NEVER_DRAWN:
        implied["display"] = "none"
    if tag == "img" and any(attributes.get(side) in ("0", "1") for side in ("width", "height")):
        implied["visibility"] = "hidden"
    if tag == "a" and "href" in attributes:
        implied["color"] = "blue"
    if tag == "pre":
        implied["white-space"] = "pre"
    if attributes.get("background"):
        implied["background-image"] = "url()"
    for attribute, name in _ATTRIBUTE_PROPERTIES.items():
        if value := attributes.get(attribute):
            implied[name] = value if _colour(value) else f"#{value}"
    return {name: (value, False) for name, value in implied.items()}


@lru_cache(maxsize=1024)
def _apply(declared: tuple[tuple[str, str], ...], inherited: Appearance) -> Appearance:
    style = dict(declared)
    colour = _colour(style.get("color", "")) or inherited.colour
    fill = _colour(style.get("-webkit-text-fill-color", "")) or inherited.fill
    named_background = style.get("background-color", "")
    background = colour if named_background == "currentcolor" else _colour(named_background)
    if "(" in style.get("background-image", ""):
        background = None
    elif not background or background[3] < 0.5:
        background = inherited.background
    font_pixels = _pixels(style.get("font-size", ""), inherited.font_pixels)
    if font_pixels is None:  # A keyword, such as `small`, is a size that can be read.
        font_pixels = inherited.font_pixels if style.get("font-size", "inherit") == "inherit" else 16
    visibility = style.get("visibility", "hidden" if inherited.is_invisible else "visible")
    white_space = style.get("white-space", "pre" if inherited.keeps_spaces else "normal")
    appearance = Appearance(
        is_removed=inherited.is_removed or _removes(style),
        is_invisible=visibility != "visible"
        and (inherited.is_invisible or visibility in ("hidden", "collapse")),
        font_pixels=font_pixels,
        colour=colour,
        fill=fill,
        background=background,
        keeps_spaces=white_space.startswith("pre"),
    )
    return appearance._replace(is_hidden=_cannot_be_read(appearance))


def _cannot_be_read(text: Appearance) -> bool:
    if text.is_removed or text.is_invisible or text.font_pixels < _SMALLEST_FONT_PIXELS:
        return True
    if text.background is None:  # An empty fill is how a heading takes a gradient's colours.
        return text.colour[3] < _FAINTEST
    *channels, alpha = text.fill or text.colour
    difference = max(abs(one - other) for one, other in zip(channels, text.background, strict=False))
    return difference * alpha < _FAINTEST


def _removes(style: Mapping[str, str]) -> bool:
    def values(*names: str) -> list[str]:
        return [style[name] for name in names if name in style]

    opacities = [*values("opacity"), *_FILTER_OPACITY.findall(style.get("filter", ""))]
    transform = style.get("transform", "")
    # A zoom of 0 means 1.
    scales = [*values("scale"), *_SCALING.findall(transform), *(set(values("zoom")) - {"0"})]
    shifts = [*values("translate"), *_TRANSLATION.findall(transform)]
    is_clipped = any(overflow != "visible" for overflow in values(*_OVERFLOWS))
    return (
        style.get("display") == "none"
        or style.get("content-visibility") == "hidden"
        or _has_below(_FAINTEST, opacities, whole=1)
        or _has_below(_SMALLEST_SCALE, [scale.replace("-", "") for scale in scales], whole=1)
        or _has_below(_OFF_SCREEN_PIXELS, values(*_OFFSETS), whole=_WINDOW_PIXELS)
        or _has_below(_OFF_SCREEN_PIXELS, shifts, whole=_SMALL_BOX_PIXELS)
        or (is_clipped and _has_below(2, values(*_SIZES), whole=_WINDOW_PIXELS))
        or any(map(_CLIPS_TO_NOTHING.search, values("clip", "clip-path")))
    )


def _has_below(limit: float, values: list[str], whole: float) -> bool:
    """Whether any of the lengths that these values list is under the limit."""
    # What is inside `calc()` says nothing by itself.
    words = (word for value in values if "(" not in value for word in value.replace(",", " ").split())
    lengths = (_pixels(word, whole) for word in words)
    return any(length is not None and length < limit for length in lengths)


def _pixels(value: str, whole: float) -> float | None:
    """A length, where `whole` is what 100% and 1em stand for. None if it is no plain length."""
    if not (found := _LENGTH.fullmatch(value)):
        return None
    scale = {"%": whole / 100, "em": whole}.get(found[2], _PIXELS_PER_UNIT.get(found[2], 8))
    return float(found[1]) * scale


@lru_cache(maxsize=256)
def _colour(value: str) -> Colour | None:
    colour = parse_color(value) if value else None
    if colour is None or isinstance(colour, str) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (min(1, max(0, channel or 0)) for channel in colour.to("srgb").coordinates)
    return red, green, blue, colour.alpha


@lru_cache(maxsize=512)
def _declarations(block: str) -> Declarations:
    declared: dict[str, tuple[str, bool]] = {}
    for each in tinycss2.parse_blocks_contents(block, skip_comments=True, skip_whitespace=True):
        if each.type == "declaration" and each.lower_name in _PROPERTIES:
            for name, value in _longhands(each.lower_name, each.value):
                if each.important or not declared.get(name, ("", False))[1]:
                    declared[name] = value, each.important
    return declared


def _longhands(name: str, tokens: list[Any]) -> Iterator[tuple[str, str]]:
    # A keyword may be spelt with escapes, which `lower_value` has undone.
    value = "".join(each.lower_value if each.type == "ident" else each.serialize() for each in tokens)
    value = value.strip().lower()
    if name == "background":
        texts = (token.serialize().lower() for token in tokens)
        colours = (text for text in texts if text == "currentcolor" or _colour(text))
        yield "background-color", next(colours, "transparent")
        yield "background-image", "url()" if "url(" in value or "gradient(" in value else "none"
    elif name == "font":
        size = _FONT_SIZE.search(value)
        yield "font-size", size[1] if size else "medium"
    else:
        yield name, value


@lru_cache(maxsize=32)
def _rules_in_sheet(sheet: str) -> list[tuple[str, Declarations]]:
    rules = []
    for rule in tinycss2.parse_stylesheet(sheet, skip_comments=True, skip_whitespace=True):
        if rule.type == "qualified-rule" and (
            declarations := _declarations(tinycss2.serialize(rule.content))
        ):
            groups = groupby(rule.prelude, lambda token: token == ",")
            selectors = [tinycss2.serialize(tokens) for is_comma, tokens in groups if not is_comma]
            rules += [(selector.strip(), declarations) for selector in selectors if selector.strip()]
        elif rule.type == "at-rule" and rule.content and _applies(rule.lower_at_keyword, rule.prelude):
            rules += _rules_in_sheet(tinycss2.serialize(rule.content))
    return rules


def _applies(keyword: str, prelude: list[Any]) -> bool:
    """Whether an at-rule holds in a window of ordinary width, with a light appearance."""
    if keyword != "media":
        return keyword in ("supports", "layer")
    condition = tinycss2.serialize(prelude).lower()
    widths = _WIDTH_CONDITION.findall(condition)
    fits = all((int(pixels) <= _WINDOW_PIXELS) == (bound == "min") for bound, pixels in widths)
    return fits and "dark" not in condition and ("print" not in condition or "screen" in condition)


def _specificity(selector: str) -> tuple[int, int, int]:
    classes = sum(map(selector.count, ".[:"))
    return selector.count("#"), classes, len(re.findall(r"(?:^|[\s>+~])[a-zA-Z]", selector))


def _most_steps(tree: LexborHTMLParser, selectors: list[str]) -> float:
    """An upper bound. The matcher backtracks, so it may try each choice of an element's ancestors."""
    if any("~" in selector or ":has" in selector.lower() for selector in selectors):
        return math.inf
    joins = [len(_BETWEEN_COMPOUNDS.findall(selector)) for selector in selectors]
    if not any(joins):
        return tree.raw_html.count(b"<") * len(selectors)
    depths: dict[int, int] = {}
    for element in tree.css("*"):
        depths[element.mem_id] = depths.get(element.parent.mem_id, 0) + 1 if element.parent else 0
    depth = max(depths.values())
    return len(depths) * sum(math.comb(depth, min(count, depth // 2)) for count in joins)
