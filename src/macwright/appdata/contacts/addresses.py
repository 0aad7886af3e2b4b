"""Phone numbers and email addresses: as people type them, and as Messages stores them."""

import re
import unicodedata

_PHONE = re.compile(r"\+?[\d\s()./\-\u2010-\u2015]*\d[\s)]*")
_EMAIL = re.compile(r"[^\s@&?#/:,;]+@[^\s@&?#/:,;]+\.[^\s@&?#/:,;]+")
_INTERNATIONAL = re.compile(r"\+[1-9]\d{6,14}")
# Contacts wraps numbers in direction marks, and Messages tags the senders that it has filtered.
_NOISE = re.compile(
    r"^(tel|mailto|sms|imessage):|[\u200e\u200f\u202a-\u202e\u2066-\u2069]|\((smsf\w*|filtered)\)$"
)


def normalise_address(address: str) -> str:
    """Lower case for an email address; digits, with their plus sign, for a number."""
    address = _NOISE.sub("", unicodedata.normalize("NFKC", address).strip().lower()).strip()
    number = address.replace("(+", "+").replace("(0)", "") if "+" in address[:2] else address
    if not _PHONE.fullmatch(number):
        return address
    digits = "".join(str(int(digit)) for digit in number if digit.isdecimal())
    return f"+{digits}" if number.startswith("+") else digits


def is_number(address: str) -> bool:
    return address.removeprefix("+").isdecimal()


def is_complete(address: str) -> bool:
    """Whether a normalised address is safe to send to. Bare digits can report success and go nowhere."""
    return bool(_INTERNATIONAL.fullmatch(address) or _EMAIL.fullmatch(address))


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
