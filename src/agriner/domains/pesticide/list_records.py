"""Records from a table with a column of products: a list of registrations, or of remedies."""

import re
from collections.abc import Iterator

from agriner.doc import Doc
from agriner.domains.evidence import Record, Value
from agriner.domains.pesticide.bans import BanList
from agriner.domains.pesticide.context import Subject
from agriner.domains.pesticide.label_uses import finish_record
from agriner.domains.pesticide.registration import (
    FIELDS,
    INGREDIENTS,
    NAME,
    NUMBER,
    name_product,
    part_of,
    set_field,
)
from agriner.domains.pesticide.restrictions import add_restrictions
from agriner.domains.pesticide.rows import Cell, Row, bans_in, uses_in, warnings_in
from agriner.domains.pesticide.shapes import new_record
from agriner.domains.pesticide.tables import Table

_ALTERNATIVE = re.compile(r"(?:[^或(（]|[(（][^()（）]*[)）])+")


def listed_records(doc: Doc, table: Table, subject: Subject, bans: BanList) -> Iterator[Record]:
    """Yield a record for each row, or for the rows that share a product."""
    crop_above, target_above = (next(iter(named), None) for named in subject)
    for rows in _by_product(table.rows):
        cells = rows[0].cells
        start, end = rows[0].line["start"], rows[-1].line["end"]
        record = new_record(doc, start, end, "registration" if NUMBER in cells else "prose")
        for heading, field in FIELDS.items():
            if heading in cells:
                set_field(record, field, cells[heading].value)
        name_product(record, cells[INGREDIENTS].value if INGREDIENTS in cells else None)
        uses = [
            (crop or crop_above, target or target_above, dose, details)
            for row in rows
            for crop, target, dose, details in uses_in(row)
        ]
        for row in rows:
            add_restrictions(record, bans_in(row) or warnings_in(row))
        finish_record(record, uses, [], bans)
        yield record


def _by_product(rows: list[Row]) -> list[list[Row]]:
    groups: list[list[Row]] = []
    for row in rows:
        identity = [row.cells[key].value["text"] for key in (NUMBER, NAME) if key in row.cells]
        above = groups[-1][0].cells.get(NUMBER) if groups else None
        if groups and (not any(identity) or (above and above.value["text"] == identity[0])):
            groups[-1].append(row)
        elif any(identity):
            groups += [[each] for each in _alternatives(row)]
    return groups


def _alternatives(row: Row) -> list[Row]:
    """Part a row of `A或B`, which has one dose for both or one for each."""
    if NAME not in row.cells or "或" not in row.cells[NAME].value["text"]:
        return [row]
    parts = {key: _parted(row.cells[key].value) for key in (NAME, "dose") if key in row.cells}
    parts = {key: values for key, values in parts.items() if len(values) > 1}
    if NAME not in parts or len(set(map(len, parts.values()))) > 1:
        return [row]
    return [
        row._replace(
            cells=row.cells
            | {key: Cell(row.cells[key].heading, values[at]) for key, values in parts.items()}
        )
        for at in range(len(parts[NAME]))
    ]


def _parted(value: Value) -> list[Value]:
    return [part_of(value, *part.span()) for part in _ALTERNATIVE.finditer(value["text"])]
