"""Requests to AT-SPI over D-Bus, for what xa11y lacks. Many can be sent before the first is answered."""

from collections.abc import Sequence
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, Message, MessageType, Properties, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection

_ANSWER_SECONDS = 5
_NULL_PATH = "/org/a11y/atspi/null"

_idle_connections: SimpleQueue[DBusConnection] = SimpleQueue()
_serials = count(1)


class Accessible(NamedTuple):
    """The address of one element. Its methods make requests, for `ask` or `ask_all` to send."""

    bus_name: str
    path: str

    @property
    def identity(self) -> str:
        return self.bus_name + self.path

    def call(self, method: str, signature: str | None = None, *arguments: object) -> Message:
        """`method` starts with its interface, as in `Text.GetText`."""
        interface, _, name = method.partition(".")
        return new_method_call(self._address(interface), name, signature, arguments)

    def get(self, attribute: str) -> Message:
        interface, _, name = attribute.partition(".")
        return Properties(self._address(interface)).get(name)

    def set_number(self, number: float) -> Message:
        return Properties(self._address("Value")).set("CurrentValue", "d", number)

    def _address(self, interface: str) -> DBusAddress:
        return DBusAddress(self.path, self.bus_name, f"org.a11y.atspi.{interface}")


def as_accessible(answer: Any) -> Accessible | None:
    return Accessible(*answer) if answer and answer[1] != _NULL_PATH else None


def ask(request: Message) -> Any:
    return ask_all([request])[0]


def ask_all(requests: Sequence[Message]) -> list[Any]:
    """The answers in order, with None for each that failed. Raises `TimeoutError` if the app is frozen."""
    if not requests:
        return []
    try:
        connection = _idle_connections.get_nowait()
    except Empty:
        connection = _connect()
    serials = [next(_serials) % 2**31 + 2**31 for _ in requests]  # Above the connection's own.
    replies: dict[int, Message] = {}
    try:
        connection.sock.sendall(b"".join(map(Message.serialise, requests, serials)))
        while len(replies) < len(requests):
            reply = connection.receive(timeout=_ANSWER_SECONDS)
            if HeaderFields.reply_serial in reply.header.fields:
                replies[reply.header.fields[HeaderFields.reply_serial]] = reply
    except OSError as error:
        connection.close()
        raise TimeoutError("The app does not answer.") from error
    _idle_connections.put(connection)
    return [_value_of(replies[serial]) for serial in serials]


def _connect() -> DBusConnection:
    launcher = DBusAddress("/org/a11y/bus", "org.a11y.Bus", "org.a11y.Bus")
    with open_dbus_connection() as session:
        reply = session.send_and_get_reply(new_method_call(launcher, "GetAddress"), timeout=_ANSWER_SECONDS)
    return open_dbus_connection(reply.body[0])


def _value_of(reply: Message) -> Any:
    if reply.header.message_type is MessageType.error:
        return None
    if not reply.body:
        return True
    is_variant = reply.header.fields[HeaderFields.signature] == "v"
    return reply.body[0][1] if is_variant else reply.body[0]
