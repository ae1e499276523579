"""The names in a passage: the model's, mended by the list of poisonous species and by layout."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from agriner.domains.fungus.names import ENDING, HAN, LONGEST_NAME, is_general, looks_like_name
from agriner.domains.fungus.passage import ITEM_NUMBER, Passage
from agriner.tagging.lexicon import Lexicon, longest_matches
from agriner.text.fold import code_points

NAME_LABELS = frozenset({"NAME", "ALIAS", "LATIN"})
NAME_FIELD = "(?:中文学?名称?|(?:物种|菌种|蘑菇|药材)?名称|[种菌品正]名|物种|species|name)"

SECTION_WORD = (
    "特[征性点]|形态|性状|描述|[简概][介述]|外观|结构|分布|习性|生[态境]|用途|价值|[食毒药]|栽培|[技方]|[鉴识]别"
    "|[结讨]论|文献|备注|的"
)
"""A title with one of these heads a part of a description, and is no name."""

_WORD = rf"(?:(?![与和或及是为的在于似像比把将对从由如很也都不])[{HAN}])"
_BINOMIAL = r"[a-z]{3,}+ [a-z-]{2,}(?:a|us|um|[ie]s|i|ae|e|ns|x|or|er|on|ps)\b"
_LINE = rf"\n(?:{ITEM_NUMBER}[ \t]?)?【?"
_LAID_OUT = re.compile(
    rf"\n【?{NAME_FIELD}(?:[】:]+({_WORD}{{2,12}}+)|\t({_WORD}{{1,11}}{ENDING}))"
    rf"|{_LINE}(?:({_WORD}{{1,11}}?{ENDING})(?=[\n\t(\[:】a-z]|,(?:菌盖|子实体|又名|别名|学名))"
    rf"|({_WORD}{{2,9}}+)(?=\(?(?:学名:)?{_BINOMIAL}))"
)
_NUMBERED_TITLE = re.compile(
    rf"^(\(?)(\d{{1,4}})([.、)]?)([{HAN}]{{2,9}})(?=[\n(a-z])", re.MULTILINE
)
_RUNS_INTO_PART = re.compile(r"\n(?:菌[盖柄肉褶管]|子实体|子囊|担子果)")
_LIKELY = re.compile(
    rf"{_LINE}({_WORD}{{1,11}}?{ENDING})(?=[是为]|,?(?:又|别名|俗|学名|子实体|菌盖|可食|有剧?毒))"
    rf"|[与和似的]({_WORD}{{1,9}}?{ENDING})(?=[很极颇较]?(?:十分|非常)?(?:[相近类][似像]|相?混|区[别分]))"
)
_LATIN_AFTER = re.compile(rf"[\n\t(\[,\"]{{0,2}}(?:(?:拉丁)?学?名[:\t为]?)?\"?({_BINOMIAL})")
_OWN_NUMBER = re.compile(rf"\(?\d{{1,4}}[.、)](?=[{HAN}])")
_KIN = re.compile("同[科属](?:真菌|植物)?")
_ENGLISH_KEY = re.compile("[a-z_]+:")
_BEFORE_NAME = re.compile(f"[^{HAN}]|[与和或及是为的似像成作名称叫如有而但食了]")
_ALIAS_CUE = re.compile(
    r"(?:[又俗别异土学旧古商品]名|[称叫呼](?:之?为|作|做|它)?|名[为叫]|即|拉丁文?名?|真菌)[为是]?[:】\t“\"「]*$"
)
_NAME_FIELD_LAST = re.compile(rf"(?:^|[\n【]){NAME_FIELD}[】:\t]+$")
_ALIAS_CONTEXT = re.compile("[名称叫呼即(]")
_ALIAS_AFTER = re.compile('的(?:商品名|俗[名称]|别[名称]|叫法)|[”"]?[之的]美?[称誉]')
_LIST_GAP = re.compile(r"[”\"」]?(?:\([^()]{0,20}\))?(?:[、,;/和或及]|以及)?[“\"「]?")
_LATIN_GAP = re.compile(
    rf"(?:[^{HAN}。]|彩?图版?){{0,60}}(?:(?:拉丁文?)?学?名[为是]?[^{HAN}。]{{0,4}})?"
)
_NAME_AFTER_LATIN = re.compile(rf"[^{HAN}。\n]{{0,60}}(?:\n?{NAME_FIELD}[:\t])?")

_Names = dict[int, tuple[int, str]]
"""The end and the label of each name, by its start."""


class Mention(NamedTuple):
    start: int
    end: int
    is_latin: bool
    is_further: bool
    """Whether it is one more name of the species before it, as after `又名` or `学名`."""


def between(mentions: list[Mention], start: int, end: int) -> list[Mention]:
    return mentions[bisect_left(mentions, (start,)) : bisect_left(mentions, (end,))]


def find_mentions(passage: Passage, listed: Lexicon) -> list[Mention]:
    text = passage.text
    names = {
        _past_number(text, start, end): (_own_end(text, start, end), label)
        for start, end, label, _, _ in passage.spans
        if label in NAME_LABELS and end - start <= LONGEST_NAME and not is_general(text[start:end])
    }
    # An English key before its value is no Latin name.
    names = {start: name for start, name in names.items() if not _ENGLISH_KEY.match(text, start)}
    matches = longest_matches(listed.trie, code_points(text + "\0"))[:, :2].tolist()
    for start, end in [*_found(_LAID_OUT, text), *_numbered_on(text), *matches]:
        if names.get(start, (0,))[0] != end:
            _mend(names, text, start, end, "NAME")
    for start, end in _found(_LIKELY, text):
        if not _touched(names, start, end):
            names[start] = end, "NAME"
    for end, label in list(names.values()):
        if label != "LATIN" and (latin := _LATIN_AFTER.match(text, end)):
            first, last = latin.span(1)
            if names.get(first, (0,))[0] < last and passage.value(first, last)["text"][0].isupper():
                _mend(names, text, first, last, "LATIN")

    mentions: list[Mention] = []
    for start, (end, label) in sorted(names.items()):
        if kin := _KIN.match(text, start, end - 2):
            start = kin.end()
        last_one = mentions[-1] if mentions else None
        if last_one is None or start >= last_one.end:
            is_further = _is_further(text, start, end, label, last_one)
            mentions.append(Mention(start, end, label == "LATIN", is_further))
    return _chinese_first(text, mentions)


def _past_number(text: str, start: int, end: int) -> int:
    """The model may take a heading's number for part of the name: `5. 灵芝`."""
    number = _OWN_NUMBER.match(text, start, end)
    return number.end() if number else start


def _own_end(text: str, start: int, end: int) -> int:
    """The model reads across line breaks, and may give a title the 菌 of the 菌盖 below it."""
    below = _RUNS_INTO_PART.search(text, start, end + 2)
    return min(below.start(), end) if below else end


def _found(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, int]]:
    for found in pattern.finditer(f"\n{text}\n"):
        start, end = found.span(found.lastindex or 0)
        if not is_general(text[start - 1 : end - 1]) and text[end - 2] not in "名称":
            yield start - 1, end - 1


def _numbered_on(text: str) -> Iterator[tuple[int, int]]:
    """Yield each title that carries on the numbering of the species: `白灵侧子` after `1. 香菇`."""
    due: dict[str, int] = {}
    for title in _NUMBERED_TITLE.finditer(text) if "\n" in text else ():
        before, number, after, words = title.groups()
        is_next = due.pop(before + after, 0) == int(number) and not re.search(SECTION_WORD, words)
        if is_next:
            yield title.span(4)
        if is_next or looks_like_name(words):
            due[before + after] = int(number) + 1


def _touched(names: _Names, start: int, end: int) -> list[int]:
    return [first for first in range(start - 12, end) if first in names and names[first][0] > start]


def _mend(names: _Names, text: str, start: int, end: int, label: str) -> None:
    """Add a name that the model missed, or make whole one that it cut."""
    touched = _touched(names, start, end)
    if any(first < start or names[first][0] > end for first in touched):
        return
    if touched:
        label = "ALIAS" if label == "NAME" and names[touched[0]][1] == "ALIAS" else label
    elif label == "NAME" and start and not _BEFORE_NAME.match(text, start - 1):
        return
    for first in touched:
        del names[first]
    names[start] = end, label


def _is_further(text: str, start: int, end: int, label: str, before: Mention | None) -> bool:
    lead = text[max(0, start - 10) : start]
    if before and label == "LATIN" and _LATIN_GAP.fullmatch(text, before.end, start):
        return not before.is_latin or "、" not in lead
    if before and before.is_further and _LIST_GAP.fullmatch(text, before.end, start):
        return not before.is_latin and (label == "ALIAS" or text[start - 1] == "、")
    if before and text[before.end : start] == "(":
        return True
    if not lead or lead[-1] in "。\n" or _NAME_FIELD_LAST.search(lead):
        return False
    if _ALIAS_CUE.search(lead) or _ALIAS_AFTER.match(text, end):
        return True
    clause = text[max(0, start - 30) : start].rpartition(",")[2].rpartition("。")[2]
    return label == "ALIAS" and bool(_ALIAS_CONTEXT.search(clause))


def _chinese_first(text: str, mentions: list[Mention]) -> list[Mention]:
    """Where the Latin name comes first, it still belongs to the Chinese name after it."""
    for place in range(len(mentions) - 1):
        latin, name = mentions[place : place + 2]
        if not latin.is_latin or name.is_latin or name.start < latin.start:
            continue
        is_claimed = place and _LATIN_GAP.fullmatch(text, mentions[place - 1].end, latin.start)
        if not is_claimed and _NAME_AFTER_LATIN.fullmatch(text, latin.end, name.start):
            whole = Mention(latin.start, latin.end, True, False)
            mentions[place : place + 2] = whole, name._replace(is_further=True)
    return mentions
