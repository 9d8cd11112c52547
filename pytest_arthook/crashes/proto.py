"""Reads the protobuf tombstones of Android 12 and later."""

from functools import cache
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, text_format
from google.protobuf.message import DecodeError

from pytest_arthook.crashes.model import Crash, Frame

_ABIS = ("arm", "arm64", "x86", "x86_64", "riscv64")
_SCHEMA = Path(__file__).with_name("tombstone.txtpb")


def parse_tombstone(data: bytes) -> Crash | None:
    """None if it is no whole tombstone."""
    try:
        tombstone = tombstone_class().FromString(data)
    except DecodeError:
        return None
    if not tombstone.pid or not tombstone.signal.name:
        return None
    thread = next((each.thread for each in tombstone.threads if each.tid == tombstone.tid), None)
    return Crash(
        "native",
        pid=tombstone.pid,
        tid=tombstone.tid or None,
        process=_text(b" ".join(tombstone.command_line)),
        thread=_text(thread.name) if thread else None,
        abi=dict(enumerate(_ABIS)).get(tombstone.arch),
        fingerprint=_text(tombstone.fingerprint),
        timestamp=_text(tombstone.timestamp),
        page_size=tombstone.page_size or None,
        signal=_text(tombstone.signal.name),
        code=_text(tombstone.signal.code_name),
        fault_addr=tombstone.signal.address if tombstone.signal.has_address else None,
        cause=next((_text(cause.text) for cause in tombstone.causes), None),
        abort_message=_text(tombstone.abort_message.partition(b"\n")[0]),
        registers={_text(r.name) or "?": r.value for r in (thread.registers if thread else ())},
        frames=tuple(map(_frame, thread.backtrace if thread else ())),
    )


def _frame(frame: Any) -> Frame:
    return Frame(
        module=_text(frame.file.removesuffix(b" (deleted)")),
        symbol=_text(frame.function),
        offset=frame.offset if frame.function else None,
        pc=frame.rel_pc,
        build_id=_text(frame.build_id),
    )


def _text(data: bytes) -> str | None:
    return data.decode(errors="replace") or None


@cache
def tombstone_class() -> Any:
    file = text_format.Parse(_SCHEMA.read_text("utf-8"), descriptor_pb2.FileDescriptorProto())
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Tombstone"))
