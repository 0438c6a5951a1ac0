"""The JSON form of an `Observation`."""

import msgspec
from msgspec import Struct

from envcheck.base.errors import EnvcheckError
from envcheck.check.observation import Observation

FORMAT = 1


class _Stored(Struct, frozen=True):
    format: int
    observation: msgspec.Raw


def encode_observation(observation: Observation) -> bytes:
    """Return the observation as JSON, with the number of its format."""
    return msgspec.json.encode({"format": FORMAT, "observation": observation})


def decode_observation(content: bytes) -> Observation:
    """Return the observation in some JSON. Every value is checked against its type."""
    try:
        stored = msgspec.json.decode(content, type=_Stored)
        if stored.format != FORMAT:
            raise EnvcheckError(
                f"a newer envcheck wrote this observation (format {stored.format})", hint="upgrade envcheck"
            )
        return msgspec.json.decode(stored.observation, type=Observation)
    except (msgspec.DecodeError, RecursionError) as error:
        raise EnvcheckError(f"this is not an observation: {error}", hint="make it again") from error
