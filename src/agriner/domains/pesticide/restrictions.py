"""The `restrictions` of a record: a warning's statement, with each crop that it names."""

import re

from agriner.domains.evidence import Record, Value
from agriner.domains.pesticide.cautions import Caution
from agriner.domains.pesticide.passage import Passage

_GROUP = re.compile("蔬菜|瓜果|瓜类|茶叶|茶树|果树|菌类|中草药材?")
_RECENT = 30


def restrictions_of(passage: Passage, caution: Caution) -> list[Record]:
    """Return one restriction for each crop that the warning names, or one with no crop."""
    statement = passage.quote(*passage.statement(caution.cue))
    crops = passage.within(caution.start, caution.end, "CROP")
    missed = [
        passage.mention(*group.span(), "CROP")
        for group in _GROUP.finditer(passage.text, caution.start, caution.end)
        if not any(crop.start < group.end() and group.start() < crop.end for crop in crops)
    ]
    named: list[Value | None] = [passage.cite(crop) for crop in sorted(crops + missed)]
    return [{"crop": crop, "statement": statement} for crop in named or [None]]


def add_restrictions(record: Record, restrictions: list[Record]) -> None:
    """Add those that are new. A statement that has an entry needs no second one without a crop."""
    known = record["restrictions"]
    for restriction in restrictions:
        recent = known[-_RECENT:]
        same = [other for other in recent if other["statement"] == restriction["statement"]]
        if same and same[0]["crop"] is None and restriction["crop"]:
            known[known.index(same[0], -len(recent))] = restriction
        elif not same or (restriction["crop"] and restriction not in same):
            known.append(restriction)
