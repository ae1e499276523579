"""What a question asks for, by a domain's file of wordings.

An entry is `topic: wordings`, and goes on over indented lines. A wording is a regular expression
over the question's outline, with blanks between one wording and the next. An entry named like
`<this>` is a piece for the later ones, and `elsewhere` holds what no record can answer.
"""

import re
from pathlib import Path

_ENTRY = re.compile(r"^([^\s#:]+):(.*(?:\n .*)*)", re.MULTILINE)
_PIECE = re.compile("<[a-z-]+>")


def read_entries(path: Path) -> list[tuple[str, list[str]]]:
    return [(name, items.split()) for name, items in _ENTRY.findall(path.read_text("utf-8"))]


class Topics:
    def __init__(self, path: Path) -> None:
        pieces: dict[str, str] = {}
        self._patterns = []
        for name, wordings in read_entries(path):
            pattern = _PIECE.sub(lambda piece: pieces[piece[0]], "|".join(wordings))
            if _PIECE.fullmatch(name):
                pieces[name] = f"(?:{pattern})"
            elif name == "elsewhere":
                self._elsewhere = re.compile(pattern)
            else:
                self._patterns.append((name, re.compile(pattern)))

    def asked(self, outline: str) -> list[str] | None:
        """Return the topics, or None for a question on something else.

        Each topic takes its words out of the question, and so hides them from the later ones.
        """
        if self._elsewhere.search(outline):
            return None
        topics: dict[str, None] = {}
        for topic, pattern in self._patterns:
            outline, count = pattern.subn("_", outline)
            if count:
                topics[topic] = None
        return list(topics)
