"""Which product a dose belongs to. In doubt a dose is left out, never given to another product."""

import re
from bisect import bisect_right
from dataclasses import replace

from agriner.doc import Span
from agriner.domains.pesticide.doses import dose_in, is_dose
from agriner.domains.pesticide.passage import Passage, starting_in
from agriner.domains.pesticide.per import PER
from agriner.domains.pesticide.products import Product
from agriner.domains.pesticide.turns import by_subject, doses_in_turn

# The words that may stand between a product and its dose. Any other word may be a product that
# the model missed, so the dose is then left out.
_LEAD = (
    rf"(?:{PER}(?:[地田]|[中里]?[加放]入?)?|每次|[干麦稻]?种[子薯]?干?[重质]?量?"
    r"|有效成[分份]计?|纯药|折[纯百合]|商品|制剂|本品|推荐|常用|一般|[加兑对]水|稀释|浓度|[配制调兑对溶]成|配制|药剂|[剂药]量"
    r"|或其复配剂|分别|使用|苗床|用量|喷洒|[可用施撒撤喷灌浇药粉量为按以的均次比各需取约是至成:(]){0,10}"
)
_FOLLOWS = re.compile(rf"\)?(?:等[^,;]{{0,8}}[剂药]|等)?,?{_LEAD}")
_STANDS_ALONE = re.compile(rf"(?:[上中]?[的时]?[,:]?|[^,;\d%]{{1,8}}期)?{_LEAD}")
_PRECEDES = re.compile(
    r"的?(?:(?:石灰)?[倍量等半]{0,3}式(?:倍式)?|液|波美|\([^()\d]{2,12}\)|浓度|左右)?的?"
)
_ALTERNATIVE = re.compile(r"[,、]?(?:或者?用?|、|和|及|/)")
_JOINED = re.compile(r",?(?:加入?|\+|与)")
_MIXING_RATIO = re.compile(r"\)?的?(?:比例|配比)?[混配]|的?比例|\)(?=[\d~\-]+倍)")
_ONCE_MIXED = re.compile(
    rf"(?:按|以|的|\()?(?:\d:\d\)?的?(?:比例)?(?:混[合配匀]|复配)?|等量混[合配匀]|混合[液剂])"
    rf"(?:均匀)?后?,?再?{_LEAD}"
)
_OTHERWISE = re.compile(
    rf"(?:(?P<or>或者?|[也亦]可以?)|[^,;\d%]{{0,8}}(?:时|期|[田地]块?)|[\d~\-]+天后再?){_LEAD}"
)
_PLAIN_DOSE = re.compile(r"[1-9][\d.]{0,5}(?:[~\-][\d.]{1,6})?(?:倍液?|克|毫升|ml|g)(?![/a-z水])")
_READY_TO_USE = re.compile(
    "(?<!分散)(?<!分散性|分散微)颗粒剂|烟雾?剂|粉尘|毒饵|孢子"
    r"|(?<![\d.])[0-2](?:\.\d+)?%[^可湿溶]{1,6}粉剂?$"
)
_MADE_UP = re.compile("[药毒][土砂沙饵液谷]|[配制兑对]成|[加拌掺]入?[干细]*[土砂沙]|麦麸")
_SOLUTION = re.compile(
    r"(?<![\d.])(?:[\d.~\-]+(?:毫克/升|mg/(?:l|kg)|ppm)|(?:[\d.]+%?[~\-])?(?:1?\d|20)(?:\.\d+)?%的?"
    r"(?:磷酸三钠|高锰酸钾|硫酸(?:[铜酮]|亚铁)|五氯酚钠|铜氨|[生熟消]?石灰|漂白粉|硝酸银|次氯酸钠|波尔多))"
)
_OF_SOMETHING = re.compile("(?<!倍)[清药]?[水液]|的(?![用剂药]量|比例|浓度|药剂)")
_REACH = 80


def attach_doses(passage: Passage, products: list[Product]) -> list[Product]:
    """Give each product its dose. One with several doses is repeated."""
    text = passage.text
    starts = [product.start for product in products]
    doses = _doses(passage, products)
    repeats = []
    placed = 0
    for dose in doses:
        index = bisect_right(starts, dose.start)
        last = products[index - 1] if index else None
        if dose.start < placed or (last and dose.start < last.end):
            continue
        if last and dose.start - last.end > _REACH:
            last = None
        gap = text[last.end : dose.start] if last else ""
        if last and gap and (listed := doses_in_turn(passage, last.end, dose)):
            if not last.dose and passage.sentence(dose.start)[0] <= last.start:
                _pair(passage, _sharing(text, products, index - 1, -1, each=True)[::-1], listed)
            placed = listed[-1].end
            continue
        adjoins = last and not last.dose and not gap
        may_lead = not adjoins and index < len(products)
        leads = may_lead and _PRECEDES.fullmatch(text, dose.end, starts[index])
        if last and not last.dose and (adjoins or (not leads and _FOLLOWS.fullmatch(gap))):
            each = "各" in gap or "分别" in gap
            _give(passage, _sharing(text, products, index - 1, -1, each), dose)
            last.end = dose.end
        elif last and _ONCE_MIXED.fullmatch(gap):
            _give_to_mixture(passage, products, index - 1, dose)
        elif leads:
            _give_ahead(passage, products, index, dose)
        elif last and passage.item(dose.start)[0] <= last.start:
            repeats += _give_late(passage, products, index - 1, dose)
    for product in products:
        if not product.dose and product.content and _is_made_up(text, product):
            product.dose, product.content = dose_in(passage, product.content), None
    return sorted(products + repeats, key=lambda product: product.start) if repeats else products


def _is_made_up(text: str, product: Product) -> bool:
    """Tell whether a content is a strength to make up, as in `10%磷酸三钠`."""
    return not product.form and bool(_SOLUTION.match(text, product.start, product.name.end))


def _doses(passage: Passage, products: list[Product]) -> list[Span]:
    """Return the doses, with those that the model missed right after a product."""
    text = passage.text
    doses = [
        mention
        for mention in passage.labelled("NOTI")
        if is_dose(mention) and not _is_mixing_ratio(text, mention)
    ]
    taken = {mention.start for mention in passage.labelled("NOTI")}
    missed = [
        passage.mention(*figure.span(), "NOTI")
        for product in products
        if product.end not in taken
        and (figure := _PLAIN_DOSE.match(text, product.end))
        and not starting_in(passage.mentions, *figure.span())
    ]
    return sorted(doses + missed) if missed else doses


def _is_mixing_ratio(text: str, mention: Span) -> bool:
    if ":" not in text[mention.start : mention.end] or not _MIXING_RATIO.match(text, mention.end):
        return False
    return "药种" not in text[max(0, mention.start - 4) : mention.start]


def _sharing(
    text: str, products: list[Product], index: int, step: int, each: bool = False
) -> list[Product]:
    """Return a product and its neighbours in a list, as far as they have no dose."""
    group = [products[index]]
    while 0 <= index + step < len(products) and not products[index + step].dose:
        left, right = products[min(index, index + step)], products[max(index, index + step)]
        gap = text[left.end : right.start]
        is_listed = (
            _ALTERNATIVE.fullmatch(gap)
            or (each and _JOINED.fullmatch(gap))
            or (gap == "," and left.content and right.content)
        )
        if not is_listed:
            break
        index += step
        group.append(products[index])
    return group


def _has_own(passage: Passage, product: Product) -> bool:
    later = passage.within(product.end, product.end + _REACH, "NOTI")[:1]
    if (
        later
        and is_dose(later[0])
        and _FOLLOWS.fullmatch(passage.text, product.end, later[0].start)
    ):
        return True
    return bool(_PLAIN_DOSE.match(passage.text, product.end))


def _give(passage: Passage, products: list[Product], dose: Span) -> None:
    value = dose_in(passage, dose)
    products[0].dose = value
    for product in products[1:]:
        # Granules, smokes and a suspension of so many spores share no dilution with a spray.
        if value["unit"] != "倍" or not _READY_TO_USE.search(
            passage.text, product.start, product.end
        ):
            product.dose = value


def _give_to_mixture(passage: Passage, products: list[Product], index: int, dose: Span) -> None:
    """The dose in `A与B按1∶1混合800倍液` is of neither product alone, and says so."""
    pair = products[max(0, index - 1) : index + 1]
    is_pair = len(pair) == 2 and _JOINED.fullmatch(passage.text, pair[0].end, pair[1].start)
    if is_pair and not pair[0].dose and not pair[1].dose:
        pair[0].dose = pair[1].dose = {**dose_in(passage, dose), "of_mixture": True}


def _give_ahead(passage: Passage, products: list[Product], index: int, dose: Span) -> None:
    """Place a dose that stands before its product: `0.1%高锰酸钾`, `种子重量0.3%的A或B`."""
    text, first = passage.text, products[index]
    if not _has_own(passage, first):
        is_shared = text[dose.end] == "的"
        others = _sharing(text, products, index, 1)[1:]
        others = [p for p in others if (is_shared or not p.content) and not _has_own(passage, p)]
        _give(passage, [first, *others], dose)
        first.start = dose.start
    elif text[dose.end - 1] == "%" and dose.end == first.start and not first.content:
        # The model took a content for a dose: `0.1%硫酸铜800倍液`.
        first.content, first.start = dose, dose.start


def _pair(passage: Passage, products: list[Product], doses: list[Span]) -> None:
    """`A和B分别用10克和20克`. Unless the counts agree, no dose is given."""
    if len(products) == 1:
        products[0].turns = by_subject(passage, doses)
    elif len(products) == len(doses):
        for product, dose in zip(products, doses, strict=True):
            _give(passage, [product], dose)


def _give_late(passage: Passage, products: list[Product], index: int, dose: Span) -> list[Product]:
    """Place a dose that comes clauses after its product: `用A喷粉，每亩用药2公斤`."""
    last = products[index]
    if passage.within(last.end, dose.start, "COMP"):
        return []
    is_listed = index and _ALTERNATIVE.fullmatch(passage.text, products[index - 1].end, last.start)
    if last.dose and not is_listed and _is_second_dose(passage, last, dose):
        return [replace(last, start=dose.start, end=dose.end, dose=dose_in(passage, dose))]
    if not _stands_alone(passage, dose):
        return []
    if not last.dose:
        # After `配成毒土`, an amount is that of the soil, unless it is said to be of the product.
        is_made_up = _MADE_UP.search(passage.text, last.end, dose.start)
        if is_made_up and not re.search("用药量?为?$", passage.text[last.end : dose.start]):
            return []
        group = _sharing(passage.text, products, index, -1)
        _give(passage, group, dose)
        last.dose_end = dose.end
        return []
    since = max(last.end, passage.clause(max(0, passage.clause(dose.start)[0] - 2))[0])
    named = passage.within(since, dose.start, "OBJE") + passage.within(since, dose.start, "CROP")
    if (
        not named
        or is_listed
        or any(map(is_dose, passage.within(max(named).start, dose.start, "NOTI")))
    ):
        return []
    return [replace(last, start=dose.start, end=dose.end, dose=dose_in(passage, dose))]


def _is_second_dose(passage: Passage, product: Product, dose: Span) -> bool:
    """Tell another way or time to use a product: `…，或用1000倍液灌根`, `…，花期500倍`.

    An amount of some other kind may be that of the spray or of the soil, so it needs an `或`.
    """
    start = max(product.end, passage.clause(dose.start)[0])
    lead = _OTHERWISE.fullmatch(passage.text, start, dose.start)
    if not (lead and product.dose) or passage.sentence(dose.start)[0] > product.start:
        return False
    unit = dose_in(passage, dose)["unit"]
    if unit != "倍" and _MADE_UP.search(passage.text, product.end, passage.clause(dose.start)[1]):
        return False
    if unit is None or _OF_SOMETHING.match(passage.text, dose.end):
        return False
    return unit in {"倍", product.dose["unit"]} or bool(lead["or"] and unit[:2] in {"g/", "mL"})


def _stands_alone(passage: Passage, dose: Span) -> bool:
    """Tell whether nothing beside a dose, in its clause, could be the name of a product."""
    if _OF_SOMETHING.match(passage.text, dose.end):
        return False
    start = passage.clause(dose.start)[0]
    at = bisect_right(passage.mentions, (dose.start,))
    if at and passage.mentions[at - 1].label in {"CROP", "OBJE", "METH"}:
        start = max(start, passage.mentions[at - 1].end)
    return bool(_STANDS_ALONE.fullmatch(passage.text, start, dose.start))
