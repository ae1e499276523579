"""Which remedies a wait, an interval, a count or a volume of water holds for."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

from agriner.domains.pesticide.passage import Passage
from agriner.domains.pesticide.products import Product
from agriner.domains.pesticide.remedies import Remedy
from agriner.domains.pesticide.schedule import Fact
from agriner.domains.pesticide.turns import IN_TURN

_CHOICE = re.compile(r"(?:可选用?|常用|有效|适用)?的?(?:药剂|农药)[可有选为:]")
_OPEN_CLAUSE = re.compile(r"[的时者外],")
_ONLY_THE_LAST = re.compile(r"后者|\([^)]*$")
_EXCEPTED = "no wait"
_MOST_REMEDIES = 100


def wait_naming(passage: Passage, product: Product, waits: list[Fact]) -> Fact | None:
    """Return the wait that is stated for a product: `使用百菌清的，采收前7天停止用药`."""
    start, end = passage.clause(product.name.start)
    if _OPEN_CLAUSE.match(passage.text, end - 1):
        end = passage.clause(end + 1)[1]
    first, last = (bisect_left(waits, at, key=lambda wait: wait.start) for at in (start, end))
    near = waits[first:last]
    names = passage.within(start, end, "NAME")
    if "分别" in passage.text[start:end] and len(near) == len(names) > 1:
        return near[sum(name.start < product.name.start for name in names)]
    return next((wait for wait in near if wait.start > product.start), near[-1] if near else None)


def share_facts(
    passage: Passage, remedies: list[Remedy], facts: list[Fact], named: list[tuple[Product, Fact]]
) -> None:
    """Hand each fact to its remedies. `named` holds the waits that name a product."""
    starts = [remedy.start for remedy in remedies]
    given = set()
    for product, wait in named:
        # `除百菌清外，采收前3天停药` is for all the others.
        if "外" in passage.text[product.end : wait.start]:
            wait = wait._replace(kind=_EXCEPTED)
        else:
            given.add(wait.start)
        before, after = _in_item(passage, remedies, starts, wait)
        for remedy in before + after:
            if any(map(product.overlaps, remedy.products)):
                remedy.facts.append(wait)
    for waits in _waits_in_turn(passage, facts):
        listed = _in_item(passage, remedies, starts, waits[0])[0]
        listed = [each for each in listed if each.run is listed[-1].run]
        # Waits that do not pair off with the remedies go to none of them.
        for remedy, wait in zip(listed, waits, strict=False):
            if len(listed) == len(waits) and wait.start not in given:
                remedy.facts.append(wait)
        given.update(wait.start for wait in waits)
    for fact in facts:
        if fact.start not in given:
            for remedy in _reach(passage, fact, *_in_item(passage, remedies, starts, fact)):
                if not remedy.facts or _lacks(remedy, fact):
                    remedy.facts.append(fact)


def _waits_in_turn(passage: Passage, facts: list[Fact]) -> Iterator[list[Fact]]:
    """Yield the waits of each `分别为7天和3天` that names no crops."""
    waits = (fact for fact in facts if fact.kind == "wait" and not fact.crops)
    for (start, _), group in groupby(waits, lambda wait: passage.clause(wait.start)):
        listed = list(group)
        if len(listed) > 1 and IN_TURN.search(passage.text, start, listed[0].start):
            yield listed


def _in_item(
    passage: Passage, remedies: list[Remedy], starts: list[int], fact: Fact
) -> tuple[list[Remedy], list[Remedy]]:
    """Return the remedies of a fact's item, before and after it.

    A wait that is an item of its own closes the last item with remedies.
    """
    start, end = passage.item(fact.start)
    first, last = bisect_left(starts, start), bisect_left(starts, end)
    stands_alone = first == last > 0 and fact.kind in {"wait", _EXCEPTED}
    if stands_alone and not passage.has_heading(starts[first - 1], start):
        first = bisect_left(starts, passage.item(starts[first - 1])[0])
    at = bisect_left(starts, fact.start)
    first, last = max(first, at - _MOST_REMEDIES), min(last, at + _MOST_REMEDIES)
    return remedies[first:at], remedies[at:last]


def _reach(passage: Passage, fact: Fact, before: list[Remedy], after: list[Remedy]) -> list[Remedy]:
    text = passage.text
    start, end = passage.sentence(fact.start)
    if fact.kind != "water" and before:
        before = _without_seed_treatments(before, start) or ([] if after else before)
    goes_on = bool(after) and after[0].start < end
    introduces = goes_on or (after and _CHOICE.match(text, end, after[0].start))
    if not before or (introduces and before[-1].end <= start):
        is_for_all = fact.kind == "wait" or not goes_on
        return [remedy for remedy in after if is_for_all or remedy.run is after[0].run]
    if fact.kind == "wait":
        clause = text[passage.clause(fact.start)[0] : fact.start]
        if _ONLY_THE_LAST.search(clause) or (goes_on and "安全间隔" in clause):
            return before[-1:]
        return before[-2:-1] if "前者" in clause else before
    last = before[-1].run
    if fact.kind == "water" or before[0].run is last:
        return [remedy for remedy in before if remedy.run is last]
    # Of `用A烟熏，或喷B、C，隔7天1次`, only the sprays are surely meant.
    first = passage.sentence(last.start)[0]
    alike = {"", _method_of(before[-1])[:1]}
    return [r for r in before if r.start >= first and _method_of(r)[:1] in alike]


def _method_of(remedy: Remedy) -> str:
    return str(remedy.run.method["text"]) if remedy.run.method else ""


def _without_seed_treatments(remedies: list[Remedy], sentence_start: int) -> list[Remedy]:
    """Seed is treated once, so a schedule is about it only where it follows at once."""
    last = remedies[-1].run
    runs = {remedy.run: remedy for remedy in remedies}
    seed = {run for run, remedy in runs.items() if re.search("种|包衣", _method_of(remedy))}
    if last.start >= sentence_start:
        seed.discard(last)
    return [remedy for remedy in remedies if remedy.run not in seed] if seed else remedies


def _lacks(remedy: Remedy, fact: Fact) -> bool:
    """A second fact of a kind is taken only where each is for its own crops."""
    for known in remedy.facts:
        if known.kind == _EXCEPTED and fact.kind == "wait":
            return False
        if known.kind == fact.kind and not (known.crops and len(remedy.facts) < _MOST_REMEDIES):
            return False
    return True
