"""Makes text from a device or a user safe to show."""

import re

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spells out what would steer a terminal, or is not allowed in XML."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)
