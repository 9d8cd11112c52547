"""Rewrites what GrapheneOS and GitHub made of a dump's lines as debuggerd would have printed it."""

import re

from pytest_arthook.crashes.frames import LIBRARY, LOST_NUMBER

_NAMES = {"cause: ": "Cause: ", "abortMessage: ": "Abort message: '"}
_FRAME = re.compile(r"(?P<module>[^(]*(?:\(deleted\))?) \((?:(?P<symbol>.*), )?pc (?P<pc>\w+)\)")
_LINKED_NUMBER = re.compile(
    r"(?<!\S)(?:\[[\w./-]{0,140}#\d{1,7}\]\([^\s()]{1,300}\)|[\w.-]{1,40}(?:/[\w.-]{1,100})?#\d{1,7}"
    r"|<?https?://\S{1,200}/(?:issues|pull|discussions)/\d{1,7}>?"
    r"|#\d{1,7} <https?://[^\s>]{1,300}>)"
    rf"(?=\s{{1,8}}(?:pc\s{{1,8}}[0-9a-f]|\S{{1,300}}{LIBRARY}|<unknown|<anonymous))"
)


def without_links(line: str) -> str:
    """GitHub takes `#01` for an issue, and gives it another number if that issue was moved."""
    if "#" not in line and "://" not in line:
        return line
    return _LINKED_NUMBER.sub(
        lambda link: "#00" if re.search(r"#0+\b", link[0]) else f"#{LOST_NUMBER}", line
    )


def in_debuggerds_words(text: str) -> str:
    for theirs, ours in _NAMES.items():
        if text.startswith(theirs):
            return ours + text.removeprefix(theirs)
    if text[0] in "/[<" and "pc " in text[-20:] and (frame := _FRAME.fullmatch(text)):
        symbol = f" ({frame['symbol']})" if frame["symbol"] else ""
        return f"#00 pc {frame['pc']} {frame['module']}{symbol}"
    return text
