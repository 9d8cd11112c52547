"""A site: a place in a build's code at which a thread can be paused."""

from dataclasses import dataclass, field

NATIVE, GENERATED = "native", "generated"
# As in trap.h. Java's ids start at 0.
FIRST_NATIVE_ID, FIRST_GENERATED_ID = 1 << 24, 1 << 30
# ART cannot suspend a thread at these, so no GC can fall there.
_ACCESSES = ("read", "write", "lock", "unlock", "critical")


@dataclass(frozen=True)
class Site:
    id: int
    # Of a native site, its library.
    class_name: str
    # Empty for a native site that no symbol covers.
    method: str
    descriptor: str
    file: str | None
    line: int | None
    # call, new, array or loop; read, write, lock, unlock or critical; entry or return;
    # native or generated
    kind: str
    # What is called, allocated or accessed; of machine code, its instruction.
    target: str
    variable: str | None
    calls_native: bool = False
    # Of a native site, in its library.
    offset: int | None = None
    # The same in another build only where that has the same place.
    mark: str = field(default="", compare=False)
    # Of a native site: where its function starts, and the library's function that it calls.
    function: int | None = None
    callee: int | None = None
    # It is in a user's test or main, and not in the build.
    is_users: bool = False

    def __hash__(self) -> int:
        return self.id

    @property
    def is_native(self) -> bool:
        return self.kind == NATIVE

    @property
    def is_generated(self) -> bool:
        return self.kind == GENERATED

    @property
    def is_machine_code(self) -> bool:
        return self.kind in (NATIVE, GENERATED)

    @property
    def is_access(self) -> bool:
        return self.kind in _ACCESSES

    @property
    def pauses_natively(self) -> bool:
        """Only the trap library can pause a thread there."""
        return self.is_machine_code or self.is_access

    @property
    def releases_lock(self) -> bool:
        return self.kind == "unlock" or (not self.is_access and "unlock" in self.target.lower())

    @property
    def library(self) -> str | None:
        return self.class_name if self.is_native else None

    @property
    def name(self) -> str:
        """As a replay line has it."""
        return f"{self.library}+{self.offset or 0:#x}" if self.is_native else str(self.id)


@dataclass(frozen=True, eq=False)
class GeneratedSite(Site):
    """An instruction that the framework made. Its class and method are those of the hook it serves.

    Each hook has a copy with other addresses in it, and all the copies are one site.
    """

    # Its place among the instructions since the thread entered this code, from 1.
    number: int = 1
    # It is among the first of the compiled method itself, and not in a trampoline.
    is_in_method: bool = False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, GeneratedSite) and other.id == self.id

    def __hash__(self) -> int:
        return self.id

    @property
    def name(self) -> str:
        return f"{self.id - FIRST_GENERATED_ID:x}"
