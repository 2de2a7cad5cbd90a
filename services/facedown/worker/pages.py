"""Pages of a list that is sorted by a score and an id, highest first."""

import re
from collections.abc import Sequence
from typing import NamedTuple, Protocol, Self

from facedown.store.indexes import Scored
from facedown.store.names import is_stream_id
from facedown.table.refusals import Refusal

PAGE, LARGEST_PAGE = 50, 200


class PageRequest(Protocol):
    @property
    def page_size(self) -> int: ...
    @property
    def page_token(self) -> str: ...


class Page(NamedTuple):
    size: int
    before: Scored | None

    @classmethod
    def of(cls, request: PageRequest) -> Self:
        token = re.fullmatch(r"([0-9]{1,16})\.(.+)", request.page_token)
        if request.page_token and not (token and is_stream_id(token[2])):
            raise Refusal("BAD_REQUEST", "That page token is not one that this call gave.")
        return cls(min(request.page_size or PAGE, LARGEST_PAGE), (int(token[1]), token[2]) if token else None)

    def cut(self, found: Sequence[Scored]) -> tuple[list[str], str]:
        """The page's ids and the next page's token. `found` must go past the page if the list does."""
        rest = sorted((each for each in found if self.before is None or each < self.before), reverse=True)
        token = "{}.{}".format(*rest[self.size - 1]) if len(rest) > self.size else ""
        return [stream_id for _, stream_id in rest[: self.size]], token
