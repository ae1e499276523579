"""Models and tagged documents, laid out for the web page, which then needs no offsets."""

from collections.abc import Iterable, Iterator
from typing import Any

from agriner import domains
from agriner.doc import Doc
from agriner.documents.writers.highlights import hue, stretches
from agriner.domains.display import DOCUMENT_NAMES
from agriner.domains.evidence import Record
from agriner.graph import Graph
from agriner.server.models import ServedModel


def model_view(model: ServedModel) -> dict[str, Any]:
    labels = [
        {"label": label, "name": names, "hue": hue(number)}
        for number, (label, names) in enumerate(model.label_names.items())
    ]
    view = {"name": model.name, "title": (model.name, model.name), "labels": labels}
    if model.domain is None:
        return view | {"examples": [], "columns": []}
    page, sheet = domains.part(model.domain, "page"), domains.part(model.domain, "sheet")
    return view | {
        "title": page.TITLE if model.name == model.domain else view["title"],
        "examples": [{"name": name, "text": text} for name, text in page.EXAMPLES.items()],
        "columns": [
            {"name": (column, page.ENGLISH.get(column, column)), "main": column in page.MAIN}
            for column in sheet.COLUMNS
        ],
    }


def graph_view(graph: Graph) -> dict[str, Any]:
    pages = [domains.part(domain, "page") for domain in reversed(graph.counts()["domains"])]
    return {
        "questions": [question for page in pages for question in page.QUESTIONS],
        "starts": [name for page in pages for name in page.NODES],
        "names": [
            *DOCUMENT_NAMES.items(),
            *(each for p in pages for each in p.GRAPH_NAMES.items()),
        ],
        "captions": [key for page in pages for key in page.CAPTIONS],
        "dangers": [value for page in pages for value in page.DANGERS],
    }


def document_views(model: ServedModel, tagged: Iterable[Doc]) -> list[dict[str, Any]]:
    """Each stretch is `[text]`, or `[text, label, score, start]` for an entity."""
    views: list[dict[str, Any]] = []

    def viewed() -> Iterator[Doc]:
        for doc in tagged:
            views.append({"id": doc.id, "stretches": _stretches(doc), "rows": []})
            yield doc

    if model.domain is None:
        list(viewed())
        return views
    # One call for all, as each reads the user's safety list. It links a document at a time.
    for record in model.records(viewed()):
        views[-1]["rows"] += _rows(model.domain, record)
    return views


def _stretches(doc: Doc) -> list[tuple[Any, ...]]:
    return [
        (text, span.label, span.score, span.start) if span else (text,)
        for text, span in stretches(doc)
        if text
    ]


def _rows(domain: str, record: Record) -> Iterator[dict[str, Any]]:
    page, sheet = domains.part(domain, "page"), domains.part(domain, "sheet")
    place = {"start": record["start"], "end": record["end"]}
    for cells, alerts in zip(sheet.rows(record), page.alerts(record), strict=True):
        yield {"cells": cells, "alerts": [alert._asdict() for alert in alerts], **place}
