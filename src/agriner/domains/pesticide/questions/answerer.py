"""Questions about pesticides: from the words to the right kind of answer."""

from itertools import islice, product

from agriner.domains.pesticide.identity import (
    agent_key,
    crop_key,
    product_key,
    split_target,
)
from agriner.domains.pesticide.names import resolve
from agriner.domains.pesticide.questions import parsing, product_answers, use_answers
from agriner.domains.pesticide.questions.parsing import Parser, Question, doubtful_stray, topics_of
from agriner.domains.pesticide.questions.permission import (
    answer_banned_on,
    answer_permission,
    refusals,
)
from agriner.domains.pesticide.questions.selection import Selector
from agriner.graph.answers import (
    SEE_A_DOCTOR,
    UNKNOWN,
    Reply,
    answered,
    beside_the_point,
    combined,
    not_understood,
    unknown,
)
from agriner.graph.store import Store
from agriner.graph.wording import STRAY, Wording

EXAMPLES = ("水稻稻飞虱用什么药", "吡虫啉在小麦上的安全间隔期是多少")

_MOST_PARTS = 8


class Answerer:
    def __init__(self, store: Store) -> None:
        self._parser = Parser(store)
        self._selector = Selector(store, self._parser)

    def distance(self, question: str) -> tuple[int, bool]:
        wording = self._parser.read(question)
        asked = topics_of(wording)
        return wording.unread, not (asked and _settled(asked, self._parts(wording, asked)[0]))

    def answer(self, store: Store, question: str) -> Reply:
        wording = self._parser.read(question)
        asked = topics_of(wording)
        if asked is None:
            reply = not_understood("它问的不是图谱所记的用药或登记信息", EXAMPLES)
        else:
            reply = self._reply(store, wording, asked)
        if "first_aid" in (asked or ()) or "中毒" in wording.outline:
            reply.notes.insert(0, SEE_A_DOCTOR)
        return reply

    def _reply(self, store: Store, wording: Wording, asked: list[str]) -> Reply:
        parts = self._parts(wording, asked)
        if len(parts) > _MOST_PARTS:
            return not_understood("一次问得太多，请分开问")
        topics = _settled(asked, parts[0])
        stray = doubtful_stray(wording, _is_complete(parts[0], topics, asked))
        if stray is not None and (topics or asked):
            near = self._parser.near[STRAY].questions(wording, stray, reach=2)
            return unknown(f"图谱中没有与“{wording.around(stray)}”相符的名称", near)
        if not topics:
            return not_understood(
                "请说明农药名称或登记证号，或者作物和病虫害，以及想问什么", EXAMPLES
            )
        if not {*topics} <= parsing.QUOTING_TOPICS and (
            words := self._parser.vocabulary.unexplained(wording, topics)
        ):
            return beside_the_point(words[0])
        reply = combined([self._answer(store, *each) for each in product(parts, topics)])
        if reply.status == UNKNOWN:
            reply.suggestions = self._suggestions(wording)
        return reply

    def _answer(self, store: Store, question: Question, topic: str) -> Reply:
        products = self._selector.products(question, topic)
        if topic in product_answers.TOPICS:
            return product_answers.answer_product(store, products, question, topic)
        if question.is_named and (refused := refusals(store, products, question)):
            return answered(refused)
        if topic not in ("ban", "allowed"):
            return use_answers.answer_uses(store, self._parser, products, question, topic)
        if question.is_named:
            return answer_permission(store, self._parser, products, question, topic)
        return answer_banned_on(question)

    def _suggestions(self, wording: Wording) -> list[str]:
        """Offer near names for those that the graph lacks."""
        parser = self._parser
        is_known = {
            parsing.CROP: lambda name: crop_key(name) in parser.crops,
            parsing.PEST: lambda name: split_target(name).pest in parser.pests,
            parsing.NAME: lambda name: (
                product_key(name) in parser.products or resolve(name).complete
            ),
        }
        return [
            question
            for at, (kind, name) in enumerate(wording.words)
            if kind in is_known and not is_known[kind](name)
            for question in parser.near[kind].questions(wording, at)
        ]

    def _parts(self, wording: Wording, asked: list[str]) -> list[Question]:
        """Return a question for each product, crop and pest, up to one more than the limit."""
        spelt = (
            self._parser.products.get(product_key(name), name)
            for name in wording.named(parsing.NAME)
        )
        names = list({agent_key(name): name for name in spelt}.values())
        others = list(map(wording.named, (parsing.NUMBER, parsing.CROP, parsing.PEST)))
        is_mixing = "混用" in asked and names and len(names + others[0]) > 1
        partner = names.pop() if is_mixing else ""
        choices = product(*(each or [""] for each in (names, *others)))
        return [
            Question(wording, name, number, crop, pest, partner)
            for name, number, crop, pest in islice(choices, _MOST_PARTS + 1)
        ]


def _settled(asked: list[str], question: Question) -> list[str]:
    """Return the topics that make sense of the names in the question; none if it is unclear."""
    wording = question.wording
    firm = [topic for topic in asked if topic not in parsing.WEAK_TOPICS]
    # The days between two pesticides are not those between two sprays of one.
    if "interval" in firm and len(wording.named(parsing.NAME)) > 1:
        return []
    if question.is_named:
        return firm or _of_product(asked, question)
    if "ban" in asked:
        return ["ban"] if wording.asks_openly and not question.category else []
    # With the pest already named, `打什么` asks with what, not against what.
    wants_products = bool(
        {"control", "products"} & {*asked} or (question.pest and "targets" in asked)
    )
    if not question.crop and not question.pest:
        is_described = question.first(parsing.HOLDER) or question.first(parsing.CATEGORY)
        return ["products"] if is_described and wants_products else []
    is_on_treating = parsing.SPEAKS_OF_TREATING.search(wording.outline)
    if firm:
        return [topic for topic in firm if topic in use_answers.TOPICS and is_on_treating]
    if (listing := "crops" if question.pest else "targets") in asked:
        return [listing]
    if question.pest:
        return ["control"] if wants_products or not wording.asks else []
    return ["control"] if wants_products and is_on_treating else []


def _of_product(asked: list[str], question: Question) -> list[str]:
    outline = question.wording.outline
    for topic in ("ban", "targets", "crops"):
        if topic in asked:
            return [topic]
    if question.crop or question.pest:
        if "products" in asked:
            return ["usage"]
        if question.wording.core.asks_openly:
            return []
        return ["allowed"] if "allowed" in asked else [] if question.wording.asks else ["usage"]
    if "products" in asked:
        return ["products"]
    if "allowed" not in asked:
        return ["overview"] if parsing.ASKS_WHAT_IT_IS.search(outline) else []
    if parsing.NAMES_A_METHOD.search(outline):
        return ["method"]
    if "登记" in outline:
        return ["overview"]
    return ["allowed"] if parsing.ASKS_IF_LAWFUL.search(outline) else []


def _is_complete(question: Question, topics: list[str], asked: list[str]) -> bool:
    """Tell whether the question leaves no room for one more name."""
    if not topics or not {*topics} <= {*asked}:
        return False
    if all(topic in product_answers.TOPICS for topic in topics):
        return question.is_named and "混用" not in topics
    return bool(question.host and (question.pest if topics == ["control"] else question.is_named))
