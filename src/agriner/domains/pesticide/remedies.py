"""From products to remedies: which are mixed, which are alternatives, and how each is applied."""

import re
from dataclasses import dataclass

from agriner.domains.evidence import Value
from agriner.domains.pesticide.cues import MAY
from agriner.domains.pesticide.names import actives_of
from agriner.domains.pesticide.passage import Passage
from agriner.domains.pesticide.products import Product
from agriner.domains.pesticide.schedule import Fact
from agriner.domains.pesticide.timing import find_timing

_LONGEST_GAP = 60
_SHORT_LEAD = 14
_ASIDE = re.compile(r"\([^()]*\)")
_ADDED = re.compile(
    r"\)?[,(]?(?:(?:同时|然后)?[中内]?[再可并另]?(?:加入?|添加|混入|掺入?|混加|[搭复]?配[合以]?|混合?)上?|\+|十)用?"
)
_TOGETHER = re.compile(r",?[与和及同、]")
_MIXED = re.compile(
    r"[^,;。或]{0,30}?(?:混[合用配匀喷]|复配|桶混)|,(?:[两二三]者|按[\d:]+的?比?例?)?混[合用配匀]"
    r"|[^,;。或]{0,90},[三四]者混[合用配匀]"
)
_LISTED = re.compile(
    r"[,;、]{0,2}(?:或者?|和|以?及|/|[也亦还]可以?)?(?:每[^,;]{1,7})?(?:[选使]?用|喷[洒施]?)?|等?,?或"
)
_ADVISES = re.compile(
    r"[用喷施撒洒灌浸拌涂熏浇蘸注]|防治|防除|药剂|农药|[如有]:|例如|诱杀|消毒|处理|效果|防效|间隔期"
)
_APPLIES = re.compile(r"[喷撒洒灌浸拌涂熏浇蘸药]|防[治除效]|消毒|处理")
_BELONGS_BEFORE = re.compile(r"[均都也还]?[可能]|对|用[于以来]|以")
_OPENS_NEXT = re.compile("或|防治")
_AT = re.compile(r"(?<![高低用])[于在]|,(?=发病)")
_VERB = re.compile(r"[喷灌浇熏涂浸拌撒淋蘸]")


@dataclass(slots=True, eq=False)
class Run:
    """A list of alternatives, from `start` to `end`. The words about it are `lead` to `tail`."""

    start: int
    end: int
    lead: int = 0
    tail: int = 0
    goes_on: bool = False
    """Whether it continues the sentence of the list before it."""
    dose_end: int = 0
    """Where a dose ends that comes clauses later."""
    method: Value | None = None
    timing: Value | None = None


@dataclass(slots=True)
class Remedy:
    """One product, or one tank mix, as it is recommended."""

    products: list[Product]
    start: int
    end: int
    run: Run
    facts: list[Fact]


def find_remedies(passage: Passage, products: list[Product]) -> list[Remedy]:
    lists = [remedies for remedies in _lists(passage, products) if _is_advised(passage, remedies)]
    runs = [remedies[0].run for remedies in lists]
    earlier, reached = None, 0
    for remedies, following in zip(lists, [*runs[1:], None], strict=False):
        run = remedies[0].run
        start, end = passage.sentence(run.start)
        run.lead = max(start, earlier.tail if earlier else 0)
        run.tail = max(end, run.end)
        run.goes_on = earlier is not None and (reached > start or passage.text[start] == "或")
        run.dose_end = remedies[-1].products[-1].dose_end
        reached = max(run.end, run.dose_end)
        if following and following.start < (passage.sentence(reached)[1] if reached > end else end):
            run.tail = _tail_end(passage, reached, following.start)
        _describe(passage, run, earlier if run.goes_on else None)
        earlier = run
    return [remedy for remedies in lists for remedy in remedies]


def _lists(passage: Passage, products: list[Product]) -> list[list[Remedy]]:
    """Group the products into remedies, and the remedies into lists of alternatives."""
    text = passage.text
    lists: list[list[Remedy]] = []
    for product in products:
        start, end = product.start, product.end
        last = lists[-1][-1] if lists else None
        if last and start - last.end < _LONGEST_GAP and product.name is not last.products[0].name:
            gap = text[last.end : start]
            gap = _ASIDE.sub("", gap) if "(" in gap else gap
            is_premix = product.dose and "of_mixture" in product.dose and _TOGETHER.fullmatch(gap)
            is_added = is_premix or _ADDED.fullmatch(gap) or _is_mixed(text, gap, end)
            if is_added and not gap.endswith("或"):
                last.products.append(product)
                last.end = last.run.end = end
                continue
            if _LISTED.fullmatch(gap):
                lists[-1].append(Remedy([product], start, end, last.run, []))
                last.run.end = end
                continue
        lists.append([Remedy([product], start, end, Run(start, end), [])])
    return lists


def _is_mixed(text: str, gap: str, end: int) -> bool:
    """`A与B混合` is a mix. `A、B可与叶面肥混用` is a list."""
    mixed = _TOGETHER.fullmatch(gap) and _MIXED.match(text, end)
    if not mixed or re.search(f"{MAY}|不|轮换|交替", mixed[0]):
        return False
    return gap != "、" or not re.search("[与加]", mixed[0])


def _is_advised(passage: Passage, remedies: list[Remedy]) -> bool:
    """Bare names need words of advice, and unknown ones more: they may be cultivars."""
    products = [product for remedy in remedies for product in remedy.products]
    if any(product.dose or product.content or product.turns for product in products):
        return True
    is_known = any(product.form or actives_of(product.names) for product in products)
    start, end = passage.clause(remedies[0].start)[0], passage.clause(remedies[-1].end - 1)[1]
    return bool((_ADVISES if is_known else _APPLIES).search(passage.text, start, end))


def _tail_end(passage: Passage, end: int, following: int) -> int:
    """Return where the words about one list end, and those about the next begin."""
    text = passage.text
    semicolon = text.rfind(";", end, following)
    if semicolon >= 0:
        return semicolon
    comma = passage.clause(end)[1]
    if comma >= following:
        opening = _OPENS_NEXT.search(text, end, following)
        return opening.start() if opening else following
    while _BELONGS_BEFORE.match(text, comma + 1) and passage.clause(comma + 1)[1] < following:
        comma = passage.clause(comma + 1)[1]
    return comma


def _describe(passage: Passage, run: Run, earlier: Run | None) -> None:
    """Give a list its method and timing. `earlier` is the list before it in its sentence."""
    run.method = _method(passage, run)
    run.timing = find_timing(passage, run.lead, run.start) or _timing_after(passage, run)
    if earlier:
        run.timing = run.timing or earlier.timing
        if not run.method and _LISTED.fullmatch(passage.text, run.lead, run.start):
            run.method = earlier.method
    elif not run.timing and run.lead and run.start - run.lead < _SHORT_LEAD:
        # `发病初期喷药。药剂可选用…`
        start = max(passage.item(run.start)[0], passage.sentence(run.lead - 1)[0])
        if not passage.within(start, run.lead, "NAME"):
            run.timing = find_timing(passage, start, run.lead)


def _timing_after(passage: Passage, run: Run) -> Value | None:
    """Return the time in `…，于播种前撒施`."""
    opening = _AT.search(passage.text, run.end, run.tail)
    if opening is None:
        return None
    return find_timing(passage, opening.end(), min(run.tail, passage.clause(opening.end())[1]))


def _method(passage: Passage, run: Run) -> Value | None:
    before = passage.within(run.lead, run.start, "METH")[-1:]
    adjoins = before and run.start - before[0].end < 2
    methods = before if adjoins else passage.within(run.end, run.tail, "METH") or before
    if methods:
        return passage.cite(methods[0])
    verb = _VERB.search(passage.text, max(run.lead, run.start - 4), run.start)
    verb = verb or _VERB.search(passage.text, run.end, min(run.tail, run.end + 3))
    return passage.quote(*verb.span()) if verb else None
