"""Generates the class whose methods the jit-cache scenario has the JIT compile."""

from pathlib import Path

from pytest_arthook.core.cache import cached, digest

METHODS = 96
STEPS = 120


def filler_source() -> Path:
    """A method gets hot in its loop. The rest is there to make its code long.

    None is static, as on ARM such a method gets its code only some time after its class is ready.
    """
    steps = "".join(f"x = x * {2 * n + 3} ^ x >>> {n % 29 + 1}; " for n in range(STEPS))
    methods = (
        f"    public int m{n}(int x, int rounds) {{\n"
        f"        for (int i = 0; i < rounds; i++) x += i ^ {n};\n"
        f"        {steps}return x;\n    }}\n"
        for n in range(METHODS)
    )
    text = f"package arthook.scenarios;\n\npublic final class Filler {{\n{''.join(methods)}}}\n"
    folder = cached(
        "generated", digest(text), lambda out: (out / "Filler.java").write_text(text, "utf-8")
    )
    return folder / "Filler.java"
