"""A site: a place in a build's code at which a thread can be paused."""

from dataclasses import dataclass, field

NATIVE = "native"
# ART cannot suspend a thread at these, so no GC can fall there.
_ACCESSES = ("read", "write", "lock", "unlock")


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
    # call, new, array or loop; read, write, lock or unlock; entry or return; or native
    kind: str
    # What is called, allocated or accessed; of a native site, its instruction.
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
    def is_access(self) -> bool:
        return self.kind in _ACCESSES

    @property
    def pauses_natively(self) -> bool:
        """Only the trap library can pause a thread there."""
        return self.is_native or self.is_access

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
