"""Excel workbooks: each visible sheet, with its cells as Excel shows them."""

import datetime
import io
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

import python_calamine as calamine

from agriner.doc import Doc
from agriner.documents.input_file import ENCRYPTED, InputFile
from agriner.documents.readers.cell_formats import CellFormats, Unit, xls_formats, xlsx_formats
from agriner.documents.readers.sheets import Row, read_sheets

_NO_UNIT = Unit()


def read_workbook(file: InputFile, data: bytes, package: ZipFile | None) -> Iterator[Doc]:
    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
    except calamine.PasswordError:
        raise file.error(ENCRYPTED) from None
    formats = xlsx_formats(package) if package else xls_formats(data)
    names = []
    for sheet in book.sheets_metadata:
        if sheet.visible != calamine.SheetVisibleEnum.Visible:
            file.options.note(f"{file.name}, sheet {sheet.name}: skipped, as it is hidden.")
        elif sheet.typ == calamine.SheetTypeEnum.WorkSheet:
            names.append(sheet.name)
    sheets = (
        (name, _rows(book.get_sheet_by_name(name, load_merged_cells=True), formats))
        for name in names
    )
    yield from read_sheets(file, sheets)


def _rows(sheet: calamine.CalamineSheet, formats: CellFormats) -> Iterator[Row]:
    if sheet.start is None:
        return
    top, left = sheet.start
    units = formats.units.get(sheet.name, {})
    rows = [
        [
            formats.superscripts.get(value, value)
            if isinstance(value, str)
            else _shown(value, units.get((row, column), _NO_UNIT))
            for column, value in enumerate(values, left)
        ]
        for row, values in enumerate(sheet.to_python(), top)
    ]
    for (first, column), (last, _) in sheet.merged_cell_ranges:
        if first >= top and 0 <= column - left < sheet.width:
            merged = rows[first - top : last - top + 1]
            for cells in merged[1:]:
                # Under a cell that is merged for height alone there is no further row.
                if any(cells):
                    cells[column - left] = merged[0][column - left]
    yield from enumerate(rows, top + 1)


def _shown(value: Any, unit: Unit) -> str:
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, int | float):
        # Excel keeps 15 digits; those beyond are the noise of binary fractions.
        return f"{value * unit.scale:.15g}{unit.symbol}"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return str(value)
