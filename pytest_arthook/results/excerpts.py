"""The lines of source around a window."""

import textwrap
from dataclasses import dataclass

MAX_COLUMNS = 140


@dataclass(frozen=True)
class Excerpt:
    # Where it was read. With no lines, the name that the build has for it.
    file: str
    # Of the site.
    line: int
    first_line: int = 0
    texts: tuple[str, ...] = ()
    # Those that have a site of the window.
    marked: frozenset[int] = frozenset()
    # Why it has no lines, or why they may not be the build's.
    warning: str | None = None

    @property
    def heading(self) -> str:
        if not self.texts:
            return f"no lines of {self.file} are shown: {self.warning}"
        return f"{self.file}:{self.line}" + (f" ({self.warning})" if self.warning else "")

    def lines(self, around: int | None = None) -> list[str]:
        """With no more than `around` on each side of the site."""
        numbered = [
            (number, text.expandtabs(4).rstrip())
            for number, text in enumerate(self.texts, self.first_line)
            if around is None or abs(number - self.line) <= around
        ]
        texts = textwrap.dedent("\n".join(text for _, text in numbered)).split("\n")
        width = len(str(self.first_line + len(self.texts)))
        rows = (
            f"{'>' if number in self.marked else ' '} {number:{width}} | {text[:MAX_COLUMNS]}"
            for (number, _), text in zip(numbered, texts, strict=False)
        )
        return [self.heading, *(row.rstrip() for row in rows)]
