"""Reads the protobuf tombstones of Android 12 and later."""

from functools import cache
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.protobuf.message import DecodeError

from pytest_arthook.crashes.model import Crash, Frame

_ABIS = ("arm", "arm64", "x86", "x86_64", "riscv64")
# The fields that we read of debuggerd's tombstone.proto. Texts are bytes: some are not UTF-8.
_MESSAGES = {
    "Register": "name:1:bytes value:2:uint64",
    "Frame": "rel_pc:1:uint64 function:4:bytes offset:5:uint64 file:6:bytes build_id:8:bytes",
    "Thread": "name:2:bytes registers:3:Register* backtrace:4:Frame*",
    "ThreadEntry": "tid:1:uint32 thread:2:Thread",
    "Signal": "name:2:bytes code_name:4:bytes has_address:8:bool address:9:uint64",
    "Cause": "text:1:bytes",
    "Tombstone": "arch:1:int32 fingerprint:2:bytes timestamp:4:bytes pid:5:uint32 tid:6:uint32 "
    "command_line:9:bytes* signal:10:Signal abort_message:14:bytes causes:15:Cause* "
    "threads:16:ThreadEntry* page_size:22:uint32",
}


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
    kinds = descriptor_pb2.FieldDescriptorProto
    file = descriptor_pb2.FileDescriptorProto(name="tombstone.proto", syntax="proto3")
    for name, fields in _MESSAGES.items():
        message = file.message_type.add(name=name)
        for field_name, number, written in (each.split(":") for each in fields.split()):
            label = kinds.LABEL_REPEATED if written.endswith("*") else kinds.LABEL_OPTIONAL
            field = message.field.add(name=field_name, number=int(number), label=label)
            if (kind := written.rstrip("*")) in _MESSAGES:
                field.type, field.type_name = kinds.TYPE_MESSAGE, f".{kind}"
            else:
                field.type = getattr(kinds, f"TYPE_{kind.upper()}")
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("Tombstone"))
