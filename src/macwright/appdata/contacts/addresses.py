"""Phone numbers and email addresses: as people type them, and as Messages stores them."""

import re
import unicodedata

from macwright.core.phone_numbers import DIRECTION_MARKS, normalise_number

_EMAIL = re.compile(r'[^\s@&?#/:,;<>()"]+@[\w-]+(\.[\w-]+)+')
# As a mail's header has it: Ann Lee <ann@example.com>.
_IN_ANGLE_BRACKETS = re.compile(r"[^<>@]*<([^<>]+@[^<>]+)>")
_ZERO_WIDTH = "\u200b\u2060\ufeff"
_INTERNATIONAL = re.compile(r"\+[1-9]\d{6,14}")
# A URL's scheme, or the tag that Messages gives a sender that it has filtered.
_NOISE = re.compile(r"^(tel|mailto|sms|imessage):|\((smsf\w*|filtered)\)$")


def normalise_address(address: str) -> str:
    """Lower case for an email address; digits, with their plus sign, for a number."""
    if address.isascii() and _INTERNATIONAL.fullmatch(address):  # As Messages stores nearly all of them.
        return address
    address = DIRECTION_MARKS.sub("", unicodedata.normalize("NFKC", address)).strip().lower()
    if bracketed := _IN_ANGLE_BRACKETS.fullmatch(address):
        address = bracketed[1]
    address = _NOISE.sub("", address.strip(_ZERO_WIDTH)).strip()
    return normalise_number(address) or address


def is_number(address: str) -> bool:
    return address.removeprefix("+").isdecimal()


def is_complete(address: str) -> bool:
    """Whether a normalised address is safe to send to. Bare digits can report success and go nowhere."""
    return address.isprintable() and bool(_INTERNATIONAL.fullmatch(address) or _EMAIL.fullmatch(address))


def dialable(address: str) -> str | None:
    """A complete address that has never been used, without any trunk zero. None if it cannot exist."""
    import phonenumbers

    if not is_number(address):
        return address
    try:
        number = phonenumbers.parse(address)
    except phonenumbers.NumberParseException:
        return None
    is_possible = (
        phonenumbers.is_possible_number_with_reason(number) == phonenumbers.ValidationResult.IS_POSSIBLE
    )
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if is_possible else None
