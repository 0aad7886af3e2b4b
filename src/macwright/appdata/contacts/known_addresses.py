"""Finding a stored address by a phone number that is written another way, such as without its country code.

`matching` is for reading, where a likely answer beats none. `certain` is for sending, where it does not.
`phonenumbers` is slow to load, so it is imported only once two spellings have to be compared.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from macwright.appdata.contacts.addresses import dialable, is_complete, is_number

if TYPE_CHECKING:
    from macwright.appdata.contacts.dialling import Reading

# Two spellings of one number share at least their last digits, which makes candidates quick to find.
_ENDING = 6
# A digit that the same mobile number is written with or without: in Argentina, Mexico and Brazil.
_OPTIONAL_DIGIT = re.compile(r"(?<=^\+54)9(?=\d{10}$)|(?<=^\+52)1(?=\d{10}$)|(?<=^\+55\d\d)9(?=[6-9]\d{7}$)")
_EXIT_CODES = ("00", "011")


class KnownAddresses:
    """The normalised addresses in a database, to be found by a number written any way."""

    def __init__(
        self,
        addresses: Iterable[str],
        *,
        own: Iterable[str] = (),
        correspondents: Iterable[str] = (),
        on_cards: Iterable[str] = (),
    ) -> None:
        """The user's `own` numbers say where they live. Failing those, most `correspondents` live there.

        The numbers `on_cards` show which other countries a number could be from.
        """
        self._all = set(addresses)
        self._own = set(own)
        self._correspondents = set(correspondents)
        self._on_cards = set(on_cards)
        self._meanings: dict[tuple[str, str], str | None] = {}
        self._by_ending = defaultdict(list)
        self._by_canonical = defaultdict(list)
        for address in sorted(filter(is_number, self._all)):
            self._by_ending[address[-_ENDING:]].append(address)
            self._by_canonical[_canonical(address)].append(address)

    def __contains__(self, address: str) -> bool:
        return address in self._all

    def matching(self, address: str, as_written: str = "") -> list[str]:
        """The known addresses that a normalised one probably means. Never send to these."""
        if not is_number(address):
            return [address] if address in self._all else []
        full = self.certain(address, as_written) or self._probable(address)
        meant = full or [address]
        bare = [
            known
            for known in self._with_same_ending(address)
            if known == address or (known.isdecimal() and self._probable_among(known, meant))
        ]
        return [*full, *bare]

    def certain(self, address: str, as_written: str = "") -> list[str]:
        """The known complete addresses that a normalised one must mean. No country is guessed."""
        if not is_number(address):
            return [address] if address in self._all and is_complete(address) else []
        if address.startswith("+") and address in self._all:
            return list(self._by_canonical[_canonical(address)])
        similar = [known for known in self._with_same_ending(address) if known.startswith("+")]
        if not similar:
            return []
        if address.startswith("+"):
            meant = dialable(address)
        else:
            if (address, as_written) not in self._meanings:
                self._meanings[address, as_written] = self._only_reading(address, as_written, similar)
            meant = self._meanings[address, as_written]
        return [known for known in similar if meant and _canonical(known) == _canonical(meant)]

    def in_full(self, address: str) -> str | None:
        """A normalised address in the form to send to, if it needs no history to be complete."""
        if not address.isdecimal():
            return dialable(address) if is_complete(address) else None
        readings = self._read(address, "", self._home_countries)
        numbers = {reading.number for reading in readings}
        if len(numbers) == 1 and all(reading.has_exit_code for reading in readings):
            return dialable(numbers.pop())
        return None

    def _with_same_ending(self, number: str) -> list[str]:
        return self._by_ending.get(number[-_ENDING:], [])

    def _only_reading(self, digits: str, as_written: str, similar: list[str]) -> str | None:
        """The one of the `similar` numbers that these digits mean, if every other meaning is ruled out."""
        for known in similar:
            if _is_dialled_abroad(digits, known):
                return known
        numbers = set(map(_canonical, similar))
        if len(self._home_countries) == 1:
            # The usual case, which no reading abroad could overrule. Trying those takes ten times as long.
            for reading in self._read(digits, as_written, self._home_countries):
                is_plain = reading.is_in_local_style or (not reading.groups and self._fits_home(reading))
                if is_plain and _canonical(reading.number) in numbers:
                    return reading.number
        readings = self._read(digits, as_written, self._home_countries | self._all_countries)
        in_history = [reading for reading in readings if _canonical(reading.number) in numbers]
        for reading in in_history:
            has_country_code = digits == reading.number[1:]
            if not (has_country_code or reading.is_in_local_style or self._fits_home(reading)):
                continue
            others = [other for other in readings if other.number != reading.number]
            rivals = [other for other in others if other in in_history or self._is_rival(other, reading)]
            if all(map(reading.rules_out, rivals)):
                return reading.number
        return None

    def _fits_home(self, reading: "Reading") -> bool:
        """Where home is only inferred from the chats, a stranger's own chat may be what suggests it."""
        is_stored_with_mobile_digit = reading.number not in self._all
        is_mobile = reading.is_mobile or is_stored_with_mobile_digit
        return reading.is_home and (is_mobile or bool(self._own_countries))

    def _is_rival(self, other: "Reading", reading: "Reading") -> bool:
        """Whether a number that is not in the history could be meant instead of one that is."""
        if other.is_home:
            return other.is_possible
        is_settled = bool(self._own_countries) and (reading.is_mobile or reading.is_in_local_style)
        return other.is_valid and not is_settled

    def _probable(self, number: str) -> list[str]:
        return self._probable_among(number, self._with_same_ending(number)) if number.isdecimal() else []

    def _probable_among(self, digits: str, numbers: list[str]) -> list[str]:
        """The one complete number that these digits could be, unless they are another number at home."""
        numbers = [number for number in numbers if number.startswith("+")]
        if not numbers:
            return []
        if dialled := [number for number in numbers if _is_dialled_abroad(digits, number)]:
            return dialled
        wanted = set(map(_canonical, numbers))
        readings = self._read(digits, "", {*map(_country, numbers), *self._home_countries})
        at_home = [reading for reading in readings if reading.is_home]
        meant = {_canonical(reading.number) for reading in at_home} & wanted
        if not meant and not any(reading.is_valid for reading in at_home):
            meant = {_canonical(reading.number) for reading in readings} & wanted
        return [number for number in numbers if {_canonical(number)} == meant]

    def _read(self, digits: str, as_written: str, countries: set[int]) -> "list[Reading]":
        from macwright.appdata.contacts.dialling import read_in

        homes = self._home_countries
        readings = (read_in(each, digits, as_written, is_home=each in homes) for each in sorted(countries))
        return [reading for reading in readings if reading]

    @cached_property
    def _own_countries(self) -> set[int]:
        return set(_count_countries(self._own))

    @cached_property
    def _home_countries(self) -> set[int]:
        if self._own_countries:
            return self._own_countries
        counts = _count_countries(self._correspondents) or _count_countries(self._all)
        most = max(counts.values(), default=0)
        return {country for country, count in counts.items() if count == most}

    @cached_property
    def _all_countries(self) -> set[int]:
        return set(_count_countries(self._all | self._on_cards))


def _is_dialled_abroad(digits: str, number: str) -> bool:
    """Whether the digits are this number with an exit code in place of its plus sign."""
    return any(digits == code + number[1:] for code in _EXIT_CODES)


def _canonical(number: str) -> str:
    return _OPTIONAL_DIGIT.sub("", number) if number.startswith("+5") else number


def _count_countries(addresses: Iterable[str]) -> Counter[int]:
    return Counter(_country(address) for address in addresses if is_number(address) and is_complete(address))


def _country(number: str) -> int:
    from phonenumbers import COUNTRY_CODE_TO_REGION_CODE

    # No country's code begins with another's.
    codes = (int(number[1 : 1 + digits]) for digits in (1, 2, 3))
    return next((code for code in codes if code in COUNTRY_CODE_TO_REGION_CODE), 0)
