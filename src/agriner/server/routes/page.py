"""What the web page calls. The page holds the documents, so the server keeps nothing."""

import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Literal

import orjson
from fastapi import APIRouter, File, Response
from pydantic import AfterValidator

from agriner import domains
from agriner.doc import Doc
from agriner.documents import write_entities
from agriner.domains.record_output import write_records
from agriner.graph import Graph
from agriner.server import limits, schemas
from agriner.server.models import Models
from agriner.server.responses import as_json, results
from agriner.server.uploads import Uploads, worth_sending
from agriner.server.views import document_views, graph_view, model_view

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


def _writable(doc: Doc) -> Doc:
    try:
        orjson.dumps(doc, default=list)
    except orjson.JSONEncodeError as error:
        raise ValueError(str(error)) from error
    return doc


class Documents(schemas.Strict):
    model: str
    documents: schemas.Many[Annotated[Doc, AfterValidator(_writable)]]


def router(models: Models, uploads: Uploads, graph: Graph | None) -> APIRouter:
    routes = APIRouter(prefix="/page", include_in_schema=False)

    @routes.get("/settings")
    def settings() -> Response:
        content = {
            "models": [model_view(model) for model in models],
            "uploadBytes": limits.UPLOAD_BYTES,
            "graph": graph and graph_view(graph),
        }
        return as_json(content)

    @routes.post("/choose")
    def choose(paths: schemas.Many[str]) -> list[bool]:
        return worth_sending(paths)

    @routes.post("/read")
    async def read(form: Annotated[schemas.Files, File()]) -> Response:
        docs, messages = await uploads.read(form)
        return results(docs, **messages)

    @routes.post("/tag")
    async def tag(body: Documents) -> Response:
        model = models[body.model]
        docs = limits.within_limits(body.documents)
        return await model.run(docs, lambda tagged: results(document_views(model, tagged)))

    @routes.post("/workbook/{sheet}")
    async def workbook(sheet: Literal["entities", "records"], body: Documents) -> Response:
        """The very file that the command would write."""
        model = models[body.model]

        def write(tagged: Iterable[Doc]) -> Response:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, f"{sheet}.xlsx")
                if sheet == "records":
                    write_records(model.records(tagged), model.record_domain(), path)
                else:
                    write_entities(tagged, path, domains.label_names(model.domain))
                return Response(path.read_bytes(), media_type=_XLSX)

        return await model.run(limits.within_limits(body.documents), write)

    return routes
