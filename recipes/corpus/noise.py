"""Damaged copies of labelled texts, with the faults that real text has.

Traditional characters and full-width digits need no copies, as folding removes them before the
model looks. Spaces and hard line wraps are added afresh in every epoch of training.
"""

import re
from random import Random

from agriner.doc import Doc
from recipes.corpus import markup

# What OCR and typists put for what. Each is one character, so that no span moves.
SLIPS = dict(
    pair.split(":")
    for pair in [
        "1:l",
        "0:O",
        "5:S",
        "l:1",
        "～:一",
        "~:-",
        "-:一",
        "²:2",
        "μ:u",
        "×:x",
        "液:掖",
        "剂:荆",
        "撒:撤",
        "菌:茵",
        "酯:脂",
        "蚜:芽",
        "胺:铵",
        "磷:膦",
        "啉:林",
        "唑:锉",
        "褐:揭",
        "柄:炳",
        "孢:抱",
        "形:型",
        "灰:炭",
        "螨:满",
        "湿:温",
        "，:.",
        "。:，",
    ]
)
_HEADING = re.compile(r"^(【[^】⟦\n]{2,12}】|[^：:⟦\n]{2,12}[：:])\s*", re.MULTILINE)
_BEFORE_COLOUR = re.compile("(?<=⟧)，(?=⟦(?:CAP|STIPE|BODY)_COLOR)")
_FIGURE = re.compile(r"(?<=\d)\d")


def with_slips(doc: Doc, random: Random) -> Doc:
    """Misread some characters, and change the figures, which no label depends on."""
    text = _FIGURE.sub(lambda m: random.choice(m[0] * 10 + "0123456789"), doc.text)
    text = "".join(SLIPS.get(char, char) if random.random() < 0.08 else char for char in text)
    # A mixture's dot is on no keyboard, and seldom survives.
    copy = Doc(doc.id, text.replace("·", random.choice("·..．?")))
    copy.spans = [copy.span(*span[:3]) for span in doc.spans]
    return copy


def with_other_stops(doc: Doc, random: Random) -> Doc:
    """Turn some commas into full stops and back, as a part's description runs over sentences."""
    swap = {"，": "。", "。": "，", "；": "。"}
    marked = re.sub(
        r"⟦[^⟧]*⟧|[，。；]",
        lambda m: swap.get(m[0], m[0]) if random.random() < 0.2 else m[0],
        markup.render(doc),
    )
    marked = _BEFORE_COLOUR.sub(
        lambda m: random.choice([m[0], m[0], "。", "。表面", "，表面"]), marked
    )
    return markup.parse(marked, doc.id)


def rearranged(doc: Doc, random: Random) -> Doc:
    """Shuffle a label's sections, drop some of its headings, and lay it out another way."""
    marked = markup.render(doc)
    starts = sorted({0, *(m.start() for m in _HEADING.finditer(marked))})
    starts = [
        start for start in starts if marked.count("⟦", 0, start) == marked.count("⟧", 0, start)
    ]
    sections = [marked[a:b].strip() for a, b in zip(starts, [*starts[1:], None], strict=True)]
    if random.random() < 0.6:
        random.shuffle(sections)
    missing = random.choice([0, 0, 0.3, 1])
    after_heading = random.choice(["", "", "\n", " ", "\t"])
    sections = [
        _HEADING.sub(
            lambda m: "" if random.random() < missing else m[1] + after_heading, section, 1
        )
        for section in sections
    ]
    return markup.parse(random.choice(["\n", "\n", "\n", " ", "\t"]).join(sections), doc.id)


def excerpt(doc: Doc, random: Random) -> Doc:
    """Return one or two sentences alone, as a user types or pastes them."""
    sentences = re.findall(r"(?:⟦[^⟧]*⟧|[^⟦。\n])+[。\n]*", markup.render(doc))
    first = random.randrange(len(sentences))
    text = "".join(sentences[first : first + random.randint(1, 2)]).strip()
    return markup.parse(text.removesuffix(random.choice(["", "。"])), doc.id)
