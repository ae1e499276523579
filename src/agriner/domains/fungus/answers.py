"""Short answers that take their sense from a heading: `是` under `有毒`, or `无` after `毒性`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from agriner.doc import Doc
from agriner.domains.evidence import Value
from agriner.domains.fungus.prose import read_prose
from agriner.domains.fungus.reservations import find_alarm, is_limit
from agriner.domains.fungus.species import NAME_COLUMNS, Stretch, column_key
from agriner.domains.fungus.statements import CUE, Claim, if_unsure
from agriner.text.fold import fold

_ENGLISH = {
    "edible": "可食用",
    "edibility": "食用性",
    "inedible": "不可食用",
    "poisonous": "有毒",
    "toxic": "有毒",
    "deadly": "剧毒",
    "toxicity": "毒性",
} | dict.fromkeys(("note", "notes", "remark", "remarks", "warning", "warnings"), "备注")
_ABOUT_EATING = re.compile("[毒食吃]")
_ASKS_IF_EDIBLE = re.compile(
    "(?:是否[可能为]?以?|[能可]否|能不能|可以?|能)?(?:[食吃]用?|食药用|食药[兼两]用)(?:菌|性|价值|与否|吗)?[?]?"
)
"""Under any other heading, such as `食用风险` or `需煮熟食用`, a yes is no leave to eat."""
_YES = re.compile(r"是的?|有|可以?|能|[√✓✔y1]|yes|true")
_NO = re.compile(r"否|不是?|无|没有|不[可能宜]以?|[×✗xn0]|no|false|none|non-?toxic")
_DEGREE = re.compile(r"[极很较]?[强高大低弱小微轻]|中等?")
_NO_ANSWER = re.compile(r"[-/?]*|不[明详]|未知|暂?无(?:记载|资料|数据)|待[考查定]")
_FIELD = re.compile(
    r"(?<![^\n。;,【])([^\n。;,:】\t【]{0,5}[毒食吃][^\n。;,:】\t]{0,4})(?:[:】\t]+\n?|(?<=性)\n)"
    r"([^\n。;,\t【]{0,5})(?=[\n。;,【]|$)"
)
_ROW = re.compile(r"^[^\n\t]*+\t.*", re.MULTILINE)
_USE_COLUMN = re.compile("用途|经济(?:价值|用途)|备注|类[别型]|分类|食毒性?|毒性|食用(?:情况|说明)")
_WARNING_COLUMN = re.compile("[毒食吃]|注意|警[示告]|禁忌")


class Answer(NamedTuple):
    """A stretch that is not to be read as prose. A heading by itself makes no claim."""

    start: int
    end: int
    claim: Claim | None
    heading: str | None = None
    """That of a table's column, which stands outside the stretch."""


def find_answers(text: str) -> list[Answer]:
    answers = []
    if re.search("[:】\t\n]", text):
        for field in _FIELD.finditer(text):
            is_answer, claim = _read_answer(field[1], field[2].strip())
            if is_answer:
                answers.append(Answer(*field.span(), claim))
    if "\t" in text:
        answers += _in_tables(text)
    return sorted(answers, key=lambda answer: answer[:2])


def _in_tables(text: str) -> Iterator[Answer]:
    header: list[str] = []
    for row in _ROW.finditer(text):
        cells = row[0].split("\t")
        if not NAME_COLUMNS.isdisjoint(map(str.strip, cells)) and "_" not in row[0]:
            header = [cell.strip() for cell in cells]
            yield Answer(*row.span(), None)
            continue
        start = row.start()
        for heading, cell in zip(header, cells, strict=False):
            is_answer, claim = _read_answer(heading, cell.strip())
            if is_answer and claim:
                yield Answer(start, start + len(cell), claim, heading)
            start += len(cell) + 1


def from_columns(doc: Doc) -> Iterator[tuple[Claim, Value]]:
    """Yield the claims of a row's other cells, except those that are also a line of its text."""
    for column, cell in (doc.fields or {}).items():
        heading = column_key(column).removeprefix("is_")
        heading = _ENGLISH.get(heading, heading)
        is_read = _USE_COLUMN.fullmatch(heading) or _WARNING_COLUMN.search(heading)
        for item in (cell if isinstance(cell, list) else [cell]) if is_read else ():
            words = str(item).strip() if isinstance(item, str | int | float) else ""
            if words and f"{column}：{words}" not in doc.text:
                for claim in dict.fromkeys(_read_cell(heading, "".join(fold(words).split()))):
                    if claim:
                        yield claim, {"text": words, "column": column}


def _read_cell(heading: str, cell: str) -> list[Claim | None]:
    is_answer, answer = _read_answer(heading, cell)
    if is_answer or _NO.fullmatch(cell) or _NO_ANSWER.fullmatch(cell):
        return [answer]
    cell = _ENGLISH.get(cell, cell)
    claims = [claim for claim, _ in read_prose(cell, Stretch(0, len(cell)))]
    asks_if_edible = _ASKS_IF_EDIBLE.fullmatch(heading)
    if claims:
        is_doubted = Claim.EDIBLE in claims and find_alarm(cell, 0, len(cell))
        claims += [Claim.CAUTION] if is_doubted else []
    elif "毒" in heading or asks_if_edible or is_limit(cell) or find_alarm(cell, 0, len(cell)):
        claims = [Claim.CAUTION]
    may_allow = asks_if_edible or _USE_COLUMN.fullmatch(heading)
    return [claim if may_allow else if_unsure(claim) for claim in claims]


def _read_answer(heading: str, value: str) -> tuple[bool, Claim | None]:
    """Return whether the value needs its heading, and then what the two claim."""
    if not _ABOUT_EATING.search(heading) or CUE.search(value):
        return False, None
    if _NO_ANSWER.fullmatch(value):
        return bool(value) or "性" in heading, Claim.DOUBT if value.strip("-/?") else None
    is_yes, is_no = _YES.fullmatch(value), _NO.fullmatch(value)
    is_either = bool(is_yes or is_no)
    if "毒" in heading and "食" in heading:
        return is_either, Claim.DOUBT
    is_negative = bool(re.search("不|无毒|禁", heading.replace("有无", "").replace("能不能", "")))
    if "毒" in heading and not is_negative:
        if is_yes or _DEGREE.fullmatch(value):
            return True, Claim.DEADLY if "剧毒" in heading else Claim.POISONOUS
        return is_either, None if "剧毒" in heading else Claim.HARMLESS
    if is_negative:
        claims = (Claim.HARMLESS, Claim.POISONOUS) if "毒" in heading else (Claim.INEDIBLE, None)
        return is_either, claims[0] if is_yes else claims[1]
    if _ASKS_IF_EDIBLE.fullmatch(heading.lstrip("0123456789.、()").strip()):
        return is_either, Claim.EDIBLE if is_yes else Claim.INEDIBLE
    is_limited = is_yes or re.search("[可能生]", heading)  # `慎食：是`, or `可生食：否`.
    return is_either, Claim.CAUTION if is_limited else None
