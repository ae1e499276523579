"""The products that a passage names, each with its own content and formulation."""

import re
from dataclasses import dataclass

from agriner.doc import Span
from agriner.domains.evidence import Value
from agriner.domains.pesticide.names import actives_of, name_key, resolve, telling_names
from agriner.domains.pesticide.passage import Passage
from agriner.domains.pesticide.turns import Turns, dose_for

_INSIDE = re.compile(r"""[的"“”'()®]{0,3}|[\u4e00-\u9fffa-z]{1,3}?(?<![或和及加用喷])""")
_BEFORE_CONTENT = {"", "(", "含量", "含量为", "(含量"}
_REST = re.compile(
    r"(?P<words>(?:水?溶液|悬浮液|药[液剂]|稀释液|精品|[ⅠⅡⅢ]号|[a-z]{2}(?![a-z])|[液粉丁\"”]|\.(?=\d{3})"
    r"|(?:高效|新型|复合|液|生物|抗生素|复配|杀[虫菌螨]|除草|植物生长调节|制){0,4}剂)?)"
    r"(?P<brackets>\((?!\d\d?\))[^()。]{1,40}\)(?:精品)?)?"
)
_POTENCY = re.compile(r"\d[万亿]")
_NO_ALIAS = re.compile(r"有效成|禁|不|避免|敏感|间隔")


@dataclass(slots=True)
class Product:
    name: Span
    names: tuple[str, ...]
    """What it is judged by: its name, and the other names in brackets after it."""
    start: int
    end: int
    """The bounds of all its words, and of its dose once that is found."""
    content: Span | None = None
    form: Span | None = None
    dose: Value | None = None
    dose_end: int = 0
    """Where its dose ends, if that comes clauses later."""
    turns: Turns | None = None
    """In place of one dose, a dose for each crop or pest."""

    def dose_on(self, crop: Value | None, target: Value | None) -> Value | None:
        return dose_for(self.turns, crop, target) if self.turns else self.dose

    def is_same(self, other: "Product") -> bool:
        """Tell whether two names are one word, or stand for the same ingredients."""
        if name_key(self.name.text) == name_key(other.name.text):
            return True
        actives = resolve(self.name.text).actives
        return bool(actives) and actives == resolve(other.name.text).actives

    def overlaps(self, other: "Product") -> bool:
        """Tell whether what is said of this product holds for the other, which may contain it."""
        actives = set(resolve(self.name.text).actives)
        return self.is_same(other) or bool(actives and actives <= set(actives_of(other.names)))


def find_products(passage: Passage) -> list[Product]:
    text, mentions = passage.text, passage.mentions
    products: list[Product] = []
    floor = 0
    for index, name in enumerate(mentions):
        if name.label != "NAME" or name.start < floor:
            continue
        product = Product(name, (name.text,), name.start, name.end)
        for before in reversed(mentions[max(0, index - 2) : index]):
            if before.start < floor or not _take(product, before, text[before.end : product.start]):
                break
            product.start = before.start
        _extend(passage, product, index + 1)
        floor = product.end
        products.append(product)
    return products


def _take(product: Product, mention: Span, gap: str) -> bool:
    if gap and not _INSIDE.fullmatch(gap):
        return False
    if mention.label == "COMP" and not product.content:
        product.content = mention
    elif mention.label == "FORM" and not product.form:
        product.form = mention
    else:
        return False
    return True


def _extend(passage: Passage, product: Product, index: int) -> None:
    """Take in what follows the name: other names in brackets, a formulation, a late content."""
    text, mentions = passage.text, passage.mentions
    while True:
        after = mentions[index] if index < len(mentions) else None
        if after is None or after.start != product.end or after.label == "USER":
            _pass_over_words(passage, product)
            while index < len(mentions) and mentions[index].start < product.end:
                index += 1
            after = mentions[index] if index < len(mentions) else None
        if after is None or after.label not in {"NAME", "FORM", "COMP"}:
            return
        gap = text[product.end : after.start]
        if after.label == "NAME":
            if gap or product.form or not passage.is_joined(after.start):
                return
            product.name = passage.mention(product.name.start, after.end, "NAME")
            product.names = (product.name.text,)
        elif after.label == "COMP":
            is_next_products = passage.within(after.end, after.end + 2, "NAME")
            if gap not in _BEFORE_CONTENT or is_next_products or not _take(product, after, ""):
                return
        elif not (_take(product, after, gap) or gap in {"", "或"}):
            return
        product.end = after.end
        index += 1


def _pass_over_words(passage: Passage, product: Product) -> None:
    """Take in the likes of `溶液` and `(扑海因)`. A known name in brackets counts for the bans."""
    rest = _REST.match(passage.text, product.end)
    if not rest or rest.end() == product.end:
        return
    start, end = rest.span("brackets")
    if start < 0 or _NO_ALIAS.search(rest["brackets"]):
        end = rest.end("words")
    elif passage.within(start, end, "NOTI") and not _POTENCY.search(rest["brackets"]):
        # The recipe in `波尔多液(硫酸铜1千克，石灰1千克)` names no further remedies.
        end = end if rest["brackets"].startswith("(硫酸铜") else rest.end("words")
    else:
        names = [name.text for name in passage.within(start, end, "NAME")]
        known = tuple(name for name in names if resolve(name).actives)
        product.names = telling_names(product.name.text, known)
        for mention in passage.within(start, end, "COMP") + passage.within(start, end, "FORM"):
            _take(product, mention, "")
    if not any(passage.within(product.end, rest.end("words"), label) for label in ("NAME", "FORM")):
        product.end = end
