"""One of WeChat's windows as it was just now, and finding things in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from macwright.gui.driver.accessibility import Node
from macwright.gui.driver.platform import Window
from macwright.gui.observe.tree_walk import descendants
from macwright.toolsets.wechat.parsing.chats import plain_name, without_count
from macwright.toolsets.wechat.parsing.labels import Labels


def identifier(node: Node) -> str:
    return (node.handle and node.handle.stable_id) or ""


def exact_text(node: Node) -> str:
    """With its line breaks, which a node's name has lost."""
    return str(node.handle.raw.get("AXTitle") or exact_value(node))


def exact_value(node: Node) -> str:
    return str(node.handle.raw.get("AXValue") or "")


@dataclass(frozen=True)
class Header:
    title: str
    """A group's ends in its member count. So may a person's name."""
    name: str | None
    """Where WeChat gives it apart."""

    def fits(self, chat_name: str) -> bool:
        return chat_name == self.name if self.name else chat_name in (self.title, without_count(self.title))


@dataclass(frozen=True)
class WindowTree:
    window: Window
    root: Node
    labels: Labels

    def all(self, *roles: str) -> Iterator[Node]:
        return (node for node in descendants(self.root) if not roles or node.role in roles)

    def identified(self, key: str) -> Node | None:
        return next(
            (node for node in self.all() if identifier(node) in self.labels[f"identifiers.{key}"]), None
        )

    def labelled(self, key: str, *roles: str) -> Node | None:
        return next(
            (node for node in self.all(*roles) if (node.name or node.value) in self.labels[key]), None
        )

    def is_titled(self, key: str) -> bool:
        return self.root.name in self.labels[key]

    @property
    def header(self) -> Header | None:
        title, name, count = (
            plain_name(exact_value(node) or exact_text(node)) if node else ""
            for node in map(self.identified, ("header", "header_name", "header_count"))
        )
        return Header(title or name + count, name or None) if title or name else None
