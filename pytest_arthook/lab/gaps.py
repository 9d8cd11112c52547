"""Tells a failure that comes of something the lab lacks from one that is the build's.

A name counts only if phones of the lab's version have it, so a misspelt one is the build's fault.
"""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from pytest_arthook.lab.altered_art import libart_of
from pytest_arthook.lab.image import image
from pytest_arthook.lab.inventory import lacking_in
from pytest_arthook.lab.linking import LACKING_LIBRARIES, gap_message, lacking_functions
from pytest_arthook.lab.spec import LabSpec
from pytest_arthook.toolchain.mangling import split_name

_CLASS = r"[\w$/.]+"
_LINKED_CLASS = re.compile(rf"Failed resolution of: \[*L({_CLASS});")
_NAMED_CLASS = re.compile(rf"ClassNotFoundException: (?:Didn't find class \")?({_CLASS})")
_LINKED_MEMBER = re.compile(
    rf"NoSuch\w+Error: No (?:\w+ )?(?:method|field) (?P<name>[\w$<>]+)"
    rf".* in class L(?P<of>{_CLASS});"
)
_NAMED_MEMBERS = (
    re.compile(rf'no [\w-]+ method "L(?P<of>{_CLASS});\.(?P<name>[\w$]+)'),
    re.compile(rf'[Nn]o (?:"\S+" )?field "?(?P<name>[\w$]+)"? in class "?L(?P<of>{_CLASS});'),
    re.compile(rf"NoSuchMethodException: (?P<of>{_CLASS})\.(?P<name>[\w$]+) \["),
)
_NATIVE = re.compile(
    r"No implementation found for \S+ "
    r"((?:android|com\.android\.internal|dalvik|java|libcore|sun)\.[\w$.]+)"
)
_ALGORITHM = re.compile(
    r"NoSuch(?:Algorithm|Provider)Exception: .*?\b((?:AES|ARC4|Blowfish|ChaCha20|DES|DESede|DH|DSA"
    r"|EC|ECDH|RSA|Hmac(?:MD5|SHA\d+)|(?:MD5|SHA\d+|NONE)with(?:RSA|ECDSA|DSA)|PBKDF2With\w+"
    r"|SSL|Default|TLS(?:v[\d.]+)?|PKIX|BC|AndroidKeyStore)\b)"
    r"|(?:Certificate|KeyStore)Exception: (X\.?509|BKS|PKCS12|Android\w+Store) not found",
    re.I,
)
_LIBRARY = re.compile(r'(?:library|find) "(?:[^"]*/)?(lib[^"/]+)"')
_IMPORT = re.compile(r'cannot locate symbol "(\w+)"')
_COMPILER = "libart-compiler.so"
_ART_SYMBOL = re.compile(r"\b_ZNK?3art\w+")


def gap_in(spec: LabSpec, said: str) -> str | None:
    """`said` is the failure's text and stack, and what its process logged."""
    finders: tuple[Callable[[LabSpec, Path, str], Iterator[str]], ...]
    finders = (_classes, _members, _providers, _libraries, _art_symbols)
    root = image(spec)
    missing = next((each for find in finders for each in find(spec, root, said)), None)
    return missing and gap_message(spec.name, f"{missing}, which phones have")


def _classes(spec: LabSpec, root: Path, said: str) -> Iterator[str]:
    linked = _LINKED_CLASS.findall(said)
    for name in linked + [each.replace(".", "/") for each in _NAMED_CLASS.findall(said)]:
        if name in lacking_in(root).classes or (name in linked and _is_newer(spec, root, name)):
            yield f"the class {name.replace('/', '.')}"


def _members(spec: LabSpec, root: Path, said: str) -> Iterator[str]:
    for pattern in (_LINKED_MEMBER, *_NAMED_MEMBERS):
        for found in pattern.finditer(said):
            owner = found["of"].replace(".", "/")
            is_newer = pattern is _LINKED_MEMBER and _is_newer(spec, root, owner)
            if is_newer or found["name"] in lacking_in(root).members.get(owner, ()):
                yield f"{owner.replace('/', '.')}.{found['name']}"
    for method in _NATIVE.findall(said):
        yield f"the native method {method}"


def _is_newer(spec: LabSpec, root: Path, name: str) -> bool:
    """Code links only to what its compiler had, so that is taken to be in a later class library."""
    is_behind = spec.art.libcore_api < spec.api
    return is_behind and name.rpartition("/")[0] in lacking_in(root).java_packages


def _providers(spec: LabSpec, root: Path, said: str) -> Iterator[str]:
    for found in _ALGORITHM.finditer(said):
        yield f"a security provider for {found[1] or found[2]}"


def _libraries(spec: LabSpec, root: Path, said: str) -> Iterator[str]:
    for name in sorted(LACKING_LIBRARIES.intersection(_LIBRARY.findall(said))):
        yield f"the library {name}"
    # Frameworks read this one as a file, and each has its own words for failing to.
    if _COMPILER in said and not (root / spec.art.apex[1:] / "lib64" / _COMPILER).exists():
        yield f"the library {_COMPILER}"
    for symbol in lacking_functions(_IMPORT.findall(said), root, spec.api):
        yield f"the function {symbol}"


def _art_symbols(spec: LabSpec, root: Path, said: str) -> Iterator[str]:
    symbols = _ART_SYMBOL.findall(said)
    libart = libart_of(spec).read_bytes() if symbols else b""
    for symbol in symbols:
        if f"{symbol}\0".encode() in libart:
            continue
        (*_, last), rest = split_name(symbol)
        name = symbol[: len(symbol) - len(rest)]
        is_stripped = name.endswith(f"L{len(last)}{last}") and last in lacking_in(root).functions
        # libstdc++ names its types otherwise, and tags a function that returns a string.
        before_types = f"{name}{rest.partition('NSt3__1')[0]}"
        twins = [f"{name}B5cxx11{rest}\0"]
        twins += [f"{before_types}{each}" for each in ("NSt7__cxx11", "St") if "NSt3__1" in rest]
        if is_stripped or any(twin.encode() in libart for twin in twins):
            yield f"ART's symbol {symbol}"
