"""Requests to AT-SPI over D-Bus, for what xa11y lacks. Many can be sent before the first is answered."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import count
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from jeepney import DBusAddress, HeaderFields, Message, MessageType, new_method_call
from jeepney.io.blocking import DBusConnection, open_dbus_connection

_ANSWER_SECONDS = 5
_ATSPI = "org.a11y.atspi"
_PROPERTIES = "org.freedesktop.DBus.Properties"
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

    def call(self, method: str, signature: str | None = None, *arguments: Hashable) -> "Request":
        """`method` starts with its interface, as in `Text.GetText`."""
        return Request(self, f"{_ATSPI}.{method}", signature, arguments)

    def get(self, attribute: str) -> "Request":
        interface, _, name = attribute.partition(".")
        return Request(self, f"{_PROPERTIES}.Get", "ss", (f"{_ATSPI}.{interface}", name))

    def set_number(self, number: float) -> "Request":
        return Request(self, f"{_PROPERTIES}.Set", "ssv", (f"{_ATSPI}.Value", "CurrentValue", ("d", number)))


class Request(NamedTuple):
    """One call of a method, which is named in full."""

    to: Accessible
    method: str
    signature: str | None
    arguments: tuple[Hashable, ...]


def as_accessible(answer: Any) -> Accessible | None:
    return Accessible(*answer) if answer and answer[1] != _NULL_PATH else None


def ask(request: Request) -> Any:
    return ask_all([request])[0]


def ask_all(requests: Sequence[Request]) -> list[Any]:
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
        connection.sock.sendall(b"".join(map(_numbered, requests, serials)))
        while len(replies) < len(requests):
            reply = connection.receive(timeout=_ANSWER_SECONDS)
            if HeaderFields.reply_serial in reply.header.fields:
                replies[reply.header.fields[HeaderFields.reply_serial]] = reply
    except OSError as error:
        connection.close()
        raise TimeoutError("The app does not answer.") from error
    _idle_connections.put(connection)
    return [_value_of(replies[serial]) for serial in serials]


def _numbered(request: Request, serial: int) -> bytes:
    encoded = _encoded(request)
    return encoded[:8] + serial.to_bytes(4, "little") + encoded[12:]


@lru_cache(maxsize=4096)
def _encoded(request: Request) -> bytes:
    """Encoding is slow, and each look at a window repeats most of the last one's requests."""
    interface, _, name = request.method.rpartition(".")
    address = DBusAddress(request.to.path, request.to.bus_name, interface)
    return bytes(new_method_call(address, name, request.signature, request.arguments).serialise(serial=1))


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
