"""Warnings and comparisons. A product or a crop that is named in one is no recommendation."""

import re
from bisect import bisect_right
from typing import NamedTuple

from agriner.domains.pesticide.cues import ANY_CUE, MAY, Cue, cue_at, forbids, is_about_mixing
from agriner.domains.pesticide.passage import Passage

Bounds = tuple[int, int]
_NOTHING = (0, 0)
_LONGEST_ITEM = 1000

_INSTEAD = re.compile(
    r"[可应宜需要请而则]?(?:改|换)[用喷]|[可应宜](?:选用|使用|用|喷)|时用|[区块田]用"
)
_LINKS = (
    "(?:[但则就却均都已被是也要会]|如今|尽量|这[类种些]药|现在?|目前|已经|国家|明令|全面|基本|几乎|一律|一般|最好|千万|应该?|建议"
    "|这种?[样做]?法?|该药|[防治]{2}|[容极很]|可能){0,6}"
)
_VERDICT = re.compile(
    rf"{_LINKS}(?:[会易](?:产生|发生|造成|引起|出现|导致)|(?:结果|导致|造成).*药害|(?<=[已被经令面家])[禁淘撤]"
    r"|(?:严?禁止?|不[能得可宜要准应让]|不推荐|不建议|不提倡|[切请]勿|避免|暂停|淘汰)再?(?:[使施]?用)?了?$)"
)
_OPENS_VERDICT = re.compile(_LINKS)
_IS_CONDITION = re.compile("[时的可则再]|下$")
_HOW_APPLIED = re.compile(r"[兑对加]水|.{0,4}(?:喷[雾洒施]|灌根|拌种|撒施)$|或")
_ADVICE = re.compile("[用喷或、]")
_VERB_OF_ADVICE = re.compile("[用喷]|(?<![^,;。:])或")
_HARMS = re.compile("(?<![不才时])(?<!不容)(?:[会易]|可能)(?:产生|发生|造成|引起|出现)?$")
_EXAMPLES = (",如", ",比如", ",例如", ",包括", ",特别是", ",尤其是")
_ANNOUNCES = re.compile(r"以下|下列|如下|(?::|农药|药剂|[名清]单|名录|品种|有)$")
_ADVISES = re.compile(f"[用喷施治宜]|{MAY}|推荐|替代")
_ON_HABITS = re.compile("混|单一|连续|长期|多次|随意|盲目")
_PREVENTS = re.compile("防止|预防|免|减[少轻]|控制|(?:不|[病虫]害?|[为危]害)$")


class Caution(NamedTuple):
    """The words that a warning or a comparison reaches."""

    start: int
    end: int
    cue: int
    """Where the word stands that makes it one."""
    forbids: bool
    """Whether it warns against a use, and so is a restriction."""
    is_about_mixing: bool


def find_cautions(passage: Passage) -> list[Caution]:
    text = passage.text
    cautions: list[Caution] = []
    for word in ANY_CUE.finditer(text):
        if cautions and word.start() < cautions[-1].end:
            continue
        cue = cue_at(text, word.start())
        start, end = _reach(passage, cue, word)
        if start >= end:
            continue
        words = text[start:end]
        has_crop = bool(passage.within(start, end, "CROP"))
        is_outright = cue in (Cue.HARM, Cue.WRONG, Cue.EXCEPTION) or (
            cue is Cue.BAN and _bans_name(passage, word, start, end)
        )
        # A short clause may follow its reason: `雨天，勿施药`.
        judged = text[max(0, start - 3) : end] if len(words) < 6 else words
        is_against = forbids(judged, is_outright, has_crop and "禁" in words and "前" not in words)
        # The ban of `过去常用A，现已禁用` takes in the milder remark before it.
        while is_against and cautions and start <= cautions[-1].start and not cautions[-1].forbids:
            cautions.pop()
        start = max(start, cautions[-1].end if cautions else 0)
        cautions.append(Caution(start, end, word.start(), is_against, is_about_mixing(words)))
    return cautions


def caution_at(cautions: list[Caution], at: int) -> Caution | None:
    index = bisect_right(cautions, (at + 1,))
    return cautions[index - 1] if index and at < cautions[index - 1].end else None


def _bans_name(passage: Passage, word: re.Match[str], start: int, end: int) -> bool:
    """`不得滥用A` and `A严禁进入茶园` ban a product. `施A不要过量` and `能不能用A` do not."""
    is_question = passage.text[word.start() - 1] == word[0][-1]
    first = start if word[0] == "禁" else word.end()
    return not is_question and bool(passage.within(first, end, "NAME"))


def _reach(passage: Passage, cue: Cue, word: re.Match[str]) -> Bounds:
    text, at = passage.text, word.start()
    start, end = passage.clause(at)
    bracket = text.rfind("(", start, at)
    if bracket > text.rfind(")", start, at):
        closing = text.find(")", word.end(), end)
        start, end = bracket + 1, end if closing < 0 else closing
        if cue in (Cue.BAN, Cue.CARE) and _VERDICT.match(text, start, end):
            return _product_before(passage, bracket), end
        if cue is not Cue.EXCEPTION:
            return start, end
    match cue:
        case Cue.LIMIT | Cue.COMPARISON:
            return at, end
        case Cue.CHANGE:
            old = max(text.rfind(mark, start, at) for mark in "把将由从")
            return (old, at) if old >= 0 and passage.within(old, at, "NAME") else _NOTHING
        case Cue.ROTATION:
            # `与吡蚜酮轮换` names another product; `A、B交替使用` recommends both.
            other = max(text.rfind(mark, start, at) for mark in "与跟同")
            is_own = passage.within(start, other, "NAME") or passage.within(start, at, "NOTI")
            return (other, end) if other >= 0 and not is_own else _NOTHING
        case Cue.TOXICITY | Cue.RESISTANCE:
            about = text.rfind("对", start, at)
            if about < 0 or passage.within(about, at, "NOTI"):
                return _NOTHING
            is_subject = cue is Cue.TOXICITY and not _ADVICE.search(text, start, about)
            return start if is_subject else about, word.end()
        case Cue.EXCEPTION:
            return (start, word.end()) if passage.within(start, at, "CROP") else _NOTHING
    instead = _INSTEAD.search(text, word.end() + 1, end)
    end = instead.start() if instead else end
    if cue is Cue.REPORT:
        return start, _list_end(passage, end)
    if cue in (Cue.HARM, Cue.WRONG, Cue.FAILURE):
        return _outcome_reach(passage, cue, word, start, end)
    return _warning_reach(passage, cue, word, start, end)


def _outcome_reach(passage: Passage, cue: Cue, word: re.Match[str], start: int, end: int) -> Bounds:
    """A harm or a failure is that of the product before it. Pests and weather do harm too."""
    text = passage.text
    pests = passage.within(start, word.start(), "OBJE")
    is_pests_doing = pests and pests[-1].end == word.start()
    if cue is Cue.HARM and (is_pests_doing or _PREVENTS.search(text, start, word.start())):
        return _NOTHING
    is_verdict = _OPENS_VERDICT.fullmatch(text, start, word.start())
    if is_verdict and not _IS_CONDITION.search(text[word.end() : end].removesuffix("的")):
        start = _judged_before(passage, start)
    is_of_product = passage.within(start, end, "NAME") or passage.within(start, end, "NOTI")
    return (start, end) if is_of_product or "使用" in text[start:end] else _NOTHING


def _warning_reach(passage: Passage, cue: Cue, word: re.Match[str], start: int, end: int) -> Bounds:
    text, at = passage.text, word.start()
    if _VERDICT.match(text, start, end) and (judged := _judged_before(passage, start)) < start:
        return judged, end
    # A warning does not reach back over a remedy: `喷A 1000倍液以免产生药害`.
    doses = passage.within(start, at, "NOTI")
    if doses and not _HARMS.search(text, start, at):
        is_plain_ban = cue is Cue.BAN and not is_about_mixing(text[at:end])
        advice = _VERB_OF_ADVICE if is_plain_ban else _ADVICE
        if word[0][0] == "停" or advice.search(text, start, doses[-1].start):
            return at, end
    if cue is Cue.BAN and text[start - 1 : start] == "," and not passage.within(start, end, "CROP"):
        # `在蔬菜、茶树上，禁止使用` and `甲胺磷、对硫磷，不得混用`
        before = passage.clause(start - 1)[0]
        if _is_topic(passage, before, start - 1, not passage.within(start, end, "NAME")):
            start = before
    if passage.within(word.end(), end, "NAME"):
        is_list = cue is Cue.BAN or "用" in text[at:end]
        return start, _list_end(
            passage, end, ",;" if ":" in text[at:end] else ","
        ) if is_list else end
    if text.startswith(_EXAMPLES, end):
        return start, _list_end(passage, passage.clause(end + 1)[1])
    announces = _ANNOUNCES.search(text, start, end) and not _ON_HABITS.search(text, start, end)
    is_last = not text.startswith((",", ";"), end)
    if announces and is_last and not passage.within(start, end, "NAME"):
        return start, _items_end(passage, end)
    return start, end


def _judged_before(passage: Passage, start: int) -> int:
    """Return where the remedy begins that a clause passes judgement on: `用A喷雾，现已禁用`."""
    text, judged = passage.text, start
    for _ in range(6):
        if text[start - 1 : start] != ",":
            break
        end, start = start - 1, passage.clause(start - 1)[0]
        if passage.within(start, end, "NAME") and not text.endswith(tuple("时前后期"), 0, end):
            judged = start
        if not _HOW_APPLIED.match(text, start, end) or (judged == start and text[start] != "或"):
            break
    return judged


def _product_before(passage: Passage, bracket: int) -> int:
    """Return where the name begins that `(已禁用)` is a note on."""
    names = passage.within(passage.clause(bracket)[0], bracket, "NAME")
    is_near = names and not _ADVICE.search(passage.text, names[-1].end, bracket)
    return names[-1].start if is_near else bracket + 1


def _is_topic(passage: Passage, start: int, end: int, may_be_names: bool) -> bool:
    words = passage.text[start:end]
    if re.search("可用|选用|喷|防治|用于", words) or passage.within(start, end, "NOTI"):
        return False
    names = may_be_names and passage.within(start, end, "NAME")
    return bool(names or re.fullmatch(r"[在对于].*[上中内田园]", words))


def _list_end(passage: Passage, end: int, marks: str = ",") -> int:
    """Follow a list that is written with commas: `禁止使用甲胺磷，对硫磷，或久效磷1000倍液`."""
    text = passage.text
    while text.startswith(tuple(marks), end):
        following = passage.clause(end + 1)[1]
        opening = end + 1 + text.startswith(("或", "和", "及"), end + 1)
        is_listed = any(passage.within(opening, opening + 1, label) for label in ("NAME", "COMP"))
        # A bare name and then one with a dose is more likely a new piece of advice.
        has_dose = passage.within(end, following, "NOTI")
        is_alike = not has_dose or passage.within(passage.clause(end - 1)[0], end, "NOTI")
        if not (is_listed and is_alike) or re.search(f"{MAY}|效果", text[end:following]):
            break
        end = following
    return end


def _items_end(passage: Passage, end: int) -> int:
    """Follow the lines or the numbered items under `禁用农药：`."""
    text = passage.text
    at = end
    while at < len(text):
        following = min(passage.sentence(at)[1], at + _LONGEST_ITEM)
        if text[at:following].strip("。\n"):
            if not passage.within(at, following, "NAME") or _ADVISES.search(text, at, following):
                break
            end = following - text.endswith("\n", 0, following)
        at = following
    return end
