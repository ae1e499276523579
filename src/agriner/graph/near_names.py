"""Questions to suggest in place of one with a misspelt name."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from itertools import product

from agriner.graph.wording import LONGEST_WORD, Wording


class NearNames:
    """The graph's names that look like one it lacks. They are suggested, never answered."""

    def __init__(self, names: Iterable[str]) -> None:
        self._with_char: dict[str, list[str]] = defaultdict(list)
        for name in sorted(names):
            for char in set(name):
                self._with_char[char].append(name)

    def questions(self, wording: Wording, at: int, reach: int = 0) -> list[str]:
        """Return the question with near names for its word `at`, or for `reach` more each side."""
        scores = {
            wording.replaced(old, name): score + (len(name) == len(old))
            for before, after in product(range(min(reach, at) + 1), range(reach + 1))
            for old in [wording.text(at - before, at + after + 1)[:LONGEST_WORD]]
            for score, name in self._near(old)
            if not reach or (len(old) > 1 and name not in old)
        }
        best = max(scores.values(), default=0)
        return sorted(question for question, score in scores.items() if score == best)[:3]

    def _near(self, word: str) -> Iterable[tuple[float, str]]:
        shared = Counter(
            name for char in sorted(set(word)) for name in self._with_char.get(char, ())
        )
        likely = [name for name, count in shared.items() if count * 3.4 > len(name) + len(word)]
        for name in likely[:50]:
            score = SequenceMatcher(None, word, name).ratio()
            if 0.6 <= score < 1:
                yield score, name
