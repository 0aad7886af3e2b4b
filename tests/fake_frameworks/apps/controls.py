"""AppKit's controls, with the roles and attributes of AXRoleConstants.h and AXAttributeConstants.h."""

from tests.fake_frameworks.model.drawing import CHARACTER_POINTS
from tests.fake_frameworks.model.element import ILLEGAL_ARGUMENT, AXError, Element
from tests.fake_frameworks.model.geometry import Range, utf16_length, utf16_slice
from tests.fake_frameworks.model.keyboard import COMMAND


def label(text, frame, **attributes):
    """Static text keeps its text in AXValue, and has no title."""
    return Element("AXStaticText", frame, AXValue=text, AXEnabled=True, **attributes)


def button(title, frame, on_press=lambda: None, **attributes):
    return Element(
        "AXButton", frame, on_press=on_press, **{"AXTitle": title, "AXEnabled": True, **attributes}
    )


def check_box(title, frame, *, checked=False, **attributes):
    """Its value is a number. A switch is a check box with the subrole AXSwitch."""

    def toggle():
        box.attributes["AXValue"] = 1 - box.get("AXValue")

    box = Element(
        "AXCheckBox",
        frame,
        on_press=toggle,
        AXTitle=title,
        AXValue=int(checked),
        AXEnabled=True,
        **attributes,
    )
    return box


class Slider(Element):
    def __init__(self, description, frame, value=0.0):
        super().__init__("AXSlider", frame, AXDescription=description, AXMinValue=0.0, AXMaxValue=100.0)
        self.value = value
        self.attributes["AXValue"] = lambda: self.value
        self.setters["AXValue"] = self._set

    def _set(self, value):
        if isinstance(value, str):
            raise AXError(ILLEGAL_ARGUMENT)
        self.value = float(value)

    def drag(self, start, end):
        frame = self.screen_frame
        self.value = 100 * (end.x - frame.x) / frame.width
        return True


class TextField(Element):
    """A field or a text area. `shown` is what it displays, and `stored` is what its app would save.

    In a bound field, a write to AXValue changes only what is shown (trycua/cua #3852).
    """

    def __init__(self, frame, text="", *, role="AXTextField", is_bound=False, on_return=None, **attributes):
        super().__init__(role, frame, AXEnabled=True, **attributes)
        self.shown = text
        self.stored = text
        self.selection = Range(0, 0)
        self.is_bound = is_bound
        self.on_return = on_return
        self.fill = "white"
        self.attributes.update(
            AXValue=self._value,
            AXFocused=lambda: self.window.focused is self,
            AXSelectedTextRange=lambda: self.selection,
            AXNumberOfCharacters=lambda: utf16_length(self.shown),
        )
        self.setters.update(
            AXValue=self._set_value, AXFocused=self._set_focused, AXSelectedTextRange=self._select
        )

    @property
    def label(self):
        return self._value() or super().label

    def _value(self):
        is_secure = self.get("AXSubrole") == "AXSecureTextField"
        return "\uf79a" * len(self.shown) if is_secure else self.shown

    def _set_value(self, text):
        self.shown = str(text)
        self.selection = Range(utf16_length(text), 0)
        if not self.is_bound:
            self.stored = self.shown

    def _set_focused(self, wanted):
        if wanted and self.window.focused is not self:
            self.window.focused = self
            if self.role == "AXTextField":  # NSTextField selects all as it becomes the first responder.
                self.command("select all")

    def _select(self, selection):
        if not isinstance(selection, Range) or sum(selection) > utf16_length(self.shown):
            raise AXError(ILLEGAL_ARGUMENT)
        self.selection = selection

    def click(self, point, button, count):
        if button != "left":
            return super().click(point, button, count)
        self.window.focused = self
        column = int((point.x - self.screen_frame.x) / CHARACTER_POINTS)
        self.selection = Range(utf16_length(self.shown[:column]), 0)
        return True

    def insert(self, text):
        start, length = self.selection
        self.shown = utf16_slice(self.shown, 0, start) + text + utf16_slice(self.shown, start + length)
        self.stored = self.shown
        self.selection = Range(start + utf16_length(text), 0)
        return True

    def key(self, name, flags):
        start, length = self.selection
        if name == "backspace":
            if not length:
                before = utf16_slice(self.shown, 0, start)
                deleted = utf16_length(before if flags & COMMAND else before[-1:])
                self.selection = Range(start - deleted, deleted)
            return self.insert("")
        if name == "return" and self.on_return:
            self.on_return()
            return True
        if name == "return" and self.role == "AXTextArea":
            return self.insert("\n")
        if name == "down" and flags & COMMAND:
            self.selection = Range(utf16_length(self.shown), 0)
            return True
        return False

    def command(self, name):
        pasteboard = self.app.mac.pasteboard
        start, length = self.selection
        if name == "select all":
            self.selection = Range(0, utf16_length(self.shown))
        elif name == "copy":
            pasteboard.copy(utf16_slice(self.shown, start, start + length))
        elif name == "paste":
            self.insert(pasteboard.text or "")
        return True


class ScrollArea(Element):
    """It clips its content, which keeps its full frame in the tree.

    Its bar's value is from 0 to 1, and can be set (AXAttributeConstants.h).
    """

    is_scroll_view = True

    def __init__(self, frame, content, **attributes):
        super().__init__("AXScrollArea", frame, content, AXContents=[content], **attributes)
        x, y, width, height = self.frame
        bar = Element("AXScrollBar", (x + width - 2, y, 2, height), AXEnabled=lambda: self.hidden_points > 0)
        bar.attributes["AXValue"] = lambda: self.scrolled / max(1, self.hidden_points)
        bar.setters["AXValue"] = lambda share: self.scroll(share * self.hidden_points - self.scrolled)
        bar.is_fixed = True
        self.add(bar)

    @property
    def hidden_points(self):
        content = self.children[0]
        # A page's frame is only that of its view.
        parts = content.children if content.role == "AXWebArea" else [content]
        bottoms = (each.frame.y + each.frame.height for each in parts)
        return max(0, max(bottoms, default=0) - self.frame.y - self.frame.height)

    def scroll(self, points):
        self.scrolled = max(0, min(self.scrolled + points, self.hidden_points))
        return True


class Table(Element):
    """An NSTableView with one column. Its children are all its rows, seen or not, and then its columns."""

    ROW_POINTS = 24

    def __init__(self, frame, texts):
        x, y, width, _ = frame
        super().__init__("AXTable", (x, y, width, self.ROW_POINTS * len(texts)))
        self.selected = None
        self.rows = [
            self._row(text, (x, y + self.ROW_POINTS * at, width, self.ROW_POINTS))
            for at, text in enumerate(texts)
        ]
        column = Element("AXColumn", self.frame, AXRows=self.rows, AXIndex=0)
        self.add(*self.rows, column)
        self.attributes.update(AXRows=self.rows, AXVisibleRows=self.drawn_children, AXColumns=[column])

    def _row(self, text, frame):
        row = Element("AXRow", frame, Element("AXCell", frame, label(text, frame)), AXSubrole="AXTableRow")
        row.attributes["AXSelected"] = lambda: self.selected == text
        row.on_click = lambda: setattr(self, "selected", text)
        return row

    def drag(self, start, end):
        """A row is dropped into the gap that is nearest to the pointer."""
        top = self.screen_frame.y
        row = self.rows[int((start.y - top) // self.ROW_POINTS)]
        gap = round((end.y - top) / self.ROW_POINTS)
        frames = [each.frame for each in self.rows]
        others = [[each for each in part if each is not row] for part in (self.rows[:gap], self.rows[gap:])]
        self.rows[:] = [*others[0], row, *others[1]]
        self.children = [*self.rows, self.children[-1]]
        for each, frame in zip(self.rows, frames, strict=True):
            for part in each.descendants():
                part.frame = frame
        return True

    def drawn_children(self):
        top = self.parent.scrolled
        bottom = top + self.parent.frame.height
        return self.rows[int(top // self.ROW_POINTS) : int(-(-bottom // self.ROW_POINTS))]


def scrolling_table(frame, texts):
    return ScrollArea(frame, Table(frame, texts))
