"""Argument types that several tools share."""

from typing import Annotated

from pydantic import Field, StringConstraints

from macwright.core.argument_repair import InsteadOf
from macwright.core.arguments import ZeroIsLeftOut

Id = Annotated[int, Field(ge=0, le=2**53 - 1)]
Limit = Annotated[int, Field(ge=1, le=1000, description="Most items to return.")]
Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]

ChatName = Annotated[Name | None, Field(description="A person's name, number or email, or a group's name.")]
ChatIdOrZero = Annotated[
    Id | None, InsteadOf("chat"), Field(description="Instead of `chat`: an id from an earlier result.")
]
"""For reading, where 0 names the messages that are in no chat."""
ChatId = Annotated[ChatIdOrZero, ZeroIsLeftOut]
OptionalMessageId = Annotated[Id | None, ZeroIsLeftOut]
IncludeDeleted = Annotated[bool, Field(description="Also show what is in Recently Deleted.")]
FromMe = Annotated[bool | None, Field(description="True: only sent by the user. False: only received.")]
IncludeJunk = Annotated[bool, Field(description="Do not leave out junk and promotions.")]
