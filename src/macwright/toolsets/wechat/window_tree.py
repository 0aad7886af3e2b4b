"""The accessibility tree of one WeChat window, and ways to find elements in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Window
from macwright.gui.observe.tree_walk import descendants
from macwright.toolsets.wechat.parsing.chats import without_direction_marks, without_member_count
from macwright.toolsets.wechat.parsing.labels import Labels


def exact_text(node: Node) -> str:
    """An element's title or value with its line breaks, which `node.name` has lost."""
    return node.exact_title or node.exact_value


@dataclass(frozen=True)
class Header:
    """The heading above the open chat."""

    title: str
    """A group's title ends in its member count, as in `Bob(2)`. A person's name can end like that too."""
    name: str | None
    """The name without the count, in versions of WeChat that give it separately."""

    def matches(self, chat_name: str) -> bool:
        """Whether a chat of that name could have this header."""
        if self.name:
            return chat_name == self.name
        return chat_name in (self.title, without_member_count(self.title))


@dataclass(frozen=True)
class WindowTree:
    """One observation of a window. Its methods take the keys of entries in labels.toml."""

    window: Window
    root: Node
    labels: Labels

    def nodes(self, *roles: str) -> Iterator[Node]:
        """The elements that have one of these roles, or all of them if none is given."""
        return (node for node in descendants(self.root) if not roles or node.role in roles)

    def by_identifier(self, key: str) -> Node | None:
        identifiers = self.labels[f"identifiers.{key}"]
        return next((node for node in self.nodes() if node.identifier in identifiers), None)

    def by_label(self, key: str, *roles: str) -> Node | None:
        labels = self.labels[key]
        return next((node for node in self.nodes(*roles) if (node.name or node.value) in labels), None)

    def has_title(self, key: str) -> bool:
        return self.root.name in self.labels[key]

    @property
    def header(self) -> Header | None:
        title = self._text_of("header")
        name = self._text_of("header_name")
        if not (title or name):
            return None
        return Header(title or name + self._text_of("header_count"), name or None)

    def _text_of(self, key: str) -> str:
        node = self.by_identifier(key)
        return without_direction_marks(node.exact_value or exact_text(node)) if node else ""
