"""Which species each sentence of a text is about.

A sentence is about the current topic. A heading changes the topic, and so does a sentence that
begins with another name. A comparison does not.
"""

import re
import sys
from bisect import bisect_left

from agriner.domains.fungus.cast import Cast
from agriner.domains.fungus.comparisons import (
    COMPARISON,
    OTHERS,
    REFERS_BACK,
    THIS_SPECIES,
    TURN,
    Sharer,
)
from agriner.domains.fungus.mentions import NAME_FIELD, SECTION_WORD, Mention, between
from agriner.domains.fungus.names import HAN
from agriner.domains.fungus.passage import FIELD_LABEL, ITEM_NUMBER, Passage
from agriner.domains.fungus.species import Species, Stretch

_NEXT_TOPIC = sys.maxsize
"""As the end of a doubt: only a name that is recognised lifts it."""
_LONGEST_SENTENCE = 1000
_SENTENCE = re.compile(
    rf"(?s).[^。!?\n.]{{0,{_LONGEST_SENTENCE}}}+"
    rf"(?:(?:(?<![{HAN}])\.|\?(?![{HAN}\n]))[^。!?\n.]{{0,200}}+){{0,40}}+[。!?\n.]*"
)
_OPENING = re.compile(
    rf"[\t ]*(?:(?P<field>【?{NAME_FIELD}[】:\t]+|(?:拉丁)?学名[:\t])"
    r"|【[^】\n]{0,4}(?:性状|形态)[^】\n]{0,4}】(?=[^\n(]))?"
    rf"(?P<number>{ITEM_NUMBER}[.、\t ]*)?[【《“\"]?"
)
_LOOKALIKE_LABEL = re.compile(
    rf"(?:{ITEM_NUMBER})?【?(?:[相近]似|易混淆?|混淆|伪)(?:物?种类?|品种?|毒?菌|毒?蘑菇)(?:[】:\t]+|(?=\n))"
)
_LABEL = re.compile(FIELD_LABEL)
_NEW_PARAGRAPH = re.compile(rf"(?<=[。!?.]\n)|(?<=\n){FIELD_LABEL}")
"""Any other line break may be a wrap in the middle of a sentence."""
_GROUP_TITLE = re.compile(
    rf"(?P<number>{ITEM_NUMBER})?[{HAN}、 ]{{0,16}}"
    r"(?:[食药]用真?菌|毒蘑?[菌菇蕈]|有毒真菌|[种菌]类|[科属目]|名录|图鉴|[毒食吃用]的(?:蘑菇|真菌))[类:]?\n"
    r"|(?P<lead_in>(?:以下|下列|下面)(?=[^。\n]*[毒食吃])[^。\n]{0,12}[种菌菇][^。\n]{0,24}[:。]\n)"
)
_CHAPTER = re.compile(r"第[\d一二三四五六七八九十]+([章节])")
_SUMMARY = re.compile(
    r"(?:[注按]意?:|备注:|说明:)?(?:(?:以上|上述|前述)这?|这(?=[两二三四几些])|本[章节文书]所[列述载]的?)"
    r"(?:(?P<count>[两二三四五六七八九2-9])种|[各几\d]+种|种类|些(?:种|蘑?[菌菇])|蘑菇|真菌|菌类|[^种,;。]{0,2}种[^,;。]{0,10}[均都皆])"
)
_COUNTS = {"两": 2} | {
    word: count for row in ("二三四五六七八九", "23456789") for count, word in enumerate(row, 2)
}
_WHOLE = "菌盖|子实体|担子果|子囊果"
_NO_NAME = re.compile(f"{SECTION_WORD}|{_WHOLE}|菌[柄肉褶管]|[时后季色形状]$|[生产]于")
_DESCRIPTION = re.compile(_WHOLE)
_UNKNOWN_ENTRY = re.compile(
    rf"(?:{ITEM_NUMBER}[.、 ]*)?【?([{HAN}]{{2,9}})(?:\([^()\n]*\)|[ -~]*)"
    rf"[\n:,】](?:形态(?:特征)?:)?(?:{_WHOLE})"
)
_IN_BRACKETS = re.compile(r"\([^()]*\)")


def find_species(passage: Passage, mentions: list[Mention]) -> list[Species]:
    """Return every species that the text describes or mentions, in order."""
    return _Reader(passage, mentions).read()


class _Reader:
    def __init__(self, passage: Passage, mentions: list[Mention]) -> None:
        self._text, self._mentions = passage.text, mentions
        self._cast = Cast(passage)
        self._sharer = Sharer(passage.text, mentions, self._cast)
        self._is_named_in_text = False
        self._section: Stretch | None = None
        self._doubt_until = self._lookalikes_until = self._summed = 0
        self._lookalikes: list[Species] = []
        """The subject within a section on look-alikes."""

    def read(self) -> list[Species]:
        text = self._text
        marks = [found.start() for found in TURN.finditer(text)]
        marks = sorted([*marks, *(mention.start for mention in self._mentions), len(text)])
        for sentence in _SENTENCE.finditer(text):
            start, end = sentence.span()
            begins_line = not start or text[start - 1] == "\n"
            if begins_line and self._ends_section(start, end):
                self._section = None
            if begins_line and self._is_unknown_entry(start):
                self._doubt_until = _NEXT_TOPIC
            elif THIS_SPECIES.match(text, start) and self._doubt_until < _NEXT_TOPIC:
                self._doubt_until = 0
            if begins_line and self._is_group_title(start, end):
                self._section = Stretch(start, end)
                self._turn_to(self._cast.new())
            elif summary := _SUMMARY.match(text, start, end):
                self._sum_up(Stretch(start, end, is_sure=False), summary["count"])
            elif marks[bisect_left(marks, start)] < end or start < self._lookalikes_until:
                self._sentence(start, end, begins_line)
            else:
                self._cast.topic.add_stretch(start, end, start >= self._doubt_until)
        return self._cast.species

    def _sum_up(self, sentence: Stretch, count: str | None) -> None:
        """`以上两种均有毒` is about the species before it, back to any title or other summary."""
        topics = [each for each in self._cast.species[self._summed :] if each.is_topic]
        topics = [each for each in topics if each.section == self._section]
        for species in topics[-_COUNTS.get(count or "", 0) :] or [self._cast.topic]:
            species.add_stretch(*sentence)
        self._summed = len(self._cast.species)

    def _ends_section(self, start: int, end: int) -> bool:
        """`第三章` ends the group of `第二章 毒蘑菇`, whatever its own title is."""
        if not self._section or between(self._mentions, start, end):
            return False
        marks = [_CHAPTER.match(self._text, at) for at in (self._section.start, start)]
        return bool(marks[0] and marks[1] and marks[0][1] == marks[1][1])

    def _is_unknown_entry(self, start: int) -> bool:
        """Whether a second description begins, under a name that was not recognised as one."""
        text, stretches = self._text, self._cast.topic.stretches
        entry = _UNKNOWN_ENTRY.match(text, start) if stretches else None
        if not entry or between(self._mentions, start, entry.end(1)):
            return False
        first = max(stretches[0].start, start - 5 * _LONGEST_SENTENCE)
        return not _NO_NAME.search(entry[1]) and bool(_DESCRIPTION.search(text, first, start))

    def _is_group_title(self, start: int, end: int) -> bool:
        title = _GROUP_TITLE.match(self._text, start, end)
        if not title or between(self._mentions, start, end) or _LOOKALIKE_LABEL.match(title[0]):
            return False
        opening = _OPENING.match(self._text, end)
        return bool(
            title["number"]
            or title["lead_in"]
            or (opening and between(self._mentions, end, opening.end() + 1))
        )

    def _sentence(self, start: int, end: int, begins_line: bool) -> None:
        text, cast = self._text, self._cast
        if label := _LOOKALIKE_LABEL.match(text, start):
            self._lookalikes_until, self._lookalikes = self._line_end(label.end() + 1), [Species()]
        in_section = start < self._lookalikes_until
        compares = in_section or bool(COMPARISON.search(text, start, end))
        mentions = between(self._mentions, start, end)
        names = [mention for mention in mentions if not mention.is_further]
        if names and not in_section:
            self._choose_topic(Stretch(start, end), names, begins_line, compares)
        sentence, topic = Stretch(start, end, start >= self._doubt_until), cast.topic
        is_shared = in_section or TURN.search(text, start, end)
        if not is_shared and all(cast.find(name) is topic for name in names):
            for mention in mentions:
                cast.name(topic, mention)
            topic.add_stretch(*sentence)
            return
        named, owners = self._sharer.share(sentence, self._lookalikes if in_section else [topic])
        if compares:
            for species in named:
                if species is not topic and species.keys:
                    topic.lookalikes.setdefault(species, sentence)
        if in_section:
            self._lookalikes = named[-1:] if topic not in named[-1:] and named else owners
        elif topic not in owners and not _NEW_PARAGRAPH.match(text, end):
            is_led_by_name = bool(names) and names[0].start == start
            self._doubt(self._line_end(end) if is_led_by_name else end + 1)
        elif OTHERS.match(text, start) and not _NEW_PARAGRAPH.match(text, end):
            self._doubt(self._line_end(end))

    def _doubt(self, until: int) -> None:
        self._doubt_until = max(self._doubt_until, until)

    def _choose_topic(
        self, sentence: Stretch, names: list[Mention], begins_line: bool, compares: bool
    ) -> None:
        text, cast, first, (start, end, _) = self._text, self._cast, names[0], sentence
        opening = _OPENING.match(text, start)
        assert opening is not None
        is_cell = text[first.start - 1 : first.start] == "\t" and (
            not _LABEL.match(text, start) or text.count("\t", start, end) > 1
        )
        leads = opening.end() >= first.start or (is_cell and begins_line)
        is_heading = (leads and begins_line) and bool(
            opening["number"] or opening["field"] or is_cell or self._is_title(first, end)
        )
        species = cast.find(first, by_alias=not (is_heading and self._is_named_in_text))
        if species is None and leads and not (is_heading or compares) and cast.is_variant(first):
            species = cast.topic
            cast.name(species, first._replace(is_further=True))
        if species is cast.topic:
            self._is_named_in_text = True
            self._doubt_until = 0 if leads else self._doubt_until
            return
        if not leads and (compares or len(names) > 1 or text[first.start - 1] in "与和同比于似"):
            return
        is_under_way = not begins_line and bool(cast.topic.keys or cast.topic.stretches)
        is_about_both = compares and (
            THIS_SPECIES.search(text, start, end)
            or any(cast.find(name) is cast.topic for name in names)
            or (len(names) == 1 and (is_under_way or REFERS_BACK.search(text, start, end)))
        )
        if is_about_both and not is_heading:
            return
        if species is None and self._may_adopt(first, leads, leads and begins_line):
            self._adopt(first)
        elif leads and (begins_line or species not in cast.topic.lookalikes):
            self._turn_to(species or cast.new())
            cast.name(cast.topic, first)
            self._is_named_in_text = True

    def _is_title(self, name: Mention, end: int) -> bool:
        rest = _IN_BRACKETS.sub("", self._text[name.end : end])
        return rest.lstrip("彩图版").isascii() or rest[0] in ":\t】"

    def _may_adopt(self, name: Mention, leads: bool, leads_line: bool) -> bool:
        """Whether a new name is that of the topic, which the text has not named so far."""
        topic = self._cast.topic
        if self._is_named_in_text:
            return False
        if not topic.stretches:
            return leads or topic.name is None
        is_field = self._text[name.start - 1] in ":】"
        said = self._text[
            max(topic.stretches[0].start, name.start - _LONGEST_SENTENCE) : name.start
        ]
        return topic.name is None and (is_field or not (leads_line or re.search("[毒食吃]", said)))

    def _adopt(self, mention: Mention) -> None:
        """The text's own name comes first, and a column's becomes an alias."""
        topic = self._cast.topic
        if topic.name and not mention.is_latin:
            topic.aliases.append(topic.name)
            topic.name = None
        self._cast.name(topic, mention)
        self._is_named_in_text = True

    def _turn_to(self, species: Species) -> None:
        self._cast.topic, species.is_topic = species, True
        species.section = species.section or self._section
        self._is_named_in_text = False
        self._doubt_until, self._sharer.pair = 0, []

    def _line_end(self, place: int) -> int:
        end = self._text.find("\n", place, place + 5 * _LONGEST_SENTENCE)
        return place + 5 * _LONGEST_SENTENCE if end < 0 else end
