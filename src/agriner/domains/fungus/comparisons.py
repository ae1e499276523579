"""A sentence that speaks of several species, shared out among them clause by clause."""

import re
from typing import NamedTuple

from agriner.domains.fungus.cast import Cast
from agriner.domains.fungus.mentions import Mention, between
from agriner.domains.fungus.species import Species, Stretch
from agriner.domains.fungus.statements import CUE

# Each branch begins with a plain character, which lets the search skip to it five times faster.
_LIKENESS = (
    "相似|近似|类似|酷似|极似|形似|貌似|颇似|很似|神似|略似|像|相近|接近|混淆|相混|易混|混同|区[别分]|分[清辨]"
    "|难[辨分]|误[认当作采为]|当[作成做]|冒充|混充|伪品|不同于|不同之处|看成"
)
_SOME_KINDS = "(?![^,;。]{0,20}(?:最|唯一))[^,;。于]{0,6}?(?:种类?|[菌菇蘑](?![盖柄肉褶管环托丝]))"
_SOME = (
    "同属 该属 本属 此属 其[他它余] 另[外有一] 那一?(?=种) "
    "有(?<![特稀独少罕仅具含]有)[些的] 一些 某些 多数 许多 不少"
)
_OTHERS = "|".join(
    [
        *(word + _SOME_KINDS for word in _SOME.split()),
        *(f"{word}的?(?:[物品]?种|有?毒|[菌蘑])" for word in ("相似", "近似", "类似", "易混")),
        "近[缘亲]",
    ]
)
_OWN = "[本该此这]一?[种菌品菇]|[两二]者|[但而]它|它们"

COMPARISON = re.compile(_LIKENESS)
TURN = re.compile(f"{_LIKENESS}|{_OTHERS}|前者|后者")
"""Without one of these or another name, a sentence stays with the topic."""
OTHERS = re.compile(_OTHERS)
"""Species that go unnamed, as in `同属有些种`."""
THIS_SPECIES = re.compile("本[种菌品]")
REFERS_BACK = re.compile(f"{_OWN}|[与和同跟似像][它其之]")

_THIS = re.compile("[该此这]一?[种菌菇]")
_AS_OBJECT = re.compile("(?<=[与和同跟比似像])|(?<=[似别同]于)")
_PREDICATED = re.compile("(?<![但可于])是|(?<![认以因])为|属于|引起|导致|造成")
_CLAUSE = re.compile(r"(?:[^,;(]++|\([^()]{0,80}\)|\()++[,;]?|[,;]")
_PRONOUN = re.compile(f"(?P<former>前者)|(?P<latter>后者)|(?P<own>{_OWN})|(?P<others>{_OTHERS})")
_BEFORE_OBJECT = re.compile(
    r"[与和跟比]|(?<![不相共])同(?![属时样食吃色一])|[似像](?![的种])于?|(?:误[认当采]|当|看)[为作成做]|误[为作]"
    r"|[冒混]充|(?:区别|不同)于"
)
_AFTER_OBJECT = re.compile(rf"(?:[很极颇较甚]为?|十分|非常|容易)?(?:{_LIKENESS})|[,;。!?\n但]|$")
_ATTRIBUTE = re.compile(
    r"(?:(?:不|[有剧极微无]毒|可|能|致命|含|毒性)[^,;。的与和同、]{0,7}的|有毒|剧毒|可食用?)[“\"]?$"
)
_BEFORE_SUBJECT = re.compile(
    r"(?:^|[:】\t但而)])(?:如|例如|至于|则|这种|同属的?|[^,]{0,8}的)?[“\"]?$"
)
_BEFORE_LIST = re.compile(r"(?:[:】\t]|种[有是为]|毒蘑?[菌菇蕈](?:主要)?有)$")
_PREDICATE = re.compile(r"[则却也都均]?(?:的?(?:菌[盖柄肉褶管环托]|子实体|孢子)|[是为])")
_JOINED = re.compile(r"(?:\([^()]{0,80}\)|[ -~]*)(?:([、或])|[和与及]|以及)")
_GLOSS = re.compile(r"\([^()]{0,80}\)|--[^,;。!?\n]{0,80}")
_ENDS_CLAIM = re.compile("[但而]|[毒食吃用]$")


class _Piece(NamedTuple):
    """Words that are about `members`. One of no length marks where they become the subject."""

    start: int
    end: int
    members: list[Species]


class Sharer:
    def __init__(self, text: str, mentions: list[Mention], cast: Cast) -> None:
        self._text, self._mentions, self._cast = text, mentions, cast
        self.pair: list[Species] = []
        """The two species that were named last, for `前者` and `后者`."""

    def share(
        self, sentence: Stretch, owners: list[Species]
    ) -> tuple[list[Species], list[Species]]:
        """Return the species that the sentence names, and those that are its subject at its end."""
        topic, is_sure = self._cast.topic, sentence.is_sure
        named: list[Species] = []
        for clause in _CLAUSE.finditer(self._text, sentence.start, sentence.end):
            start, end = clause.span()
            groups = self._groups(start, end, named[-1] if named else (owners or [topic])[0])
            objects = self._objects(start, end, groups)
            if groups:
                named += [member for group in groups for member in group.members]
                self.pair = [topic, *list(dict.fromkeys(named[-8:]))][-2:]
            turns = [_Piece(first, first, members) for first, _, members in groups] + [
                _Piece(found.start(), found.start(), self._referent(found.lastgroup))
                for found in _PRONOUN.finditer(self._text, start, end)
                if self._is_turn(start, found)
            ]
            turns = [turn for turn in turns if not _covers(objects, turn.start)]
            is_sure = is_sure or bool(turns)
            if not groups and named[-1:] not in ([], [topic]) and _THIS.search(clause[0]):
                is_sure = False
            owners = self._assign(Stretch(start, end, is_sure), owners, turns, objects)
            if not owners:
                # `同属有些种有毒` speaks for its own clause, and perhaps for the next.
                owners, is_sure = [topic], False
            elif (
                objects and max(objects, key=_place).end == end - 1 and COMPARISON.search(clause[0])
            ):
                is_sure = False  # `常被误认为鸡枞，一种著名的食用菌` goes on about 鸡枞.
        return named, owners

    def _is_turn(self, clause: int, pronoun: re.Match[str]) -> bool:
        """`是本属的剧毒种` is still said of the subject, and so is `与后者相似`."""
        if pronoun["others"] and _PREDICATED.search(self._text, clause, pronoun.start()):
            return False
        return not _AS_OBJECT.match(self._text, pronoun.start())

    def _assign(
        self, clause: Stretch, owners: list[Species], turns: list[_Piece], objects: list[_Piece]
    ) -> list[Species]:
        turns.sort(key=_place)
        # Words before the subject are about it too, unless they end a claim: `有毒而鸡油菌可食`.
        if turns and not _ENDS_CLAIM.search(self._text[clause.start + 1 : turns[0].start]):
            owners = turns.pop(0).members
        place = clause.start
        for start, end, members in sorted([*turns, *objects], key=_place):
            for owner in owners:
                owner.add_stretch(place, start, clause.is_sure)
            for member in members:
                member.add_stretch(start, end)
            owners, place = members if start == end else owners, end
        for owner in owners:
            owner.add_stretch(place, clause.end, clause.is_sure)
        return owners

    def _groups(self, start: int, end: int, latest: Species) -> list[_Piece]:
        """Return each run of names, such as `香菇和平菇`. In `A与B相似`, A stands alone."""
        text = self._text
        groups: list[_Piece] = []
        compares = bool(COMPARISON.search(text, start, end))
        for mention in between(self._mentions, start, end):
            if not mention.is_further:
                latest = self._cast.find(mention) or self._cast.new()
                gap = _JOINED.fullmatch(text, groups[-1].end, mention.start) if groups else None
                if gap and (
                    gap[1] or not compares or _BEFORE_OBJECT.search(text, start, groups[-1].start)
                ):
                    groups[-1].members.append(latest)
                else:
                    groups.append(_Piece(mention.start, mention.end, [latest]))
            if groups:
                groups[-1] = groups[-1]._replace(end=mention.end)
            self._cast.name(latest, mention)
        return groups

    def _objects(self, start: int, end: int, groups: list[_Piece]) -> list[_Piece]:
        """Return the phrases that name a species without making it the subject: `与有毒的X`."""
        text = self._text
        objects: list[_Piece] = []
        compares = bool(COMPARISON.search(text, start, end))
        reached = start
        for verb in _BEFORE_OBJECT.finditer(text, start, end):
            if verb.start() < reached or _covers(groups, verb.start()):
                continue
            if verb[0] == "同" and not compares:
                continue
            after = _AFTER_OBJECT.search(text, verb.end(), end)
            reached, last = verb.end(), after.start() if after else end
            inside = [group for group in groups if reached <= group.start < last]
            for group in inside:
                objects.append(_Piece(reached, self._past_gloss(group.end, end), group.members))
                reached = objects[-1].end
            goes_on = (
                ("那", "一样") if text[verb.start() - 1] == "不" else ("等", "这", "之类", "一类")
            )
            if inside and text.startswith(goes_on, reached):
                objects[-1], reached = objects[-1]._replace(end=last), last
            elif compares and not inside and CUE.search(text, reached, last):
                objects.append(_Piece(reached, last, []))
                reached = last
        for first, last, members in groups:
            if not _covers(objects, first) and not self._is_subject(start, first, last, end):
                attribute = _ATTRIBUTE.search(text, max(start, first - 12), first)
                first = attribute.start() if attribute else first
                objects.append(_Piece(first, self._past_gloss(last, end), members))
        return objects

    def _is_subject(self, start: int, first: int, last: int, end: int) -> bool:
        text = self._text
        lead = text[max(start, first - 20) : first]
        attribute = _ATTRIBUTE.search(lead)
        if attribute and lead[: attribute.start()].strip("但而"):
            return False
        last = self._past_gloss(last, end)
        if CUE.search(text, last, end) or _PREDICATE.match(text, last):
            return True
        return bool(_BEFORE_SUBJECT.match(lead) or _BEFORE_LIST.search(lead))

    def _past_gloss(self, place: int, limit: int) -> int:
        """Brackets or a dash after a name gloss it, as does the rest of those around it."""
        if gloss := _GLOSS.match(self._text, place, limit):
            return gloss.end()
        rest, closing, _ = self._text[place : min(limit, place + 80)].partition(")")
        return place + len(rest) + 1 if closing and "(" not in rest else place

    def _referent(self, kind: str | None) -> list[Species]:
        if kind == "others":
            return []
        if kind == "latter":
            return self.pair[-1:]
        return (self.pair[:1] if kind == "former" else []) or [self._cast.topic]


def _place(piece: _Piece) -> tuple[int, int]:
    return piece.start, piece.end


def _covers(pieces: list[_Piece], place: int) -> bool:
    return any(piece.start <= place < piece.end for piece in pieces)
