import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer

from agriner.cli import inputs as shared
from agriner.cli.notes import note
from agriner.cli.outputs import check_output, output_option
from agriner.errors import UsageError

command = typer.Typer(
    help="Build, query and export a knowledge graph.", no_args_is_help=True, rich_markup_mode=None
)

Database = Annotated[Path, typer.Argument(metavar="DB", help="The graph's file.")]


@command.command()
def build(
    graph: Database,
    model: shared.ModelName,
    inputs: shared.Inputs = None,
    text: shared.Text = None,
    reference: shared.Reference = None,
    column: shared.Column = None,
    id_column: shared.IdColumn = None,
    terms: shared.Terms = None,
    min_score: shared.MinScore = 0.0,
    threads: shared.Threads = None,
    device: shared.Device = "cpu",
) -> None:
    """Add texts, files and folders to a graph. A file that is in it already is replaced."""
    from agriner import load
    from agriner.graph.build import add_documents

    with shared.reading(inputs, text, column, id_column) as docs:
        extractor = load(model, threads=threads, terms=terms, min_score=min_score, device=device)
        if extractor.domain is None:
            raise UsageError(
                "A graph needs a model with a domain. Use a bundled one, or train with --domain."
            )
        add_documents(graph, extractor.domain, extractor.pipe(docs), reference, note)
        _report(graph)


@command.command()
def remove(
    graph: Database,
    files: Annotated[
        list[Path], typer.Argument(metavar="INPUT", help="Files or folders, even deleted ones.")
    ],
) -> None:
    """Take what was read from some files out of a graph."""
    from agriner.graph.build import remove_files

    remove_files(graph, files, note)
    _report(graph)


@command.command()
def query(
    graph: Database,
    cypher: Annotated[str, typer.Argument(metavar="CYPHER", help="One statement that reads.")],
    output: Annotated[Path | None, output_option(".jsonl, .csv or .xlsx", "a table")] = None,
    seconds: Annotated[int, typer.Option(min=1, max=86_400, help="The time limit.")] = 60,
) -> None:
    """Run a Cypher query, which can only read."""
    from agriner.documents import write_json_lines, write_table
    from agriner.graph import Graph

    check_output(output, [graph], (".jsonl", ".csv", ".xlsx"))
    with Graph(graph) as reader:
        result = reader.query(cypher, limit=None, seconds=seconds)
    columns, rows = result["columns"], result["rows"]
    if output and output.suffix.lower() != ".jsonl":
        write_table(columns, rows, output)
    elif output or not sys.stdout.isatty():
        write_json_lines((dict(zip(columns, row, strict=True)) for row in rows), output)
    else:
        _show(columns, rows)


@command.command()
def export(
    graph: Database,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help="A .graphml file, or a folder for the CSV files that Neo4j imports.",
        ),
    ],
) -> None:
    """Write the whole graph for Neo4j, or as GraphML."""
    from agriner.graph.export import NEO4J_FILES, export_graphml, export_neo4j

    if output.suffix.lower() == ".graphml":
        check_output(output, [graph])
        export_graphml(graph, output)
    elif output.is_dir() or not (output.suffix or output.exists()):
        for name in NEO4J_FILES:
            check_output(output / name, [graph])
        export_neo4j(graph, output)
    else:
        raise UsageError(f"{output}: give a .graphml file, or a folder for Neo4j's CSV files.")


def _report(graph: Path) -> None:
    from agriner.graph import Graph

    with Graph(graph) as reader:
        counts = reader.counts()["nodes"]
    note(f"{graph} holds " + ", ".join(f"{count:,} {kind}" for kind, count in counts.items()))


def _show(columns: list[str], rows: Iterable[list[Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    from agriner.documents.writers.terminal import printable

    def cells(values: Iterable[Any]) -> Iterator[Text]:
        return (Text(printable("" if value is None else str(value))) for value in values)

    table = Table(*(Column(header, overflow="fold") for header in cells(columns)))
    for row in rows:
        table.add_row(*cells(row))
    Console().print(table)
