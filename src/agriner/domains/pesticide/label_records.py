"""Records from labels and certificates. Headings and tables outrank the model."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

from agriner.doc import Doc
from agriner.domains.evidence import Record, Value, quote
from agriner.domains.pesticide.bans import BanList
from agriner.domains.pesticide.cautions import Caution, caution_at, find_cautions
from agriner.domains.pesticide.cues import ANY_CUE
from agriner.domains.pesticide.headings import Section, section_named, strip
from agriner.domains.pesticide.label_uses import (
    directions,
    finish_record,
    rows_without_table,
    uses_in_words,
)
from agriner.domains.pesticide.passage import Passage, spans_between
from agriner.domains.pesticide.products import find_products
from agriner.domains.pesticide.registration import (
    FIELDS,
    INGREDIENTS,
    LABELS,
    NAME,
    NUMBER,
    STATEMENTS,
    fill_from_mentions,
    judged_by,
    name_product,
    set_field,
    unread,
)
from agriner.domains.pesticide.repair import repair
from agriner.domains.pesticide.restrictions import add_restrictions, restrictions_of
from agriner.domains.pesticide.rows import bans_in, uses_in
from agriner.domains.pesticide.schedule import Fact
from agriner.domains.pesticide.shapes import new_record
from agriner.domains.pesticide.tables import Table

_IDENTITY = {NUMBER, NAME}
_LABEL_ONLY = {
    "使用技术要求",
    "产品性能",
    "注意事项",
    "中毒急救措施",
    "储存和运输方法",
    "质量保证期",
}
_VALUE_END = re.compile(r"[\r\n\t。;|]|[ ,]+[^\s,:]{1,12}:|$")
_OTHER_HEADING = re.compile(r"[^\s:]{1,12}:")


def _columns_of(doc: Doc) -> dict[str, Value]:
    """Return the row's cells that are a label's sections, by standard heading."""
    return {
        name: {"text": cell.strip(), "column": column}
        for column, cell in (doc.fields or {}).items()
        if isinstance(cell, str) and (name := section_named(column)) and cell.strip()
    }


def is_label(doc: Doc, start: int, end: int, sections: list[Section], tables: list[Table]) -> bool:
    """Tell whether a text is about one product at a time. An article may have a `注意事项` too."""
    names = {section.name for section in sections if section.start < section.end}
    if tables or (names and (names & _IDENTITY or doc.text.find("本品", start, end) >= 0)):
        return True
    if names and ({INGREDIENTS, "剂型"} <= names or STATEMENTS.keys() <= names):
        return True
    has_column = doc.fields and _name_a_product(tuple(doc.fields))
    return bool(has_column and _IDENTITY & _columns_of(doc).keys())


@lru_cache(maxsize=64)
def _name_a_product(columns: tuple[str, ...]) -> bool:
    return not _IDENTITY.isdisjoint(map(section_named, columns))


def is_about_one_product(passage: Passage) -> bool:
    """Tell a package's or a shop's text, which has no headings, from advice that cites a number."""
    if len(passage.labelled("NUMB")) != 1:
        return False
    names = passage.labelled("NAME")
    return len({name.text for name in names if passage.within(name.end, name.end + 12, "NOTI")}) < 2


def label_records(
    doc: Doc,
    folded: str,
    start: int,
    end: int,
    sections: list[Section],
    tables: list[Table],
    bans: BanList,
) -> Iterator[Record]:
    """Yield one record for each product between two offsets."""
    openings = sections or [Section("", table.start, table.start, table.end) for table in tables]
    cuts = [start, *_product_starts(doc, openings), end]
    starts = [section.heading_start for section in sections]
    for first, last in pairwise(cuts):
        own = [
            section._replace(end=strip(doc.text, section.start, last)[1])
            if section.end > last
            else section
            for section in sections[bisect_left(starts, first) : bisect_left(starts, last)]
        ]
        own_tables = tables[bisect_left(tables, (first,)) : bisect_left(tables, (last,))]
        record = _label_record(doc, folded, *strip(doc.text, first, last), own, own_tables, bans)
        if (
            record["name"]
            or record["number"]
            or record["uses"]
            or record["sections"].keys() & _LABEL_ONLY
        ):
            yield record


def _product_starts(doc: Doc, sections: list[Section]) -> Iterator[int]:
    """A product begins where a number, a name, or the heading that opened the last, comes again."""
    seen: dict[str, str] = {}
    for before, section in zip([None, *sections], sections, strict=False):
        body = doc.text[section.start : min(section.end, section.start + 30)].partition("\n")[0]
        heading = doc.text[section.heading_start : section.start].strip()
        opener = next(iter(seen), None)
        if before and section.name in seen and section.name in {*_IDENTITY, opener}:
            is_echo = seen[section.name] != heading and (
                section.name != NUMBER or body in seen[section.name]
            )
            if not is_echo:
                yield _title_start(doc, before.start, section.heading_start)
                seen = {}
        seen.setdefault(section.name, heading)


def _title_start(doc: Doc, floor: int, at: int) -> int:
    """Return where a product begins, with the line above its first heading if that names it."""
    end = strip(doc.text, floor, at)[1]
    start = doc.text.rfind("\n", floor, end) + 1
    is_title = start and not re.search("[。：:\t]", doc.text[start:end])
    names = (
        [span for span in spans_between(doc, start, end) if span.label == "NAME"]
        if is_title
        else []
    )
    return start if names else at


def _label_record(
    doc: Doc,
    folded: str,
    start: int,
    end: int,
    sections: list[Section],
    tables: list[Table],
    bans: BanList,
) -> Record:
    record = new_record(doc, start, end, "label")
    bodies: dict[str, Section] = {}
    for section in sections:
        if section.name not in bodies or bodies[section.name].start == bodies[section.name].end:
            bodies[section.name] = section
    record["sections"] = {name: quote(doc, body.start, body.end) for name, body in bodies.items()}
    columns = {name: cell for name, cell in _columns_of(doc).items() if name not in bodies}
    for heading, field in FIELDS.items():
        value = (
            _first_words(doc, folded, bodies[heading], LABELS.get(field))
            if heading in bodies
            else columns.get(heading)
        )
        if (
            value
            and field == "toxicity"
            and "start" in value
            and not re.search("[毒/]", value["text"])
        ):
            record[field] = unread(doc, value["start"])
        elif value:
            set_field(record, field, value)
    name_product(record, record["sections"].get(INGREDIENTS) or columns.get(INGREDIENTS))
    rows = [row for table in tables for row in table.rows]
    record["restrictions"] = [ban for row in rows for ban in bans_in(row)]
    rows = rows or rows_without_table(quote(doc, start, end), folded[start:end])
    uses = [use for row in rows for use in uses_in(row)]
    facts: list[Fact] = []
    is_list_row = bodies.keys() <= FIELDS.keys() and not uses and "。" not in doc.text[start:end]
    if not is_list_row or not record["name"] or ANY_CUE.search(folded, start, end):
        passage = Passage(doc, folded, start, end)
        repair(passage, bans)
        cautions = find_cautions(passage)
        _read_sentences(record, passage, sections, cautions)
        if not any("dose" in row.filled() for row in rows):
            uses = list(uses_in_words(passage, cautions, judged_by(record))) or uses
        facts = directions(passage, sections, uses, [table[:2] for table in tables])
    has_label_parts = bodies.keys() & _LABEL_ONLY or "使用范围" in doc.text[start:end]
    if not has_label_parts and not (len(bodies) > 1 and record["first_aid"]):
        is_registered = NUMBER in bodies or NUMBER in columns
        record["rests_on"] = (
            "registration" if is_registered else "label" if INGREDIENTS in bodies else "prose"
        )
    finish_record(record, uses, facts, bans)
    return record


def _first_words(doc: Doc, folded: str, section: Section, label: str | None) -> Value:
    """Return the short value after a heading, without what else shares its line or its section."""
    start = section.start
    words = folded[start : min(section.end, start + 200)]
    stop = _VALUE_END.search(words)
    end = start if _OTHER_HEADING.match(words) or not stop else start + stop.start()
    first, second, *_ = *spans_between(doc, start, start + len(words)), None, None
    if first and first.label == label and first.start == start < end:
        is_wrapped = first.end > end and "\t" not in first.text
        is_followed = second and second.start < end and second.label != label
        if is_wrapped or (is_followed and doc.text[first.end].isspace()):
            end = first.end
    return quote(doc, *strip(doc.text, start, start + len(doc.text[start:end].rstrip("，, "))))


def _read_sentences(
    record: Record, passage: Passage, sections: list[Section], cautions: list[Caution]
) -> None:
    """Add what the label says in sentences, and what only its title gives."""
    title_end = sections[0].heading_start if sections else record["end"]
    for product in find_products(passage)[:3]:
        name = passage.cite(product.name)
        caution = caution_at(cautions, product.start)
        if name["start"] < title_end and not (
            caution and (caution.is_about_mixing or not sections)
        ):
            set_field(record, "name", name)
        if record["name"] == name:
            for field, mention in (("content", product.content), ("form", product.form)):
                if mention:
                    set_field(record, field, passage.cite(mention))
    fill_from_mentions(record, passage, cautions)
    for section in sections:
        if section.name in STATEMENTS:
            record[STATEMENTS[section.name]] += passage.statements(section.start, section.end)
    apart = sorted(
        (value["start"], value["end"]) for value in record["first_aid"] + record["storage"]
    )
    for caution in cautions:
        at = passage.quote(caution.start, caution.end)["end"]
        index = bisect_left(apart, (at,))
        if caution.forbids and not (index and at <= apart[index - 1][1]):
            add_restrictions(record, restrictions_of(passage, caution))
