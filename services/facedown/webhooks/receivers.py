"""The host's file of receivers."""

import base64
import tomllib
from pathlib import Path
from typing import Annotated, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, HttpUrl, TypeAdapter, ValidationError

from facedown.engine.text import NotText, decode
from facedown.webhooks.messages import EventType

MOST_RECEIVERS = 20


class BadReceivers(Exception):
    """The file cannot be used. The message tells the operator why, and quotes no secret."""


def _key(secret: object) -> bytes:
    if isinstance(secret, str) and secret.startswith("whsec_"):
        key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
        if 24 <= len(key) <= 64:
            return key
    raise ValueError("a secret is 'whsec_' and then 24 to 64 bytes in base64")


Key = Annotated[bytes, BeforeValidator(_key)]
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]


class Receiver(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    url: HttpUrl = Field(repr=False)
    secret: Key = Field(repr=False)
    old_secret: Key | None = Field(default=None, repr=False)  # it signs too, while the receiver changes over
    events: tuple[EventType, ...] = get_args(EventType)

    @property
    def origin(self) -> str:
        return f"{self.url.scheme}://{self.url.host}:{self.url.port}"


def read_receivers(file: str) -> dict[str, Receiver]:
    """By name. There are none if no file is given."""
    if not file:
        return {}
    try:
        tables = tomllib.loads(decode(Path(file).read_bytes()))
        receivers = TypeAdapter(dict[Name, Receiver]).validate_python(tables)
    except OSError as error:
        raise BadReceivers(f"Cannot read the webhooks' file {file}: {error.strerror}.") from None
    except (NotText, tomllib.TOMLDecodeError) as fault:
        raise BadReceivers(f"The webhooks' file {file} is not TOML. {fault}") from None
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors())
        raise BadReceivers("\n".join([f"The webhooks' file {file} is wrong.", *faults])) from None
    if len(receivers) > MOST_RECEIVERS:
        raise BadReceivers(f"The webhooks' file {file} may name at most {MOST_RECEIVERS} receivers.")
    return receivers
