"""The values that cases pass and throw, each written as a trace shows it. See Values.java."""

from pytest_arthook.scenarios.generated.classes import UNRELATED

# Those here are quiet, as some CPUs change a signalling one as they load it.
NAN = "NaN with the bits "
_PLAIN = {
    "int": "{}",
    "long": "{}L",
    "float": "{}.5f",
    "double": "{}.5d",
    "byte": "(byte) {}",
    "char": "(char) {}",
    "short": "(short) {}",
    "Integer": "{}",
    "String": "'s{}'",
    **{each: f"{each}#{{}}" for each in ("Object", "int[]", "Object[]", UNRELATED)},
}
_EDGES = {
    "int": ("0", "-1", "-2147483648", "2147483647", "-2023406815"),
    "long": ("0L", "-1L", "-9223372036854775808L", "4294967296L", "-9141386507638288913L"),
    "float": ("-0.0f", f"{NAN}-4194303f", "1.4E-45f", "-3.4028235E38f", "0.0f"),
    "double": (
        "-0.0d",
        f"{NAN}-2251799813685247d",
        "4.9E-324d",
        "-1.7976931348623157E308d",
        "0.1d",
    ),
    "byte": ("(byte) 0", "(byte) -1", "(byte) -128"),
    "char": ("(char) 0", "(char) 65535", "(char) 32768"),
    "short": ("(short) 0", "(short) -1", "(short) -32768"),
    "Integer": ("null", "1000", "Integer#1"),
    "String": ("null", "''", "'s'"),
    "Object": ("null", "Object#1", "'s'", "5L", "Object[]#1", "Integer#1"),
    **{each: ("null", f"{each}#1") for each in ("int[]", "Object[]", UNRELATED)},
}
TYPES = ("boolean", *_PLAIN)
# A pick from 1 to this reaches every edge of every type.
PICKS = 30

PLAIN_THROWN = "RuntimeException"
UNCHECKED = (
    PLAIN_THROWN,
    "IllegalArgumentException",
    "NullPointerException",
    "Error",
    "RuntimeException(IOException)",
    "UndeclaredThrowableException(IOException)",
)
THROWN = (
    *UNCHECKED,
    "IOException",
    "IllegalAccessException",
    "Throwable",
    "InvocationTargetException(Error)",
    "InvocationTargetException(null)",
)


def value(kind: str, pick: int, number: int) -> str:
    """The pick 0 gives a plain value that goes by the number. Any other gives an edge."""
    if kind == "void":
        return "null"
    if kind == "boolean":
        return str((pick + number) % 2 == 1).lower()
    return (
        _EDGES[kind][(pick + number) % len(_EDGES[kind])]
        if pick
        else _PLAIN[kind].format(number % 128)
    )
