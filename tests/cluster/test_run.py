"""Planning, reruns and failures, with the workers in this process."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from agriner.api import find_model
from agriner.cluster.folder import PartFolder
from agriner.cluster.job import prepare
from agriner.cluster.plan import Part
from agriner.cluster.run import run
from agriner.cluster.worker import MOST_TRIES, Worker
from agriner.documents import doc_to_json, limits, read_documents
from agriner.errors import UsageError

EXAMPLES = Path(__file__).parents[2] / "examples"


def in_process(job, folder, parts):
    worker = Worker(job, folder)
    for part in reversed(parts):
        yield part.key, worker.make(Part.from_json(part.to_json()))


@pytest.fixture(scope="module")
def job():
    return prepare("extract", "pesticide")


@pytest.fixture
def inputs(tmp_path):
    return shutil.copytree(EXAMPLES / "pesticide", tmp_path / "标签 一")


@pytest.fixture
def out(tmp_path):
    return tmp_path / "结果"


@pytest.fixture
def said():
    return []


@pytest.fixture
def update(job, inputs, out, said):
    """With `part_bytes=1`, each piece is a part."""

    def update(job=job, cluster=in_process, inputs=(inputs,), out=out, part_bytes=1):
        said.clear()
        return run(job, inputs, out, cluster, part_bytes=part_bytes, say=said.append)

    return update


@pytest.fixture
def results(out, joined_parts):
    return lambda: [json.loads(line) for line in joined_parts(out).splitlines()]


@pytest.fixture
def local(pesticide, inputs):
    def local(failures=None):
        docs = read_documents([inputs], on_failure=None if failures is None else failures.append)
        return [doc_to_json(doc) for doc in pesticide.pipe(docs)]

    return local


@pytest.mark.parametrize(
    ("encoding", "end", "damaged", "parts"),
    [
        ("utf-8-sig", "\n", 240, 3),
        ("gbk", "\r\n", 240, 3),
        ("utf-8", "\n\r", 50, 3),
        ("utf-16", "\n", 240, 1),
    ],
)
def test_a_large_file_is_spread_with_the_same_rows_and_failures(
    update, inputs, results, local, said, advice_lines, encoding, end, damaged, parts
):
    lines = list(advice_lines(250, padding=10_000))
    lines[105:105] = ["{", "", "7"]
    lines.insert(damaged, '{"text": "@@"}')
    data = end.join(lines).encode(encoding).replace(b"@@", b"\xff\xff")
    (inputs / "many.jsonl").write_bytes(data)
    tally = update()
    failures = []
    assert results() == local(failures)
    assert tally.made == 3 + parts
    assert tally.failures == len(failures) >= 2
    assert set(map(str, failures)) <= set(said)


def test_a_document_that_is_too_long_fails_as_in_a_local_run(
    update, inputs, local, said, advice_lines, monkeypatch
):
    monkeypatch.setattr(limits, "DOCUMENT_CHARACTERS", 2000)
    lines = [*advice_lines(2, padding=600_000), *advice_lines(1, repeats=100)]
    (inputs / "many.jsonl").write_text("\n".join(lines), "utf-8")
    failures = []
    local(failures)
    assert update().failures == len(failures) == 1
    assert str(failures[0]) in said


def test_large_files_that_cannot_be_cut_are_read_whole(
    update, inputs, results, local, advice_lines
):
    lines = list(advice_lines(120, padding=10_000))
    (inputs / "list.jsonl").write_text("[\n" + ",\n".join(lines) + "\n]", "utf-8")
    (inputs / "packed.jsonl.gz").write_bytes(gzip.compress("\n".join(lines).encode(), 0))
    assert update().made == 5
    assert results() == local()


def test_a_rerun_makes_only_what_is_missing_or_cut_short(update, out, results, local):
    update()
    assert update(cluster=None).kept == 3
    lost, short, _ = sorted(out.glob("*.jsonl"))
    lost.unlink()
    short.write_bytes(short.read_bytes()[:-9])
    tally = update()
    assert (tally.made, tally.kept) == (2, 1)
    assert results() == local()
    assert (out / "_COMPLETE").exists()


def test_an_edit_that_keeps_size_and_date_is_seen(update, inputs, tmp_path, results, local):
    update()
    label = inputs / "吡蚜酮.txt"
    before = shutil.copy2(label, tmp_path / "before")
    label.write_bytes(label.read_bytes().replace(b"20-24", b"10-14"))
    shutil.copystat(before, label)
    assert update().made == 1
    assert results() == local()


def test_a_new_or_a_deleted_file_leaves_most_parts_alone(update, inputs, results, local):
    for number in range(200):
        (inputs / f"{number:03}.txt").write_text(f"稀释{number}倍液", "utf-8")
    assert update(part_bytes=40_000).made > 12
    (inputs / "0.txt").write_text("防治稻飞虱", "utf-8")
    (inputs / "100.txt").unlink()
    assert update(part_bytes=40_000).made <= 4
    assert results() == local()


@pytest.mark.parametrize(
    "change",
    [
        {"command": "records"},
        {"model": "fungus"},
        {"min_score": 0.9},
        {"columns": ["防治方法"]},
        {"id_column": "病虫害"},
    ],
)
def test_another_model_or_option_reuses_nothing(update, out, change):
    update()
    tally = update(prepare(**{"command": "extract", "model": "pesticide"} | change))
    assert (tally.made, tally.kept) == (3, 0)
    assert len(list(out.rglob("*.jsonl"))) == 3


def test_a_model_and_lists_travel_by_content(update, tmp_path, results):
    model = shutil.copytree(find_model("pesticide").path, tmp_path / "model")
    terms, bans = tmp_path / "terms.txt", tmp_path / "bans.csv"
    bundled = (find_model("pesticide").path.parent / "data" / "bans.csv").read_text("utf-8")
    jobs = []
    for term, banned in [("青禾", "毒死蜱"), ("白鹭", "毒死蜱"), ("白鹭", "三环唑")]:
        terms.write_text(f"{term},BRAND", "utf-8")
        bans.write_text(bundled.replace("毒死蜱", banned), "utf-8")
        jobs.append(prepare("records", model, terms=terms, reference=bans))
    shutil.rmtree(model)
    terms.unlink()
    bans.unlink()
    assert [update(job).made for job in jobs] == [3, 3, 3]
    flagged = {record["name"]["text"] for record in results() if record["ban"] != "not listed"}
    assert "三环唑" in flagged
    assert "毒死蜱" not in flagged


def test_unreadable_inputs_are_named_on_every_run(update, inputs, said, results):
    (inputs / "old.doc").write_bytes(b"\xd0\xcf\x11\xe0")
    for _ in range(2):
        assert update(inputs=[inputs, inputs / "gone.txt"]).failures == 2
        assert "old.doc" in "".join(said)
        assert "gone.txt" in "".join(said)
        assert len(results()) == 6


def test_an_interrupted_run_shows_no_stale_part_and_loses_none(update, job, out):
    def interrupted(*arguments):
        yield next(in_process(*arguments))
        raise KeyboardInterrupt

    update()
    with pytest.raises(KeyboardInterrupt):
        update(replace(job, min_score=0.5), interrupted)
    assert len(list(out.glob("*.jsonl"))) == 1
    assert not (out / "_COMPLETE").exists()
    assert update(cluster=None).kept == 3


def test_a_mistyped_input_leaves_the_earlier_result(update, inputs, results, local):
    update()
    assert update(inputs=[inputs / "gone"]).failures == 1
    assert results() == local()


def edited_meanwhile(job, folder, parts):
    for part in parts:
        Path(part.pieces[0].path).write_text("另一段文字", "utf-8")
    return in_process(job, folder, parts)


def without_the_folder(job, folder, parts):
    return in_process(job, PartFolder(folder.path / "elsewhere"), parts)


def of_another_build(job, folder, parts):
    return in_process(replace(job, software="other"), folder, parts)


def dying_again_and_again(job, folder, parts):
    for part in parts * MOST_TRIES:
        folder.count_try(part.key)
    return in_process(job, folder, parts)


@pytest.mark.parametrize(
    ("cluster", "cause"),
    [
        (edited_meanwhile, "changed during the run"),
        (without_the_folder, "by the same paths"),
        (of_another_build, "same build"),
        (dying_again_and_again, "workers died"),
    ],
)
def test_a_part_that_cannot_be_trusted_is_missing_until_the_next_run(
    update, out, said, results, cluster, cause
):
    assert update(cluster=cluster).failures == 3
    assert cause in said[-1]
    assert results() == []
    assert not (out / "_COMPLETE").exists()
    assert update().made == 3


def test_an_output_that_would_mix_with_other_files_is_refused(update, inputs, out, tmp_path):
    for wrong in (inputs / "parts", tmp_path, tmp_path / "all.xlsx", EXAMPLES):
        with pytest.raises(UsageError, match="-o"):
            update(out=wrong)
    with PartFolder(out).held(), pytest.raises(UsageError, match="another run"):
        update()
