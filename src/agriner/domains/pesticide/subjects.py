"""The crop and the pest that a remedy is for, from its sentence or from its context."""

import re
from functools import lru_cache

from agriner.doc import Span
from agriner.domains.evidence import Value
from agriner.domains.pesticide.cautions import Caution, caution_at
from agriner.domains.pesticide.context import Context, Subject
from agriner.domains.pesticide.crops import covers, standard_crop
from agriner.domains.pesticide.names import FUNGICIDE, INSECTICIDE
from agriner.domains.pesticide.passage import Passage
from agriner.domains.pesticide.remedies import Run
from agriner.text.fold import fold

Pair = tuple[Value | None, Value | None]
"""A crop and a target."""

MOST_SUBJECTS = 30
_REACH = 500
_SILENT: list[Value | None] = [None]

_TREATS = re.compile(r"(?:防治|防除|用于|主[防治]|杀灭|针对)(?![。:])[^,;:%]{0,8}$")
_TREATED = re.compile(r"(?:(?<![草虫病])[上田园])?(?::|则?[可宜]?选?[用喷]|每亩|[为危]害[时重])")
_FIGHTS = re.compile("[防治杀对]|[控抑]制|消灭|发[生现]")
_OCCURS = re.compile(
    r"[^,;]{0,6}(?:发生|[为危]害|流行|迁[入飞]|[幼若成]虫|[卵龄期时]|阶段)|[可宜]?[用喷:]"
)
_REMINDS = re.compile("(?:及时|及早|注意|同时)防[治除]")
_DISEASE = re.compile("(?:[病瘟]|病毒)$")
_ANIMAL = re.compile("(?:[虫蛾螟蚜螨蝇虱蝉蚧蝽甲蝶蛆螬蛄蝗]|蓟马|蜘蛛|地老虎)$")
_ELSEWHERE = re.compile(
    r"兼[治防]|轮作|[间套连]作|[间套]种|[前后下]茬|[邻附]近|周围|结合|参[见照考]|传播|传毒"
    r"|同时防治|利用|天敌|[清铲][除掉]|田边|远离|(?<![^,;。:])除了?[^草虫].*外$"
)


def treated(
    passage: Passage, label: str, start: int, end: int, cautions: list[Caution]
) -> list[Span]:
    """Return the crops or the pests of some words, but none from a warning or an aside."""
    found: dict[str, Span] = {}
    for mention in passage.within(start, end, label):
        is_aside = _ELSEWHERE.search(passage.text, *passage.clause(mention.start))
        if not is_aside and not caution_at(cautions, mention.start):
            found.setdefault(mention.text, mention)
    return list(found.values())[:MOST_SUBJECTS]


class Subjects:
    """Gives the pairs for each list of remedies of a passage, in order."""

    def __init__(self, passage: Passage, context: Context, cautions: list[Caution]) -> None:
        self._passage = passage
        self._context = context
        self._cautions = cautions
        self._last: dict[str, list[Span]] = {}

    def pairs(self, run: Run, kind: str | None) -> list[Pair]:
        """kind: that of the product, where the list of names gives it."""
        given = self._context.at(run.start)
        crops = self._find(run, "CROP", given.crops, given)
        targets = self._find(run, "OBJE", given.targets, given)
        if kind in (INSECTICIDE, FUNGICIDE):
            suited = [each for each in targets if _treated_by(each["text"]) in (kind, None)]
            targets = targets and (suited or self._others(run, kind, given) or targets)
        return pair_up(crops, targets)

    def _others(self, run: Run, kind: str, given: Subject) -> list[Value]:
        """Return the nearest pests that a kind of product can be for."""
        passage = self._passage

        def named(start: int, end: int) -> list[Value]:
            found = treated(passage, "OBJE", max(start, run.start - _REACH), end, self._cautions)
            return [passage.cite(pest) for pest in found if _treated_by(pest.text) == kind]

        return (
            named(run.lead, run.tail)
            or [target for target in given.targets if _treated_by(target["text"]) == kind]
            or named(passage.item(run.start)[0], run.lead)[-1:]
        )

    def _find(self, run: Run, label: str, known: list[Value], given: Subject) -> list[Value]:
        """A column or a heading gives way only to words that state what is treated."""
        passage, cautions = self._passage, self._cautions
        if not passage.labelled(label):
            return known
        # In `A防治水稻、小麦蚜虫，小麦每亩20克`, the dose is that of its own clause's crop.
        beside_dose = max(run.end, passage.clause(run.dose_end - 1)[0]) if run.dose_end else 0
        named = treated(passage, label, beside_dose, run.dose_end, cautions) if beside_dose else []
        named = named or treated(passage, label, run.lead, run.start, cautions)
        named = named or treated(passage, label, run.end, run.tail, cautions)
        if not named and run.goes_on and not _turns_elsewhere(passage, run, label):
            named = self._last[label]
        self._last[label] = named
        if not named:
            named = self._earlier(run.start, label, known, must_be_stated=any(given))
        elif known and (
            not (_is_stated(passage, named[0]) or _is_vector(passage, named, known[0]))
            or _is_passing_reminder(passage, named[-1], run)
        ):
            return known
        elif any(given):
            named = _plausible(passage, named)
        if known and all(_says_no_more(mention.text, known[0]["text"]) for mention in named):
            return known
        return [passage.cite(mention) for mention in named]

    def _earlier(self, at: int, label: str, known: list[Value], must_be_stated: bool) -> list[Span]:
        """Return what an earlier sentence says is to be treated, or else the only one it names."""
        passage = self._passage
        end = passage.sentence(at)[0]
        start = max(0, end - _REACH)
        if must_be_stated:
            start = max(start, passage.item(at)[0])
        else:
            start = max(start, passage.text.rfind("\n", start, end) + 1)
        mentions = passage.within(start, end, label)
        if not mentions:
            return []
        last = treated(passage, label, passage.clause(mentions[-1].start)[0], end, self._cautions)
        is_topic = (
            last and not known and label == "OBJE" and _OCCURS.match(passage.text, last[-1].end)
        )
        if last and (is_topic or _is_stated(passage, last[0])):
            has_own_remedy = passage.within(last[0].start, end, "NAME")
            is_reminder = _REMINDS.search(passage.text, *passage.clause(last[0].start))
            return [] if must_be_stated and (has_own_remedy or is_reminder) else last
        every = [] if must_be_stated else treated(passage, label, start, end, self._cautions)
        return every if len(every) == 1 else []


def pair_up(crops: list[Value], targets: list[Value]) -> list[Pair]:
    """Pair crops with pests. In `水稻稻飞虱、小麦蚜虫`, each pest goes with the crop before it."""
    alternate = len(crops) > 1 and len(targets) > 1 and "start" in crops[0]
    if not (alternate and crops[0]["start"] < targets[0].get("start", -1) < crops[-1]["start"]):
        return [(crop, target) for crop in [*crops] or _SILENT for target in [*targets] or _SILENT]
    pairs: list[Pair] = []
    own, since = crops[:1], -1
    for target in targets:
        own = [crop for crop in crops if since < crop["start"] < target["start"]] or own
        pairs += [(crop, target) for crop in own]
        since = target["start"]
    return pairs


@lru_cache(maxsize=4096)
def _treated_by(pest: str) -> str | None:
    """Return the kind of product that a pest's name calls for. Both kinds treat nematodes."""
    name = fold(pest)
    if "线虫" in name:
        return None
    return FUNGICIDE if _DISEASE.search(name) else INSECTICIDE if _ANIMAL.search(name) else None


def _is_passing_reminder(passage: Passage, mention: Span, run: Run) -> bool:
    """Tell whether other advice stands between `及时防治介壳虫` and the remedy."""
    start, end = passage.clause(mention.start)
    reminds = _REMINDS.search(passage.text, start, mention.start)
    between = passage.text[end + 1 : passage.clause(run.start)[0]]
    return bool(reminds and between and not re.search("[期时]|发生", between))


def _turns_elsewhere(passage: Passage, run: Run, label: str) -> bool:
    """Tell whether a warning names a new subject: `…；防治蚜虫不要用A，用B`."""
    return any(_is_stated(passage, each) for each in passage.within(run.lead, run.start, label))


def _says_no_more(named: str, known: str) -> bool:
    return named in known or covers(named, known)


def _is_vector(passage: Passage, named: list[Span], known: Value) -> bool:
    """Tell whether a remedy in a disease's row is for the insect that carries it."""
    is_animal = named[0].label == "OBJE" and not named[0].text.endswith(("病", "菌", "草", "瘟"))
    return is_animal and known["text"].endswith("病") and bool(_plausible(passage, named))


def _plausible(passage: Passage, named: list[Span]) -> list[Span]:
    """In a row with a subject of its own, a passing mention needs a sign that it is meant."""
    if named[0].label == "CROP":
        return [crop for crop in named if standard_crop(crop.text)]
    start = passage.clause(named[0].start)[0]
    is_fought = _FIGHTS.search(passage.text, start, named[0].start)
    return named if is_fought or _OCCURS.match(passage.text, named[-1].end) else []


def _is_stated(passage: Passage, mention: Span) -> bool:
    """Tell whether the words say outright that this is treated: `防治蚜虫`, `棉田用…`."""
    start = passage.clause(mention.start)[0]
    if _TREATS.search(passage.text, start, mention.start):
        return True
    return mention.start - start < 5 and bool(_TREATED.match(passage.text, mention.end))
