"""Questions about fungi: from the words to the right kind of answer."""

import re

from agriner.domains.fungus.graph import species_key
from agriner.domains.fungus.parts import OTHER_PARTS
from agriner.domains.fungus.questions import parsing
from agriner.domains.fungus.questions.matching import answer_matches, criteria_of, verdicts_of
from agriner.domains.fungus.questions.parsing import (
    ASPECTS,
    EATING,
    PLACES,
    WHOLE,
    Parser,
    labels_of,
)
from agriner.domains.fungus.questions.species_answers import (
    NO_ADVICE,
    answer_eating,
    answer_traits,
    from_list,
)
from agriner.graph.answers import (
    SEE_A_DOCTOR,
    Reply,
    beside_the_point,
    combined,
    not_understood,
    unknown,
)
from agriner.graph.store import Store
from agriner.graph.wording import Wording

EXAMPLES = ("鸡油菌的菌盖是什么颜色", "夏季生于松林的蘑菇有哪些")

_MOST_SPECIES = 8
_LABELS_OF = {"HABITAT": PLACES, "where": (*PLACES, "DISTRIBUTION")}
_TOPIC_OF_VALUE = {"PLACE": "DISTRIBUTION", "SUBSTRATE": "HABITAT"}
_DENIED_VALUE = re.compile(
    f"(?<![是有在])(?:[不没非无]|除了)[是在有生长于分布]*[{''.join(parsing.VALUES)}AG]"
)
_ASKS_OF_FUNGI_AT_LARGE = re.compile(
    "(?:什么|啥|哪[个些种]?)(?:样|颜?色|形状|季节|时[候间节]|地方|特[征点]|[树林H省])|哪[里儿]|在哪"
    "|几月|多[大长高粗宽厚]|都是?(?:有毒|[能可]以?吃)"
)
# Looks may belie the name that someone gives a mushroom, and so may their own doubt.
_LOOKS = (parsing.PART, parsing.MEASURE, parsing.FEATURE, "L", "F", "X", "B")
_IN_DOUBT = re.compile("(?:应该|是不|说)是(?=S)|是(?=S[吗么吧])")
_HAS_EATEN = re.compile("误食|中毒[了后]|急救|解毒|吃了.*(?:[怎咋]么?办|[吐晕疼痛泻]|肚子|不舒服)")
_UNCLEAR = "请说明蘑菇的名称或特征，以及想问什么"


class Answerer:
    def __init__(self, store: Store) -> None:
        self._parser = Parser(store)
        self._vocabulary = self._parser.vocabulary

    def distance(self, question: str) -> tuple[int, bool]:
        wording = self._vocabulary.read(question)
        return wording.unread, not _topics_of(wording)

    def answer(self, store: Store, question: str) -> Reply:
        wording = self._vocabulary.read(question)
        reply = self._reply(store, wording)
        if _HAS_EATEN.search(wording.outline):
            reply.notes.insert(0, SEE_A_DOCTOR)
        return reply

    def _reply(self, store: Store, wording: Wording) -> Reply:
        topics = parsing.TOPICS.asked(wording.outline)
        names = wording.named(parsing.SPECIES)
        if topics is None:
            return not_understood("它问的不是图谱所记的形态、生境、分布或食毒性", EXAMPLES)
        if len(names) > _MOST_SPECIES:
            return not_understood("一次问得太多，请分开问")
        needs_part = bool({*topics} & {*ASPECTS, WHOLE}) and not wording.named(parsing.PART)
        stray = parsing.doubtful_stray(wording, bool(names and topics) and not needs_part)
        if stray is not None and topics:
            return self._unknown_name(wording, stray, EATING in topics, reach=2)
        if stray is not None:
            return not_understood(_UNCLEAR, EXAMPLES)
        if not names:
            return self._match(store, wording)
        return combined([self._about(store, name, EATING in topics, wording) for name in names])

    def _about(self, store: Store, name: str, is_on_eating: bool, wording: Wording) -> Reply:
        own, aliased = self._parser.species.get(species_key(name), ([], []))
        if not own and not aliased:
            at = [word.text for word in wording.words].index(name)
            return self._unknown_name(wording, at, is_on_eating)
        replies = []
        if is_on_eating:
            circumstances = self._circumstances(wording)
            ids, others = own or aliased, aliased if own else []
            replies.append(answer_eating(store, ids, others, name, circumstances))
            wording = wording.keeping(_asks_for_traits)
        if wording.words:
            replies.append(self._traits(store, own + aliased, name, wording))
        reply = combined(replies)
        if len({*own, *aliased}) > 1:
            reply.notes.append(f"“{name}”可指不止一个种。")
        return reply

    def _circumstances(self, wording: Wording) -> list[str]:
        """Return what a question on eating adds to "is it edible", in its background too."""
        own = wording.keeping(lambda clause: not _asks_for_traits(clause))
        looks = [text for kind, text in own.words if kind in _LOOKS]
        doubts = ["不能确定是这个种"] * bool(_IN_DOUBT.search(wording.outline))
        return [*self._vocabulary.unexplained(own, [EATING], strictly=True), *looks, *doubts]

    def _traits(self, store: Store, ids: list[str], name: str, wording: Wording) -> Reply:
        topics = _topics_of(wording)
        if not {*topics} - {WHOLE}:
            topics = _topics_of_values(wording) or topics
        if not topics and wording.asks and not wording.named(parsing.PART):
            return not_understood(_UNCLEAR, EXAMPLES)
        if words := self._vocabulary.unexplained(wording, ["trait", *topics]):
            return beside_the_point(words[0])
        reply = answer_traits(store, ids, name, _asked(topics, wording), wording)
        reply.notes += [NO_ADVICE] * ("lookalikes" in topics)
        return reply

    def _match(self, store: Store, wording: Wording) -> Reply:
        criteria, verdicts = list(criteria_of(wording)), verdicts_of(wording)
        if _DENIED_VALUE.search(wording.outline):
            return not_understood("只能按具有的特征查找，不能按没有的")
        if any(not criterion.labels for criterion in criteria):
            return not_understood("其中有不能据以查找的特征，请只说颜色、形状、大小、生境和季节")
        if not (criteria or verdicts) or _ASKS_OF_FUNGI_AT_LARGE.search(wording.outline):
            return not_understood(_UNCLEAR, EXAMPLES)
        # A list of edible species is held to the whole question, as one species' edibility is.
        if words := self._vocabulary.unexplained(wording, ["match"], strictly=bool(verdicts)):
            return beside_the_point(words[0])
        return answer_matches(store, criteria, verdicts)

    def _unknown_name(self, wording: Wording, at: int, is_on_eating: bool, reach: int = 0) -> Reply:
        """The poison list may know a name that the graph does not."""
        stretches = (
            wording.text(max(at - before, 0), at + after + 1)
            for before in range(reach, -1, -1)
            for after in range(reach, -1, -1)
        )
        if is_on_eating and (listed := next(filter(None, map(from_list, stretches)), None)):
            return listed
        return unknown(
            f"图谱中没有与“{wording.around(at) if reach else wording.words[at].text}”相符的名称",
            self._parser.near.questions(wording, at, reach),
            ["没有记载不等于无毒；名称相近的种可能有剧毒。"] * is_on_eating,
        )


def _topics_of(wording: Wording) -> list[str]:
    return parsing.TOPICS.asked(wording.outline) or []


def _asks_for_traits(clause: Wording) -> bool:
    topics = _topics_of(clause)
    return clause.asks and bool(topics) and EATING not in topics


def _topics_of_values(wording: Wording) -> list[str]:
    """A value in a question asks for that kind of value: `云南有鸡油菌吗`."""
    values = (parsing.VALUES[kind] for kind, _ in wording.words if kind in parsing.VALUES)
    sizes = ["SIZE"] * bool(wording.named(parsing.MEASURE))
    return [*(_TOPIC_OF_VALUE.get(value, value) for value in values), *sizes]


def _asked(topics: list[str], wording: Wording) -> list[str]:
    """Return the labels and parts to tell."""
    if "where" in topics and {"HABITAT", "SUBSTRATE", "DISTRIBUTION"} & {*topics}:
        topics = [topic for topic in topics if topic != "where"]
    parts = [parsing.PARTS[word] for word in wording.named(parsing.PART)]
    aspects = [topic for topic in topics if topic in ASPECTS]
    asked = [
        label for t in topics if t not in (*ASPECTS, WHOLE) for label in _LABELS_OF.get(t, [t])
    ]
    if wording.named(parsing.FEATURE) and not aspects:
        asked += [part for part in parts if part in OTHER_PARTS]
    elif aspects or not asked:
        for part in parts or (["BODY", "CAP", "APOTHECIUM", "FLESH", "STIPE"] if aspects else [""]):
            own = [label for aspect in aspects or [""] for label in labels_of(part, aspect)]
            asked += [part] if part in OTHER_PARTS else own
    return list(dict.fromkeys(asked))
