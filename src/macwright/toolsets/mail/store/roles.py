"""Which mailbox is an account's inbox, Sent, Junk or Trash."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from macwright.appdata.plists import MAX_DEPTH, dig
from macwright.appdata.words.folding import fold

Role = Literal["inbox", "sent", "drafts", "junk", "trash", "archive"]

# The bits in which Mail keeps the special use (RFC 6154) that an IMAP server declares.
_ATTRIBUTES: dict[Role, int] = {"drafts": 0x1000, "junk": 0x4000, "sent": 0x8000, "trash": 0x10000}
# For accounts that declare none, such as Exchange, whose mailboxes are named in the user's language.
_USUAL_NAMES: dict[Role, str] = {
    "inbox": "inbox, posteingang, boîte de réception, bandeja de entrada, posta in arrivo, postvak in, "
    "caixa de entrada, innboks, inkorg, indbakke, входящие, 受信トレイ, 收件箱, 받은 편지함",
    "sent": "sent, sent messages, sent items, sent mail, gesendet, gesendete elemente, éléments envoyés, "
    "messages envoyés, enviados, elementos enviados, posta inviata, verzonden items, itens enviados, "
    "sendte elementer, skickat, отправленные, 送信済みアイテム, 已发送, 已发送邮件, 보낸 편지함",
    "drafts": "drafts, entwürfe, brouillons, borradores, bozze, concepten, rascunhos, черновики, "
    "下書き, 草稿",
    "junk": "junk, spam, junk email, junk e-mail, junk mail, bulk, bulk mail, junk-e-mail, spamverdacht, "
    "courrier indésirable, correo no deseado, posta indesiderata, ongewenste e-mail, lixo eletrônico, "
    "søppelpost, skräppost, uønsket mail, спам, нежелательная почта, 迷惑メール, 垃圾邮件, 정크 메일",
    "trash": "trash, bin, deleted, deleted messages, deleted items, papierkorb, gelöschte elemente, "
    "corbeille, éléments supprimés, papelera, elementos eliminados, cestino, posta eliminata, prullenbak, "
    "verwijderde items, lixeira, itens excluídos, papirkurv, slettede elementer, papperskorgen, borttaget, "
    "корзина, удаленные, ゴミ箱, 削除済みアイテム, 已删除, 已删除邮件, 휴지통, 지운 편지함",
    "archive": "archive, archives, archiv, all mail",
}
_ROLE_BY_NAME = {fold(name): role for role, names in _USUAL_NAMES.items() for name in names.split(", ")}
_CONTAINERS = ("[gmail]", "[google mail]", "inbox")
"""Where servers put their special mailboxes, if not at the top. A user's own Projects/Trash is not one."""

DeclaredRoles = Mapping[tuple[str, ...], Role]


def role_named(name: str) -> Role | None:
    return _ROLE_BY_NAME.get(fold(name))


def role_of(path: Sequence[str], declared: DeclaredRoles) -> Role | None:
    """A mailbox inside Junk or Trash, such as one that was deleted whole, counts as that too."""
    for length in range(1, len(path) + 1):
        role = declared.get(tuple(path[:length]))
        if not role and (length == 1 or (length == 2 and fold(path[0]) in _CONTAINERS)):
            role = role_named(path[length - 1])
        if length == len(path) or role in ("junk", "trash"):
            return role
    return None


def declared_roles(mailbox_cache: Mapping[Any, Any]) -> DeclaredRoles:
    """Read an account's `.mboxCache.plist`."""
    return dict(_walk(mailbox_cache.get("mboxes"), ()))


def _walk(mailboxes: object, parent: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Role]]:
    if not isinstance(mailboxes, dict) or len(parent) > MAX_DEPTH:
        return
    for name, mailbox in mailboxes.items():
        attributes = dig(mailbox, "IMAPMailboxAttributes")
        for role, bit in _ATTRIBUTES.items():
            if isinstance(attributes, int) and attributes & bit:
                yield (*parent, name), role
        # Taken out as it is read, since a binary property list can refer to itself.
        if isinstance(mailbox, dict):
            yield from _walk(mailbox.pop("IMAPMailboxChildren", None), (*parent, name))
