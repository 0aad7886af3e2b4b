"""What a phone number without a plus sign means in each country. This module loads `phonenumbers`."""

import re
from dataclasses import dataclass
from functools import cached_property

import phonenumbers
from phonenumbers import CountryCodeSource, PhoneNumber, PhoneNumberFormat, PhoneNumberType

_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Reading:
    """Some digits, as they are understood when dialled in one country."""

    parsed: PhoneNumber
    as_written: str
    is_home: bool
    """The user lives in that country."""

    @cached_property
    def number(self) -> str:
        """The number with its country code."""
        return phonenumbers.format_number(self.parsed, PhoneNumberFormat.E164)

    @property
    def is_possible(self) -> bool:
        """Whether a number there can have this length, if only without its area code."""
        return phonenumbers.is_possible_number(self.parsed)

    @property
    def is_valid(self) -> bool:
        return self._kind != PhoneNumberType.UNKNOWN

    @property
    def is_mobile(self) -> bool:
        return self._kind in (PhoneNumberType.MOBILE, PhoneNumberType.FIXED_LINE_OR_MOBILE)

    @property
    def has_exit_code(self) -> bool:
        """Whether it begins with the prefix for calls abroad, and so names its own country."""
        return self.parsed.country_code_source == CountryCodeSource.FROM_NUMBER_WITH_IDD

    @cached_property
    def groups(self) -> list[str]:
        """The groups that the digits were written in. Empty if they were written as one run."""
        groups = _DIGITS.findall(self.as_written)
        return groups if len(groups) > 1 else []

    @cached_property
    def is_in_local_style(self) -> bool:
        """Whether the digits are grouped as that country groups them: 0664 1234567, or 06641 234567."""
        if not self.groups:
            return False
        local = phonenumbers.format_number(self.parsed, PhoneNumberFormat.NATIONAL)
        return self.groups == _DIGITS.findall(local)

    def rules_out(self, other: "Reading") -> bool:
        """Whether the evidence is for this reading and against the other."""
        if self.is_in_local_style != other.is_in_local_style:
            return self.is_in_local_style and not (other.is_home and other.is_mobile)
        if self.is_home != other.is_home:
            return self.is_home
        return self.is_valid and not other.is_valid

    @cached_property
    def _kind(self) -> int:
        return phonenumbers.number_type(self.parsed)


def read_in(country: int, digits: str, as_written: str, *, is_home: bool) -> Reading | None:
    """What the digits mean in the country with this calling code, or None if they cannot be dialled there."""
    region = phonenumbers.region_code_for_country_code(country)
    try:
        return Reading(phonenumbers.parse(digits, region, keep_raw_input=True), as_written, is_home)
    except phonenumbers.NumberParseException:
        return None
