"""A crash in words: its signature, which is the same in every run, and its full text."""

import re
from functools import lru_cache
from itertools import dropwhile, groupby

from pytest_arthook.crashes.model import Crash, Frame, InlinedCall

SIGNATURE_FRAMES = 3
# Below these is the interpreter, over and over. The tombstone and the JSON have them all.
SHOWN_FRAMES = 24
# The bytes of a text, as opposed to an address that happens to be printable.
MIN_TEXT_CHARACTERS = 6

# These are on top of every abort, whatever its cause.
_ABORTING = re.compile(
    r"abort$|raise$|gsignal$|tgkill$|pthread_kill|__kernel_vsyscall|libc\.so|__android_log_"
    r"|art::Runtime::Abort|android::base::|art::LogMessage|std::(__1::)?(_Function|_*function)"
)
_BRACKET = re.compile(r"(operator ?(?:\(\)|\[\]|[-<>]+=?)|[][<>()])")
_TEXT = re.compile(rb"[ -~\0]*")


def bare_name(frame: Frame) -> str:
    """The function with no types; else the library with no folder or address."""
    if (name := frame.function) is None:
        module = frame.module or "<unknown>"
        if module.startswith(("<", "[")):
            return re.sub(r":[0-9a-f]{6,}(?=[]>])| (extracted )?in memory from [^]]*", "", module)
        return re.split(r"[/!]", module)[-1]
    is_java = frame.module is None and "::" not in name
    return name if is_java else _without_types(name)


@lru_cache(maxsize=4096)
def _without_types(name: str) -> str:
    depth, outside = 0, []
    for piece in _BRACKET.split(name.replace("(anonymous namespace)::", "")):
        if piece in ("<", "(", "["):
            depth += 1
        elif piece in (">", ")", "]"):
            depth = max(0, depth - 1)
        elif depth == 0:
            outside.append(piece)
    plain = "".join(outside).replace("operator ", "operator_").replace(" const", "")
    words = [word for word in plain.split() if word.strip("&")]
    return re.sub(r"\.(llvm|__uniq|part|isra|constprop|cold)\b.*", "", words[-1]) if words else "?"


def signature(crash: Crash) -> str:
    """`SIGSEGV in art::InvokeMethod < art::Method_invoke < …`."""
    # A frame with no symbol says nothing new below a frame of the same library.
    pairs = zip(crash.frames[:64], [None, *crash.frames], strict=False)
    telling = (
        each for each, above in pairs if each.symbol or not above or above.module != each.module
    )
    names = [name for name, _ in groupby(map(bare_name, telling))]
    if crash.signal == "SIGABRT":
        names = list(dropwhile(_ABORTING.match, names)) or names
    what = (
        crash.signal or crash.exception or ("ANR" if crash.kind == "anr" else f"{crash.kind} crash")
    )
    if not names:
        return f"{what} in {crash.process}" if crash.kind == "anr" and crash.process else what
    return f"{what} in {' < '.join(names[:SIGNATURE_FRAMES])}"


def text_in_registers(crash: Crash) -> dict[str, str]:
    """Values that read as ASCII, the mark of memory that was freed and used again."""
    values = {"fault address": crash.fault_addr or 0, **crash.registers}
    is_32_bit = crash.abi in ("arm", "x86")
    texts = {}
    for name, value in values.items():
        data = value.to_bytes(8, "little").rstrip(b"\0")
        letters = len(re.findall(rb"[A-Za-z_/]", data))
        # The boot image lies at 0x6f… and 0x70…, so its aligned addresses often spell something.
        may_be_short = is_32_bit and (name == "fault address" or value % 4 != 0)
        if _TEXT.fullmatch(data) and letters >= (4 if may_be_short else MIN_TEXT_CHARACTERS):
            texts[name] = data.decode().replace("\0", "\\0")
    return texts


def format_crash(crash: Crash) -> str:
    lines = [_heading(crash)]
    ids = {"pid": crash.pid, "tid": crash.tid, "thread": crash.thread, "process": crash.process}
    lines.append(", ".join(f"{name} {value}" for name, value in ids.items() if value))
    lines.append(f"cause: {crash.cause}" if crash.cause else "")
    lines.append(f"abort message: {crash.abort_message}" if crash.abort_message else "")
    shown = crash.frames[:SHOWN_FRAMES]
    for number, frame in enumerate(shown):
        lines += (
            f"  #{number:02} inlined {call.function}{_source(call)}" for call in frame.inlined
        )
        lines.append(f"  #{number:02} {_format_frame(frame)}")
    lines.append(f"  and {more} more frames" if (more := len(crash.frames) - len(shown)) else "")
    for name, text in text_in_registers(crash).items():
        lines.append(f'{name} reads as the text "{text}", a mark of memory that was reused')
    return "\n".join(filter(None, [*lines, *crash.notes]))


def _heading(crash: Crash) -> str:
    if crash.kind != "native":
        return crash.exception or ("ANR" if crash.kind == "anr" else "Java crash")
    heading = (crash.signal or "native crash") + (f" ({crash.code})" if crash.code else "")
    return (
        heading if crash.fault_addr is None else f"{heading}, fault address {crash.fault_addr:#x}"
    )


def _format_frame(frame: Frame) -> str:
    words = [] if frame.pc is None else [f"pc {frame.pc:08x}"]
    if frame.module:
        words.append(frame.module if frame.module[0] in "[<" else frame.module.rpartition("/")[2])
    if frame.function:
        words.append(frame.function + (f"+{frame.offset}" if frame.offset else ""))
    return " ".join(words) + _source(frame)


def _source(place: Frame | InlinedCall) -> str:
    if not place.file:
        return ""
    return f" ({place.file}:{place.line})" if place.line else f" ({place.file})"
