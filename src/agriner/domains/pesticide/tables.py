"""Tables in a text, whose columns say what each cell is: a label's uses, or a list of products."""

import re
from functools import lru_cache
from typing import NamedTuple

from agriner.doc import Doc
from agriner.domains.evidence import Value, quote
from agriner.domains.pesticide.headings import section_named, strip, use_field_named
from agriner.domains.pesticide.names import resolve
from agriner.domains.pesticide.registration import INGREDIENTS, NAME, NUMBER, fold_cell
from agriner.domains.pesticide.rows import Cell, Row
from agriner.text.fold import fold

_LINE = re.compile(r"[^\r\n]+")
_WORD = re.compile(r"(?<![^\s:：])[^\s:：]{2,30}(?![^\s:：])")
_CELLS = {
    "\t": re.compile(r"(?:^|(?<=\t))[^\t]*"),
    "|": re.compile(r"(?:^|(?<=[|｜]))[^|｜]*"),
    ",": re.compile(r"(?:^|(?<=[,，]))(?:[^,，]|(?<=\d),(?=\d{3}[倍\-~～]))*"),
    " ": re.compile(r"(?:\S|(?<=\d) (?=\d{3}\D|[克毫倍千公])|(?<=[-~～—/]) | (?=[-~～—/]))+"),
}
_HEADER_WORD = re.compile(
    "防治[对對]象|用[药藥]?量|剂量|劑量|倍[数數]|登[记記][證证]|名[称稱]|药剂|藥劑|[禁限]用(?:作物|范围)"
)
_PRODUCT_COLUMN = re.compile(
    "(?:推荐|替代|防治|常用|可选|选用|适用|使用|[禁限]{1,2}用)?(?:药剂|农药|药品|用药(?=品))(?:名称?|品种|种类)?"
    "|(?:药剂|农药)(?:名称)?[及与和](?:剂型|含量)+"
)
_SUBHEADING = re.compile(r"(?:有效成[分份]|制剂|商品|稀释)[^\d(]{0,4}(?:\(.*\))?")
_AMOUNT = re.compile(r"\d ?(?:[克倍gl升]|毫[升克]|[km][gl]|千克|公斤)")
_DITTO = {"同上", "同前", "〃", '"', "”"}


class Table(NamedTuple):
    start: int
    end: int
    rows: list[Row]
    lists_products: bool


def find_tables(doc: Doc) -> list[Table]:
    """Return the tables with known columns. Cells are parted by tabs, bars, commas or blanks."""
    text = doc.text
    tables: list[Table] = []
    seen = 0
    for word in _HEADER_WORD.finditer(text):
        if word.start() < seen:
            continue
        floor = max(0, word.start() - 300)
        start = max(text.rfind("\n", floor, word.start()) + 1, floor)
        line = _LINE.match(text, start, start + 600)
        if line is None or line.end() == len(text):
            continue
        seen = line.end()
        if table := _upright(doc, line) or _on_its_side(doc, line) or _cell_a_line(doc, line):
            tables.append(table)
            seen = table.end
    return tables


def _mark_of(line: str) -> str:
    if "\t" in line:
        return "\t"
    if re.search("[|｜]", line):
        return "|"
    return "," if re.fullmatch("(?:[^,，。]{1,16}[,，]){2,}[^,，。]{1,16}", line) else " "


def _cells(doc: Doc, line: re.Match[str], mark: str, start: int = 0) -> list[Value]:
    at = line.start()
    return [
        quote(doc, *strip(doc.text, at + max(start, cell.start()), at + cell.end()))
        for cell in _CELLS[mark].finditer(line[0])
        if cell.end() >= start + bool(start)
    ]


@lru_cache(maxsize=1024)
def _key_of(heading: str) -> str | None:
    known = use_field_named(heading) or section_named(heading)
    return known or (NAME if _PRODUCT_COLUMN.fullmatch(fold_cell(heading)) else None)


def _columns(headings: list[str]) -> dict[str, int]:
    """Of two columns for one thing, take the product's dose, and the product that is advised."""
    ranked = sorted(
        enumerate(headings), key=lambda each: bool(re.search("有效成[分份].*量|[禁限]用", each[1]))
    )
    return {key: at for at, heading in reversed(ranked) if (key := _key_of(heading))}


def _upright(doc: Doc, header: re.Match[str]) -> Table | None:
    mark = _mark_of(header[0])
    if mark == " " and sum(bool(_key_of(word)) for word in _WORD.findall(header[0])) < 2:
        return None
    # A section's heading may share the line: `使用范围和使用方法：作物 防治对象 用药量`.
    top = _cells(doc, header, mark, max(header[0].rfind("："), header[0].rfind(":")) + 1)
    headings = [cell["text"] for cell in top]
    columns = _columns(headings)
    lists_products = NAME in columns or NUMBER in columns
    # In `农药名称 吡虫啉 剂型 乳油`, every second cell is a value.
    has_headings = len(columns) > 1 and any(map(_key_of, headings[1::2]))
    if not has_headings or not (lists_products or "dose" in columns or "target" in columns):
        return None
    title = _title(doc, header.start()) + fold(headings[columns[NAME]] if NAME in columns else "")
    rows: list[Row] = []
    end = header.end()
    for line in _LINE.finditer(doc.text, end):
        if not line[0].strip(" \t|｜:-"):
            continue
        values = _cells(doc, line, mark)
        if end == header.end() and (split := _subheadings(headings, columns, values)):
            headings, columns, end = split, _columns(split), line.end()
            continue
        aligned = _aligned(values, len(headings), columns.get("dose"), mark)
        if aligned is None or re.match(r"[^\t| ]{2,14}[:：]", line[0]):
            break
        cells = {key: Cell(headings[at], aligned[at]) for key, at in columns.items()}
        if all(cell.heading == cell.value["text"] for cell in cells.values()):
            if not rows:
                return None  # The table begins at the last of its repeated headers.
            continue
        if not lists_products and any(map(_opens_another_table, cells.values())):
            break
        whole = quote(doc, *strip(doc.text, *line.span()))
        rows.append(Row(_with_merged_cells(cells, rows), whole, title))
        end = line.end()
    if not lists_products and any(map(_names_an_ingredient, rows)):
        lists_products = True
        for row in rows:
            row.cells[NAME] = row.cells.pop(INGREDIENTS)
    return Table(top[0]["start"], end, rows, lists_products) if rows or mark in "\t|" else None


def _title(doc: Doc, start: int) -> str:
    """Return the line above a table. A finished sentence is a title only if it points down."""
    above = fold(doc.text[max(0, start - 60) : start].rstrip().rpartition("\n")[2])
    is_title = re.search("以下|下[列表]|如下", above) or not re.search("[。\t]|:.", above)
    return above.rstrip("。").rpartition("。")[2] if is_title else ""


def _subheadings(headings: list[str], columns: dict[str, int], below: list[Value]) -> list[str]:
    """Return the headings anew if a second row parts `用药量` into `有效成分` and `制剂`."""
    parts = [words for cell in below if _SUBHEADING.fullmatch(words := fold_cell(cell["text"]))]
    if not parts or "dose" not in columns:
        return []
    first = headings.index(headings[columns["dose"]])
    rest = [heading for heading in headings[first + 1 :] if heading not in {"", headings[first]}]
    return headings[:first] + [f"{part}用量" for part in parts] + rest


def _aligned(values: list[Value], width: int, dose: int | None, mark: str) -> list[Value] | None:
    """Fill a short row. Merged cells are lost at its start, and the dose's place shows that."""
    missing = width - len(values)
    if len(values) < 2 or (missing < 0 and mark in ", "):
        return None
    if missing <= 0:
        return values
    amounts = [at for at, value in enumerate(values) if _AMOUNT.search(fold(value["text"]))]
    lost = dose - amounts[-1] if dose is not None and amounts else 0
    if mark in ", " and not (len(amounts) == 1 and dose is not None and 0 <= lost <= missing):
        return None
    lost = lost if 0 <= lost <= missing else 0
    first, last = values[0]["start"], values[-1]["end"]
    before, after = ({"text": "", "start": at, "end": at} for at in (first, last))
    return [before] * lost + values + [after] * (missing - lost)


def _opens_another_table(cell: Cell) -> bool:
    return bool(use_field_named(cell.value["text"])) or cell.value["text"] == "有效成分"


def _names_an_ingredient(row: Row) -> bool:
    return INGREDIENTS in row.cells and bool(resolve(row.cells[INGREDIENTS].value["text"]).actives)


def _with_merged_cells(cells: dict[str, Cell], above: list[Row]) -> dict[str, Cell]:
    """A cell that spans rows is written once, so an empty crop is that of the row above."""
    for key, (_, value) in cells.items() if above else ():
        if value["text"] in _DITTO or (not value["text"] and key in {"crop", "target"}):
            cells[key] = above[-1].cells[key]
    return cells


def _from_crops(doc: Doc, line: re.Match[str], heading: str) -> int:
    """Return where a run of headings begins, given that of the targets: the crops may be above."""
    above = doc.text.rfind("\n", max(0, line.start() - 300), max(0, line.start() - 1)) + 1
    first = re.match(heading, doc.text[above : min(line.start(), above + 300)])
    return above if first and use_field_named(first[0]) == "crop" else line.start()


def _on_its_side(doc: Doc, targets: re.Match[str]) -> Table | None:
    """Read a use table that has its headings in the first column, and a column for each use."""
    if "\t" not in targets[0] or use_field_named(targets[0].partition("\t")[0]) != "target":
        return None
    start = _from_crops(doc, targets, "[^\t]*")
    lines: dict[str, list[Value]] = {}
    for line in _LINE.finditer(doc.text, start):
        cells = _cells(doc, line, "\t")
        key = use_field_named(cells[0]["text"])
        if key is None or key in lines or len(cells) != targets[0].count("\t") + 1:
            break
        lines[key] = cells
    if "dose" not in lines:
        return None
    headings, *uses = zip(*lines.values(), strict=True)
    return _table_of(doc, start, dict(zip(lines, (h["text"] for h in headings), strict=True)), uses)


def _cell_a_line(doc: Doc, targets: re.Match[str]) -> Table | None:
    """Read a use table that was copied out with each cell on a line of its own."""
    if use_field_named(targets[0]) != "target":
        return None
    start = _from_crops(doc, targets, ".*")
    headings: dict[str, str] = {}
    cells: list[Value] = []
    for line in _LINE.finditer(doc.text, start):
        key = use_field_named(line[0])
        if key in headings and not cells:
            return None
        if key and not cells and not line[0].rstrip().endswith((":", "：")):
            headings[key] = line[0].strip()
        elif re.search("[。：]|:\\s*$", line[0]) or section_named(line[0]):
            break
        else:
            cells.append(quote(doc, *strip(doc.text, *line.span())))
    if "dose" not in headings:
        return None
    return _table_of(doc, start, headings, list(zip(*[iter(cells)] * len(headings), strict=False)))


def _table_of(
    doc: Doc, start: int, headings: dict[str, str], uses: list[tuple[Value, ...]]
) -> Table | None:
    rows, title = [], _title(doc, start)
    for use in uses:
        cells = dict(zip(headings, map(Cell, headings.values(), use), strict=True))
        # One missing cell would shift all later ones, so the doses must stand where they belong.
        if not re.search(r"\d|/", cells["dose"].value["text"]):
            return None
        rows.append(Row(cells, use[0], title))
    return Table(start, uses[-1][-1]["end"], rows, False) if rows else None
