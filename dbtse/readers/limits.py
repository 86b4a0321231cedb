"""The limits on input. Each is far above what real archives need."""

from dbtse.errors import InputError

MIB = 2**20

RECORD_SIZE = 32 * MIB
"""One row, line, page or feed."""
NESTING = 100
NAME_LENGTH = 500
"""An outlet or a topic, in characters."""
PAGE_TAGS = 200_000
FRAGMENT_TAGS = 20_000
"""The HTML of one feed item, which takes time in the square of its depth to parse."""
EXPANSION = 200
EXPANSION_ALLOWANCE = 64 * MIB
"""Compressed input may grow by the ratio above, plus this."""

TOO_LARGE = f"the record is over the limit of {RECORD_SIZE // MIB} MiB"
TOO_DEEP = f"the record is nested deeper than the limit of {NESTING} levels"


class BadRecord(ValueError):
    """One record cannot be used. The message is the reason that is stored with it."""


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > EXPANSION_ALLOWANCE + EXPANSION * packed:
        raise InputError(
            f"{name} decompresses to over {EXPANSION} times its size, which is past the limit. "
            "If you trust it, save it uncompressed and load that."
        )
