"""Generates the class whose every method the soak scenario hooks."""

from pathlib import Path

from pytest_arthook.core.cache import cached, digest

# Past 1,024, the likeliest size of a fixed pool.
METHODS = 1100


def many_methods_source() -> Path:
    methods = (f"    public static int m{n}(int x) {{ return x + {n}; }}\n" for n in range(METHODS))
    text = (
        f"package arthook.scenarios;\n\npublic final class ManyMethods {{\n{''.join(methods)}}}\n"
    )
    folder = cached(
        "generated", digest(text), lambda out: (out / "ManyMethods.java").write_text(text, "utf-8")
    )
    return folder / "ManyMethods.java"
