"""Rewrites the lines of GrapheneOS's error reports as debuggerd would have printed them."""

import re

_NAMES = {"cause: ": "Cause: ", "abortMessage: ": "Abort message: '"}
_FRAME = re.compile(r"(?P<module>[^(]*(?:\(deleted\))?) \((?:(?P<symbol>.*), )?pc (?P<pc>\w+)\)")


def in_debuggerds_words(text: str) -> str:
    for theirs, ours in _NAMES.items():
        if text.startswith(theirs):
            return ours + text.removeprefix(theirs)
    if text[0] in "/[<" and "pc " in text[-20:] and (frame := _FRAME.fullmatch(text)):
        symbol = f" ({frame['symbol']})" if frame["symbol"] else ""
        return f"#00 pc {frame['pc']} {frame['module']}{symbol}"
    return text
