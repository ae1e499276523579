"""The card of a model folder. It holds counts and scores, and none of the training text."""

from collections import Counter

from agriner.evaluation.scores import Scores
from agriner.runtime.folder import Config
from agriner.training.job import Job, characters


def card(job: Job, config: Config, scores: Scores) -> str:
    counts = Counter(span.label for doc in job.train for span in doc.spans)
    parts = {"Training": job.train, "Labelled by another model": job.silver, "Dev": job.dev}
    origin = f", going on from model {job.parent.config.version}" if job.parent else ""
    lines = [
        f"# A `{job.name}` model for agriner",
        "",
        f"Domain: {config.domain or 'none'}. Seed {job.seed}{origin}. "
        f"The weights are those of epoch {config.training['epoch']} of {job.epochs}.",
        "",
        "| Data | Texts | Characters |",
        "|---|---|---|",
        *(f"| {name} | {len(d):,} | {characters(d):,} |" for name, d in parts.items() if d),
        "",
        "Strict span scores on the dev set, through the int8 runtime. The dev set also chose the",
        "epoch, so expect a little less on new text.",
        "",
        "| Label | Training spans | Dev spans | Precision | Recall | F1 |",
        "|---|---|---|---|---|---|",
    ]
    result = scores.as_json()
    total = result | {"support": sum(row["support"] for row in result["labels"].values())}
    rows = [(label, counts[label], row) for label, row in result["labels"].items()]
    for label, count, row in [*rows, ("All", counts.total(), total)]:
        figures = " | ".join(f"{100 * row[name]:.1f}" for name in ("precision", "recall", "f1"))
        lines.append(f"| {label} | {count:,} | {row['support']:,} | {figures} |")
    return "\n".join(lines) + "\n"
