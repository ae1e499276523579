from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from agriner.cli import corpora
from agriner.cli import inputs as shared
from agriner.cli.notes import note
from agriner.cli.outputs import check_output
from agriner.doc import Doc
from agriner.errors import UsageError


def command(
    gold: Annotated[
        Path,
        typer.Argument(
            metavar="GOLD",
            help="Annotations in any known format. Alone: columns of gold and predicted tags.",
        ),
    ],
    model: Annotated[
        str | None,
        typer.Option("--model", "-m", metavar="MODEL", help=shared.MODEL_HELP),
    ] = None,
    pred: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Predictions for the gold texts.")
    ] = None,
    train: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The training set, for recall on unseen entities."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    report: Annotated[
        Path | None, typer.Option(metavar="OUT.html", help="Write a page of error analysis.")
    ] = None,
    label_map: corpora.LabelMap = None,
    skip_bad: corpora.SkipBad = False,
    terms: shared.Terms = None,
    min_score: shared.MinScore = 0.0,
    threads: shared.Threads = None,
    device: shared.Device = "cpu",
) -> None:
    """Score a model, or a file of predictions, against annotations."""
    import agriner
    from agriner import domains
    from agriner.annotations import read_annotations
    from agriner.annotations.corpus import Tally
    from agriner.annotations.labels import relabel
    from agriner.documents import write_json_lines
    from agriner.documents.writers.terminal import printable
    from agriner.evaluation.analysis import analyse
    from agriner.evaluation.matching import match, read_scored_columns
    from agriner.evaluation.report import write_report
    from agriner.evaluation.terminal import describe

    if model and pred:
        raise UsageError("Give -m MODEL or --pred FILE, not both.")
    if not model and (terms or min_score):
        raise UsageError("--terms and --min-score change what a model finds. Give -m MODEL.")
    check_output(report, [gold, pred, train, terms], (".html", ".htm"))
    renames = corpora.parse_label_map(label_map)
    domain = accuracy = None
    if model or pred:
        corpus = read_annotations(gold, renames, skip_bad)
        truth, notes = corpus.docs, corpus.notes
    else:
        truth, guesses, accuracy = read_scored_columns(gold)
        truth, notes = relabel(truth, renames, Tally()), []
    if model:
        extractor = agriner.load(
            model, threads=threads, terms=terms, min_score=min_score, device=device
        )
        guesses, domain = list(extractor.pipe(doc.text for doc in truth)), extractor.domain
    elif pred:
        offered = corpora.read(pred, skip_bad=skip_bad, predicted=True)
        guesses = match(truth, offered, str(pred))
        if spare := len(offered) - len(guesses):
            notes.append(f"predictions for texts that the gold lacks left out: {spare:,}")
    guesses = relabel(guesses, _for_predictions(renames), Tally())
    notes += _unshared_labels(truth, guesses)
    note(*notes)

    analysis = analyse(truth, guesses, corpora.read(train, renames, skip_bad) if train else None)
    if accuracy is not None and not renames:
        analysis = replace(analysis, scores=replace(analysis.scores, accuracy=accuracy))
    if report:
        subject = f"{model or pred} against {gold}" if model or pred else str(gold)
        names = domains.label_names(domain)
        write_report(analysis, report, subject=subject, label_names=names, notes=notes)
    if as_json:
        write_json_lines([analysis.as_json()])
    else:
        print(printable(describe(analysis)))


def _for_predictions(renames: Mapping[str, str]) -> dict[str, str]:
    """A label that the map produces is already in the predictions' own terms."""
    return {old: new for old, new in renames.items() if old not in renames.values()}


def _unshared_labels(gold: Sequence[Doc], predicted: Sequence[Doc]) -> list[str]:
    wanted, given = ({s.label for doc in docs for s in doc.spans} for docs in (gold, predicted))
    if not (wanted - given and given - wanted):
        return []
    return [
        f"only the gold has {', '.join(sorted(wanted - given))}, and only the predictions have "
        f"{', '.join(sorted(given - wanted))}; --label-map OLD=NEW renames a gold label"
    ]
