"""The claims that running text makes about eating. It is folded, with `_` in place of names."""

import re
from collections.abc import Iterator

from agriner.domains.fungus.names import ENDING, HAN, is_general
from agriner.domains.fungus.reservations import Place, find_reservation
from agriner.domains.fungus.species import Stretch
from agriner.domains.fungus.statements import CUE, Claim, if_unsure, read_claim

_LONGEST_CLAUSE = 120
_CLAUSE_END = re.compile(rf"[,;。!\n\t]|(?<=\?)|(?<=[{HAN}])\.|(?=但|然而|不过|却)")
_CLAUSE_START = re.compile(rf"(?s).*(?:[,;。!?\n\t]|[{HAN}]\.|(?=但|然而|不过|却))")
_LEADS_ON = re.compile(
    r"(?:^|(?<=[,;。\n]))(?:[^,;。\n\t]{1,16}(?:[后时]|的话),|(?:即[使便]|[无不]论|如果|若|只有|过去|以前|曾经?|据说)[^,;。\n\t]{0,16},)\Z"
)
_UNNAMED_SUBJECT = re.compile(rf"[但而]?([{HAN}]{{1,9}}?{ENDING})[则也却都均]?(?:[可能是为]|无毒)")
_TITLE = re.compile(
    r"(?<![^\n])(?<![:】]\n)(?<!用途\n)(?<!价值\n)(?<!食用性\n)"
    r"[^是为属可_:】\n]*食[^_\n]*[菌菇类][ -~]*(?:\n|\Z)"
)


def clauses(text: str, stretch: Stretch, cue: re.Pattern[str]) -> Iterator[Place]:
    """Yield each clause in which the cue is found."""
    place = stretch.start
    while found := cue.search(text, place, stretch.end):
        floor = max(place, found.start() - _LONGEST_CLAUSE)
        before = _CLAUSE_START.match(text, floor, found.start())
        ceiling = min(stretch.end, found.end() + _LONGEST_CLAUSE)
        after = _CLAUSE_END.search(text, found.end(), ceiling)
        place = after.start() if after else ceiling
        yield before.end() if before else floor, place


def read_prose(text: str, stretch: Stretch) -> Iterator[tuple[Claim, Place]]:
    for start, end in clauses(text, stretch, CUE):
        if lead := _LEADS_ON.search(text, max(stretch.start, start - 24), start):
            start = lead.start()
        clause = text[start:end].replace(",", "")
        claim = read_claim(clause)
        if not stretch.is_sure or _has_other_subject(clause):
            claim = if_unsure(claim)
        if claim is Claim.EDIBLE and _is_title(text, start, end):
            continue
        if claim:
            yield claim, (start, end)
        if claim is Claim.EDIBLE and (but := find_reservation(text, (start, end), stretch[:2])):
            yield Claim.CAUTION, but


def _has_other_subject(clause: str) -> bool:
    """A name that the model missed still shows by its ending."""
    subject = _UNNAMED_SUBJECT.match(clause)
    return subject is not None and not is_general(subject[1].rpartition("的")[2])


def _is_title(text: str, start: int, end: int) -> bool:
    """A line that says just `食用菌` may head the next section, or every page."""
    is_whole_text = not start and end == len(text)
    return not is_whole_text and bool(_TITLE.fullmatch(text, start, min(end + 1, len(text))))
