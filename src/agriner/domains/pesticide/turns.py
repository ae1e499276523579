"""Doses that are listed in turn: `防治蚜虫和粉虱分别用10克和20克`."""

import re

from agriner.doc import Span
from agriner.domains.evidence import Value
from agriner.domains.pesticide.doses import dose_in, is_dose
from agriner.domains.pesticide.passage import Passage

IN_TURN = re.compile("分别|依次")
_NEXT = re.compile("[、,和及与]")
_REACH = 200

Turns = dict[str, Value]
"""A dose for the words of each crop or pest."""


def doses_in_turn(passage: Passage, since: int, first: Span) -> list[Span]:
    """Return the list that a dose opens after `分别`, or nothing if it opens none."""
    text = passage.text
    if not IN_TURN.search(text, since, first.start):
        return []
    doses = [first]
    for dose in passage.within(first.end, first.end + _REACH, "NOTI"):
        if not (is_dose(dose) and _NEXT.fullmatch(text, doses[-1].end, dose.start)):
            break
        doses.append(dose)
    return doses if len(doses) > 1 else []


def by_subject(passage: Passage, doses: list[Span]) -> Turns:
    """Pair doses with the pests, or else the crops, before them. The counts must agree."""
    start = passage.statement(doses[0].start)[0]
    for label in ("OBJE", "CROP"):
        named = dict.fromkeys(each.text for each in passage.within(start, doses[0].start, label))
        if len(named) == len(doses):
            return {name: dose_in(passage, dose) for name, dose in zip(named, doses, strict=True)}
    return {}


def dose_for(turns: Turns, crop: Value | None, target: Value | None) -> Value | None:
    return next((turns[v["text"]] for v in (target, crop) if v and v["text"] in turns), None)
