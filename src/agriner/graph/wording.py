"""A question cut into names, everyday words, and strays: stretches that are neither.

A stray may be a name that the graph lacks, or a part of one. Passing over it would answer some
other question, and so would passing over a word of another topic: the 水 of `隔几天能浇水`.
A domain's file of words therefore has entries `topic,topic: words`, which bind words to the topics
whose answers account for them. Words under `any`, and common words that it leaves out, are free.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from agriner.graph.topics import read_entries
from agriner.text.fold import fold
from agriner.text.lists import list_lines

PLAIN, STRAY = "plain", "stray"
LONGEST_WORD = 40

_COMMON_WORDS = Path(__file__).with_name("common_words.txt")
_COSTS = {STRAY: 300, PLAIN: 100}
# A longer name costs a little less, so that `对水稻` is not cut after `对水`.
_NAME_COST = 92
_FIGURE = re.compile(
    r"[\d一二两三四五六七八九十半][\d.十百千]*[多来]?"
    "(?=亩|分地|公顷|毫?升|m?l|公?斤|克|k?g|倍|[桶壶个朵天周次遍回])"
)
_CLAUSE_END = re.compile("[,。;!?]")
_OPEN_QUESTION = re.compile("什么|啥|多[少久大长高粗宽厚]|[哪谁何怎咋]|(?<![这那前好])几")
_CLOSED_QUESTION = re.compile(r"[吗么嘛呢吧否?]|还是|(\w)[不没]\1|[不没]有?\W*$")
_NOUN_PLACE = re.compile(r"[的对在给]_|_\w?(?:[的是上里]|有多)")
# The 不 of `大不大` or `能用不` denies nothing.
_ASKING_DENIAL = re.compile(r"(?<=(\w))[不没]\1|(?<=(\w)\w)[不没]\2|[不没][有能行]?[啊呀呢]?(?!\w)")


class Word(NamedTuple):
    kind: str
    """PLAIN, STRAY, or a domain's one-letter code for a kind of name."""
    text: str


class Wording:
    """The words of one question."""

    def __init__(self, words: list[Word]) -> None:
        self.words = words
        self.outline = "".join(text if kind in (PLAIN, STRAY) else kind for kind, text in words)
        """The question with each name replaced by its code: `C上P用什么药`."""
        self.strays = [at for at, word in enumerate(words) if word.kind == STRAY]
        self.unread = sum(len(words[at].text) for at in self.strays)

    @property
    def asks_openly(self) -> bool:
        """Whether it asks for more than a yes or a no."""
        return bool(_OPEN_QUESTION.search(self.outline))

    @property
    def asks(self) -> bool:
        return self.asks_openly or bool(_CLOSED_QUESTION.search(self.outline))

    @cached_property
    def clauses(self) -> list["Wording"]:
        ends = [at + 1 for at, word in enumerate(self.words) if _CLAUSE_END.fullmatch(word.text)]
        return [Wording(self.words[start:end]) for start, end in pairwise([0, *ends, None])]

    @cached_property
    def core(self) -> "Wording":
        """The clauses that ask, without those that only tell the background."""
        return self.keeping(lambda clause: clause.asks) if self.asks else self

    def is_aside(self, at: int) -> bool:
        """Tell whether a stray or a lone character only leads up to a question: `复发了用啥药`.

        One after the question word is what is asked for (`什么时候传入`), and one in the place of
        a noun is what is asked about (`对鸡的毒性多大`).
        """
        kind, text = self.words[at]
        before, after = Wording(self.words[:at]), Wording(self.words[at + 1 :])
        return (
            (kind == STRAY or (len(text) == 1 and text not in "不没无未"))
            and after.asks_openly
            and not before.asks_openly
            and not _NOUN_PLACE.search(f"{before.outline}_{after.outline}")
        )

    def keeping(self, keeps: Callable[["Wording"], object]) -> "Wording":
        return Wording([word for clause in filter(keeps, self.clauses) for word in clause.words])

    def named(self, kind: str) -> list[str]:
        return list(dict.fromkeys(word.text for word in self.words if word.kind == kind))

    def kind_at(self, at: int) -> str:
        return self.words[at].kind if 0 <= at < len(self.words) else PLAIN

    def text(self, start: int = 0, end: int | None = None) -> str:
        return "".join(word.text for word in self.words[start:end])

    def around(self, at: int) -> str:
        """Return a stray with the name after it, of which it may be the beginning."""
        return self.text(at, at + 1 + (self.kind_at(at + 1) != PLAIN))

    def replaced(self, old: str, new: str) -> str:
        """Return the question with another name in it, to be suggested."""
        text = self.text().replace(old, new, 1)
        return re.sub(r"(?<![a-z])[a-z]{1,3}(?=\d)", lambda code: code[0].upper(), text)


class Vocabulary:
    """The plain words of a question, and a domain's names.

    kind_of: the code of a folded word that is a name, or None.
    patterns: names that have a shape rather than a list, by code.
    prefixes: plain words that, right before a name of that code, more likely make it another
        name, as the 毒 of 毒红菇 does.
    """

    def __init__(
        self,
        word_file: Path,
        kind_of: Callable[[str], str | None],
        patterns: Mapping[str, re.Pattern[str]],
        prefixes: Mapping[str, str],
    ) -> None:
        self._prefixes = {kind: set(chars) for kind, chars in prefixes.items()}
        self._topics: dict[str, set[str]] = defaultdict(set)
        for topics, words in read_entries(word_file):
            for word in words:
                self._topics[word].update(topics.split(","))
        self._plain = read_words(_COMMON_WORDS).union(self._topics)
        self._kind_of = kind_of
        self._patterns = [*patterns.items(), (PLAIN, _FIGURE)]
        self.read = lru_cache(maxsize=1)(self._read)

    def unexplained(
        self, wording: Wording, topics: Iterable[str], *, strictly: bool = False
    ) -> list[str]:
        """Return the strays, and the words that are bound to other topics than these.

        strictly: count those of the background and the asides too.
        """
        accepted = {"any", *topics}
        return [
            text
            for clause in (wording if strictly else wording.core).clauses
            for at, (kind, text) in enumerate(clause.words)
            if kind == STRAY or accepted.isdisjoint(self._topics.get(text, accepted))
            if not _ASKING_DENIAL.match(clause.text(), len(clause.text(0, at)))
            if strictly or not clause.is_aside(at)
        ]

    def _read(self, question: str) -> Wording:
        text = "".join(re.sub(r"(?<=\d)\s+(?=\d)", ",", fold(question)).split())
        # The cheapest cut of each ending of the text: the fewest strays, then the fewest words.
        best: dict[int, tuple[int, Word]] = {len(text): (0, Word(PLAIN, ""))}
        for start in reversed(range(len(text))):
            options = []
            for word in self._words_at(text, start):
                cost, following = best[start + len(word.text)]
                if word.text in self._prefixes.get(following.kind, ()):
                    word = Word(STRAY, word.text)
                cost += _COSTS.get(word.kind, _NAME_COST - len(word.text))
                options.append((cost, word))
            best[start] = min(options, key=lambda option: (option[0], -len(option[1].text)))
        words: list[Word] = []
        at = 0
        while at < len(text):
            word = best[at][1]
            at += len(word.text)
            if word.kind == STRAY and words and words[-1].kind == STRAY:
                word = Word(STRAY, words.pop().text + word.text)
            words.append(word)
        return Wording(words)

    def _words_at(self, text: str, start: int) -> Iterable[Word]:
        yield Word(STRAY if text[start].isalnum() or text[start] == "·" else PLAIN, text[start])
        for kind, pattern in self._patterns:
            if match := pattern.match(text, start):
                yield Word(kind, match[0])
        for end in range(start + 1, min(start + LONGEST_WORD, len(text)) + 1):
            word = text[start:end]
            if found := self._kind(word):
                yield Word(found, word)

    def _kind(self, word: str) -> str | None:
        """A plain word stays one, even where a slip of the model has made it a name."""
        return PLAIN if word in self._plain else self._kind_of(word)


@cache
def read_words(path: Path) -> frozenset[str]:
    """Return the folded words of a list."""
    return frozenset(fold(" ".join(list_lines(path))).split())
