"""Records of any domain to a file, a pipe or a terminal."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from agriner import domains
from agriner.documents import write_json_lines, write_table
from agriner.documents.writers.earlier import first_object, header
from agriner.domains.evidence import Record

SUFFIXES = (".jsonl", ".csv", ".xlsx")


def write_records(records: Iterable[Record], domain: str, path: Path | None = None) -> None:
    """Without a path, a terminal gets the sheet's rows to read, and a pipe gets JSON Lines."""
    is_json = path.suffix.lower() == ".jsonl" if path else not sys.stdout.isatty()
    if is_json:
        write_json_lines(records, path)
        return
    sheet = domains.part(domain, "sheet")
    rows = (row for record in records for row in sheet.rows(record))
    if path:
        write_table(sheet.COLUMNS, rows, path)
    else:
        _show(sheet.COLUMNS, rows)


def holds_records(path: Path) -> bool:
    """Tell whether `write_records` wrote this file."""
    if path.suffix.lower() == ".jsonl":
        return list(first_object(path))[:4] == ["id", "source", "start", "end"]
    columns = tuple(header(path))
    return any(columns == domains.part(name, "sheet").COLUMNS for name in domains.names())


def _show(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    from agriner.documents.writers.terminal import printable

    console = Console(highlight=False)
    is_empty = True
    for row in rows:
        is_empty = False
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True, style="cyan")
        table.add_column(overflow="fold")
        for column, cell in zip(columns, row, strict=True):
            if cell not in (None, ""):
                table.add_row(column, Text(printable(str(cell))))
        console.print(table, "")
    if is_empty:
        console.print("No records.", style="dim")
