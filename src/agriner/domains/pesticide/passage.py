"""A stretch of a document, prepared for matching words in it.

Its `text` is folded and has no blanks, so that a line wrap inside `禁止` hides nothing. Only a tab
and a line break that really ends a line are left. Positions are those of this `text`, and `quote`
leads back to the document.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from agriner.doc import Doc, Span
from agriner.domains.evidence import Value
from agriner.domains.offsets import Offsets
from agriner.text.quantities import parse_quantity

_ORDINAL = r"(?:\d\d?|[一二三四五六七八九十]{1,2})"
ITEM_NUMBER = rf"\({_ORDINAL}\)|[①-⒛]|{_ORDINAL}[、.)](?!\d)"

_BLANK = r"[ \r\n\f\v\xa0\u2000-\u200d\u3000\ufeff]"
_BLANKS = re.compile(f"{_BLANK}{_BLANK}*")
_NUMBERED = re.compile(rf"{ITEM_NUMBER}|[#【〖●■◆★▶*]|第.{{1,3}}[章节]")
_KEYED = re.compile(r"[^\x00-\x1f\d,。;:]{2,12}[:\t]")
_HEADING = re.compile(r"[^,。;!%\t]{1,30}")
_HEADING_END = re.compile(
    r"(?:[病虫蛾螟蚜螨蝇虱蝉蚧]|防治|药剂|技术|方法|措施|方案|用药表|一览表|\))[*】]*$"
)
_LINE_END = re.compile(r"[用雾洒液次药施种根治亩感害]\s+(?![或加和及量液剂])[\u4e00-\u9fff]")
# One leading class lets `re` skip ahead to the next mark.
_BREAK = re.compile(
    r"[。!\n\t①-⒛(.](?:(?<![(.])|(?<=\()\d\d?\)(?![~\-:\d倍])|(?<=[液次药雾治]\.)(?!\d))"
)
_ITEM_START = re.compile(ITEM_NUMBER)
_STATEMENT_LEAD = re.compile(
    rf"(?:[^:,]{{0,6}}(?:事项|要求|方法|性能|注意)[:】〗])?(?:{ITEM_NUMBER})?"
)
_STATEMENT = re.compile(rf"(?:{ITEM_NUMBER})?+([^;。!\n\t]+)")
_LETTER = re.compile(r"[^\W\d_]")
_CLAUSE_MARKS = ",;。!\n\t"
_COMMA = re.compile("[,;]")
_FULL_LINE = 0.9
_LONGEST_CLAUSE = 200


class _Breaks(NamedTuple):
    """Where each begins, with the text's end."""

    clauses: list[int]
    sentences: list[int]
    items: list[int]


class Passage:
    def __init__(self, doc: Doc, folded: str, start: int, end: int) -> None:
        """folded: the whole document's text, which is folded only once."""
        self.doc = doc
        self.headings: list[tuple[int, int]] = []
        """The lines that look like the title of what follows."""
        text = folded[start:end]
        self._offsets = Offsets(text, self._stray_blanks(text, start), start)
        self.text = self._offsets.text
        self.position = self._offsets.position
        self.mentions = self._offsets.moved(spans_between(doc, start, end))
        """The spans, with this passage's positions and the document's words."""
        self._by_label: dict[str, list[Span]] | None = None
        self._breaks: _Breaks | None = None

    def quote(self, start: int, end: int) -> Value:
        """Return a stretch as a value, with the document's own words and offsets."""
        start, end = self._offsets.start(start), self._offsets.end(end)
        return {"text": self.doc.text[start:end], "start": start, "end": end}

    def quantity(self, start: int, end: int) -> Value:
        return with_figures(self.quote(start, end))

    def cite(self, mention: Span) -> Value:
        start = self._offsets.start(mention.start)
        return {"text": mention.text, "start": start, "end": start + len(mention.text)}

    def cite_quantity(self, mention: Span) -> Value:
        start = self._offsets.start(mention.start)
        words = mention.text
        return {"text": words, "start": start, "end": start + len(words), **_figures(words)}

    def mention(self, start: int, end: int, label: str) -> Span:
        return Span(start, end, label, self.quote(start, end)["text"])

    def labelled(self, label: str) -> list[Span]:
        if self._by_label is None:
            self._by_label = defaultdict(list)
            for mention in self.mentions:
                self._by_label[mention.label].append(mention)
        return self._by_label[label]

    def within(self, start: int, end: int, label: str) -> list[Span]:
        """Return the mentions with that label that begin from `start` up to `end`."""
        found = self.labelled(label)
        if not found or end <= found[0].start or found[-1].start < start:
            return []
        return starting_in(found, start, end)

    def replace(self, first: int, last: int, mentions: list[Span]) -> None:
        self.mentions[first:last] = mentions
        self._by_label = None

    def is_joined(self, at: int) -> bool:
        """Tell whether the document has no blank before this position."""
        return len(self.quote(at - 1, at + 1)["text"]) == 2

    def sentence(self, at: int) -> tuple[int, int]:
        """Return the bounds of the sentence around a position. A semicolon does not end one."""
        return _around((self._breaks or self._find_breaks()).sentences, at)

    def item(self, at: int) -> tuple[int, int]:
        """Return the bounds of the numbered item or the paragraph around a position."""
        return _around((self._breaks or self._find_breaks()).items, at)

    def clause(self, at: int) -> tuple[int, int]:
        """Return the bounds of the words between two commas or stronger marks."""
        start, end = _around((self._breaks or self._find_breaks()).clauses, at)
        if end - start > _LONGEST_CLAUSE:
            start, end = max(start, at - _LONGEST_CLAUSE), min(end, at + _LONGEST_CLAUSE)
        return start, end - (end > at and self.text[end - 1] in _CLAUSE_MARKS)

    def statement(self, at: int) -> tuple[int, int]:
        """Return the bounds of the words between semicolons or stops, without an item's number."""
        start, end = self.sentence(at)
        start, end = max(start, at - _LONGEST_CLAUSE), min(end, at + _LONGEST_CLAUSE)
        start = max(start, self.text.rfind(";", start, at) + 1)
        number = _STATEMENT_LEAD.match(self.text, start, at)
        words = self.text[at:end].partition(";")[0].rstrip("。!.\n\t")
        return number.end() if number else start, at + len(words)

    def statements(self, start: int, end: int) -> list[Value]:
        """Return the statements between two offsets of the document."""
        start, end = self.position(start), self.position(end)
        breaks = (self._breaks or self._find_breaks()).sentences
        inner = breaks[bisect_right(breaks, start) : bisect_left(breaks, end)]
        return [
            self.quote(part.start(1), part.start(1) + len(part[1].rstrip(".")))
            for sentence in pairwise([start, *inner, end])
            for part in _STATEMENT.finditer(self.text, *sentence)
            if _LETTER.search(part[1]) and not self.within(*part.span(), "PROD")
        ]

    def has_heading(self, start: int, end: int) -> bool:
        return bisect_left(self.headings, (start,)) < bisect_left(self.headings, (end,))

    def _find_breaks(self) -> _Breaks:
        text = self.text
        sentences, items = [0], [0]
        for mark in _BREAK.finditer(text):
            is_number = mark[0][0] not in "。!\n\t."
            at = mark.start() if is_number else mark.end()
            sentences.append(at)
            if is_number or mark[0] == "\n" or _ITEM_START.match(text, at):
                items.append(at)
        sentences.append(len(text))
        commas = [mark.end() for mark in _COMMA.finditer(text)]
        self._breaks = _Breaks(sorted(sentences + commas), sentences, [*items, len(text)])
        return self._breaks

    def _stray_blanks(self, text: str, origin: int) -> list[tuple[int, int]]:
        """Return all blanks but one break at each real end of a line, and note the headings."""
        if "\n" not in text:
            return [blank.span() for blank in _BLANKS.finditer(text)]
        lines = [line.rstrip() for line in text.split("\n")]
        width = max(map(len, lines)) or 1
        is_wrapped = any(_is_cut_off(line, width) for line in lines[:-1])
        stray: list[tuple[int, int]] = []
        gone = line = 0
        opening: int | None = 0
        for blank in _BLANKS.finditer(text):
            start, end = blank.span()
            kept = text.find("\n", start, end) if start else -1
            if kept >= 0:
                is_heading = False
                if opening is not None and self._is_heading(text[line:start], origin + start):
                    is_heading = True
                    self.headings.append((opening, start - gone))
                is_end = is_heading or _ends_line(text, blank, (start - line) / width, is_wrapped)
                line, opening = end, start - gone + 1 if is_end else None
                if is_end:
                    if end - start > 1:
                        stray += (start, kept), (kept + 1, end)
                        gone += end - start - 1
                    continue
            stray.append((start, end))
            gone += end - start
        return stray

    def _is_heading(self, line: str, end: int) -> bool:
        if not _HEADING.fullmatch(line):
            return False
        before = bisect_left(self.doc.spans, (end,))
        last = self.doc.spans[before - 1] if before else Span(0, 0, "", "")
        if last.end > end or (last.label == "NAME" and last.end > end - len(line)):
            return False
        names_subject = last.end >= end - 2 and last.label in {"CROP", "OBJE"}
        if names_subject or _HEADING_END.search(line):
            return not re.search("禁|不[能得可宜要]|避免|勿|[不严切避忌慎]$", line)
        return len(line) < 14 and bool(_NUMBERED.match(line)) and len(line) > 3


def starting_in(spans: list[Span], start: int, end: int) -> list[Span]:
    return spans[bisect_left(spans, (start,)) : bisect_left(spans, (end,))]


def spans_between(doc: Doc, start: int, end: int) -> list[Span]:
    if start == 0 and end == len(doc.text):
        return doc.spans.copy()
    spans = starting_in(doc.spans, start, end)
    return spans[:-1] if spans and spans[-1].end > end else spans


def with_figures(value: Value) -> Value:
    """Add `min`, `max` and `unit` to a value. They are null if its words are unclear."""
    value.update(_figures(value["text"]))
    return value


@lru_cache(maxsize=16384)
def _figures(words: str) -> dict[str, Any]:
    quantity = parse_quantity(words)
    return quantity.as_json() if quantity else {"min": None, "max": None, "unit": None}


def _around(breaks: list[int], at: int) -> tuple[int, int]:
    index = bisect_right(breaks, at, 1, len(breaks) - 1)
    return breaks[index - 1], breaks[index]


def _is_cut_off(line: str, width: int) -> bool:
    """Tell whether a line runs to the margin and stops in mid-sentence, as on a printed page."""
    return len(line) > _FULL_LINE * width > 20 and line[-1] not in "。!:;" and "\t" not in line


def _ends_line(text: str, blank: re.Match[str], share_of_width: float, is_wrapped: bool) -> bool:
    """Tell a line's end from a wrap."""
    start, end = blank.span()
    is_full = is_wrapped and share_of_width > _FULL_LINE
    if (text[start - 1] in "。!\t" and not is_full) or blank[0].count("\n") > 1:
        return True
    if _KEYED.match(text, end) or "\t" in text[max(0, start - 20) : start].rpartition("\n")[2]:
        return True
    if _NUMBERED.match(text, end) and not text[start - 1].isdigit():
        return True
    return share_of_width < 0.7 and bool(_LINE_END.match(text, start - 1))
