"""Phone numbers and email addresses: as people type them, and as Messages stores them."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property

_PHONE = re.compile(r"\+?[\d\s()./\-\u2010-\u2015]*\d[\s)]*")
_EMAIL = re.compile(r"[^\s@&?#/:,;]+@[^\s@&?#/:,;]+\.[^\s@&?#/:,;]+")
_INTERNATIONAL = re.compile(r"\+[1-9]\d{6,14}")
# Contacts wraps numbers in direction marks, and Messages tags the senders that it has filtered.
_NOISE = re.compile(
    r"^(tel|mailto|sms|imessage):|[\u200e\u200f\u202a-\u202e\u2066-\u2069]|\((smsf\w*|filtered)\)$"
)
# Two spellings of one number share at least their last digits, which makes candidates quick to find.
_ENDING = 6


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


class KnownAddresses:
    """The normalised addresses in the database, to be found by a number written any way."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self._all = set(addresses)
        self._by_ending = defaultdict(list)
        for address in sorted(filter(is_number, self._all)):
            self._by_ending[address[-_ENDING:]].append(address)

    def matching(self, address: str) -> list[str]:
        """The known forms of one normalised address."""
        similar = self._by_ending.get(address[-_ENDING:], []) if is_number(address) else []
        found = [known for known in similar if known == address or self._is_same(known, address)]
        countries = {_country(known) for known in found if known[0] == "+"} if len(found) > 1 else set()
        if len(countries) > 1:
            # The same digits in two countries are two people. A number without its code is a local one.
            found = [known for known in found if known[0] != "+" or _country(known) == self._home_country]
        return found or ([address] if address in self._all else [])

    def completed(self, address: str) -> str:
        """A national number with the code of the country that most handles are in, if it is valid there."""
        import phonenumbers

        if not address.isdecimal() or self._home_country is None:
            return address
        try:
            number = phonenumbers.parse(
                address, phonenumbers.region_code_for_country_code(self._home_country)
            )
        except phonenumbers.NumberParseException:
            return address
        is_valid = phonenumbers.is_valid_number(number)
        return (
            phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164) if is_valid else address
        )

    def _is_same(self, one: str, other: str) -> bool:
        if one.startswith("+") == other.startswith("+"):
            return False
        full, partial = sorted((one, other))  # A plus sign sorts before any digit.
        if partial in (full[1:], f"00{full[1:]}", f"011{full[1:]}"):
            return True
        # The library knows each country's trunk prefix and lengths. Comparing the last ten digits does not.
        import phonenumbers

        same = (phonenumbers.MatchType.EXACT_MATCH, phonenumbers.MatchType.NSN_MATCH)
        if phonenumbers.is_number_match(full, partial) not in same:
            return False
        # A number that is valid at home means that one, though a stranger abroad may have the same digits.
        return _country(full) == self._home_country or self.completed(partial) == partial

    @cached_property
    def _home_country(self) -> int | None:
        countries = Counter(_country(address) for address in self._all if _INTERNATIONAL.fullmatch(address))
        return max(sorted(countries), key=countries.__getitem__, default=None)


def _country(number: str) -> int:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    # No country's code begins with another's.
    codes = (int(number[1 : 1 + digits]) for digits in (1, 2, 3))
    return next((code for code in codes if code in COUNTRY_CODE_TO_REGION_CODE), 0)
