import json
import os
import signal
import socket
import subprocess
import sys
from dataclasses import replace

import pytest

import agriner
from agriner.annotations import write_annotations
from agriner.doc import Doc
from agriner.errors import InputError, UsageError
from agriner.nn.architectures import ARCHITECTURES, CharWord, GlobalPointer
from agriner.nn.model import TorchModel
from agriner.runtime.folder import ModelFolder
from agriner.training import loop
from agriner.training.checks import prepare
from agriner.training.distil import distil
from agriner.training.examples import cut
from agriner.training.job import Job
from agriner.training.run import train
from agriner.training.start import starting_model
from agriner.training.state import CHECKPOINT
from recipes.corpus.markup import parse

FAST = ARCHITECTURES["fast"]


@pytest.fixture
def job(docs):
    return Job(train=docs, architecture=FAST.with_training(epochs=4), device="cpu")


@pytest.fixture
def corpus(docs, tmp_path):
    write_annotations(docs, tmp_path / "train.jsonl", "native", None)
    return tmp_path / "train.jsonl"


def interrupt_at(start):
    def say(message):
        if message.startswith(start):
            signal.raise_signal(signal.SIGINT)

    return say


def test_a_seed_gives_one_model_whether_or_not_the_run_was_stopped(job, tmp_path):
    whole = train(job, tmp_path / "whole", print)
    with pytest.raises(KeyboardInterrupt):
        train(job, tmp_path / "stopped", interrupt_at("Epoch 2/"))
    with pytest.raises(UsageError, match="unfinished run"):
        train(replace(job, seed=1), tmp_path / "stopped", print)

    said = []
    resumed = train(job, tmp_path / "stopped", said.append)
    assert "Resuming in epoch 3 of 4." in said
    assert resumed.config.checksums == whole.config.checksums
    assert not (resumed.path / CHECKPOINT).exists()
    assert (
        train(replace(job, seed=1), tmp_path / "other", print).config.version
        != whole.config.version
    )


def test_a_crash_in_the_middle_of_an_epoch_loses_nothing(job, tmp_path, monkeypatch):
    whole = train(job, tmp_path / "whole", print)
    save = loop.State.save

    def save_then_crash(state, *arguments):
        save(state, *arguments)
        if (state.position.epoch, state.position.step) == (1, 2):
            raise MemoryError

    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(loop, "CHECKPOINT_SECONDS", 0)
        patch.setattr(loop, "CHECKPOINT_SECONDS_A_WEIGHT", 0)
        patch.setattr(loop.State, "save", save_then_crash)
        train(job, tmp_path / "crashed", print)
    assert train(job, tmp_path / "crashed", print).config.checksums == whole.config.checksums


def test_another_model_is_replaced_only_on_request(job, tmp_path):
    first = train(job, tmp_path, print).config.version
    assert train(job, tmp_path, print).config.version == first
    with pytest.raises(UsageError, match="--overwrite"):
        train(replace(job, seed=1), tmp_path, print)
    assert train(replace(job, seed=1), tmp_path, print, overwrite=True).config.version != first


def test_faults_of_the_corpus_are_reported_before_training(job, docs):
    nested = Doc("nested", "黄瓜霜霉病")
    nested.spans = [nested.span(0, 2, "CROP"), nested.span(0, 5, "OBJE")]
    loose, torn = parse("⟦CROP 水稻 ⟧田", "loose"), Doc("torn", docs[0].text)
    said = []
    dev = [replace(docs[1], id="leak"), parse("⟦FERT 尿素⟧")]
    prepare(replace(job, train=[*docs, nested, loose, torn], dev=dev), said.append)
    report = "\n".join(said)
    for expected in (
        "OBJE 6",
        "first: nested",
        "first: loose",
        "first: torn",
        "first: leak",
        "FERT",
    ):
        assert expected in report


def test_a_dev_set_is_set_aside_from_a_corpus_without_one(job):
    texts = [
        parse(f"{chr(0x4E00 + n) * 9}⟦CROP {chr(0x5E00 + n) * 2}⟧", str(n)) for n in range(100)
    ]
    prepared = prepare(replace(job, train=texts), print)
    assert (len(prepared.train), len(prepared.dev)) == (90, 10)
    assert {doc.id for doc in prepared.train}.isdisjoint(doc.id for doc in prepared.dev)


@pytest.mark.parametrize("content", ["", '{"text": "没有实体", "entities": []}\n', '{"text": 1\n'])
def test_a_useless_corpus_gives_one_message(cli, tmp_path, content):
    (tmp_path / "train.jsonl").write_text(content, "utf-8")
    result = cli("train", tmp_path / "train.jsonl", "-o", tmp_path / "model")
    assert result.returncode == 1
    assert len(result.stderr.splitlines()) == 1
    assert not (tmp_path / "model").exists()


def test_a_long_text_is_cut_between_its_spans(docs):
    long = parse("⟦NAME 甲氨基阿维菌素苯甲酸盐⟧和" * 50)
    pieces = list(cut(long, 100))
    assert "".join(piece.text for piece in pieces) == long.text
    assert max(len(piece.text) for piece in pieces) <= 100
    assert [s.text for piece in pieces for s in piece.spans] == [s.text for s in long.spans]


def test_a_global_pointer_returns_nested_entities(job, tmp_path):
    doc = Doc("", "防治黄瓜霜霉病")
    doc.spans = [doc.span(2, 4, "CROP"), doc.span(2, 7, "OBJE"), doc.span(4, 7, "OBJE")]
    architecture = replace(FAST, head=GlobalPointer(), dropout=0).with_training(epochs=60)
    folder = train(replace(job, train=[doc], architecture=architecture), tmp_path, print)
    assert [s[:4] for s in agriner.load(folder.path)(doc).spans] == [s[:4] for s in doc.spans]


def test_word2vec_vectors_are_where_training_starts(job, tmp_path):
    path = tmp_path / "vectors.txt"
    path.write_text("2 2\n稻 3 -3\n苹果 -3 3\n", "utf-8")

    def start(dim):
        architecture = replace(FAST, embedding=CharWord(dim=dim, vectors=str(path)))
        return starting_model(replace(job, architecture=architecture))

    model = start(4)
    vectors = model.network.embedding(model.inputs(model.featuriser(["稻苹果"]))[1][0])
    assert (vectors[1, :2].tolist(), vectors[2, 2:].tolist()) == ([1, -1], [-1, 1])
    with pytest.raises(InputError, match=r"line 2.*dim to 4"):
        start(300)


def test_two_processes_train_one_model(corpus, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    group = {
        "MASTER_ADDR": "127.0.0.1",
        "MASTER_PORT": port,
        "WORLD_SIZE": "2",
        "OMP_NUM_THREADS": "1",
    }
    command = [
        sys.executable,
        "-m",
        "agriner",
        "train",
        corpus,
        "-o",
        tmp_path / "m",
        "--device=cpu",
    ]
    processes = [
        subprocess.Popen(command, env=os.environ | group | {"RANK": rank, "LOCAL_RANK": rank})
        for rank in "01"
    ]
    assert [process.wait(300) for process in processes] == [0, 0]
    assert ModelFolder(tmp_path / "m").config.training["dev_f1"] > 0.9


def test_a_student_learns_what_only_its_teacher_was_taught(cli, corpus, tmp_path):
    crops, pests = ["小麦", "玉米", "棉花", "番茄"], ["蚜虫", "锈病", "红蜘蛛"]
    lines = [json.dumps({"text": f"{c}{p}可以灌根。"}) for c in crops for p in pests]
    (tmp_path / "more.jsonl").write_text("\n".join(lines))
    arguments = ["--teacher", "pesticide", "--unlabelled", tmp_path / "more.jsonl"]
    result = cli("distill", corpus, "-o", tmp_path / "student", *arguments)
    assert result.returncode == 0, result.stderr
    student = agriner.load(tmp_path / "student")
    assert ("METH", "灌根") in [
        (span.label, span.text) for span in student("水稻蚜虫可以灌根。").spans
    ]
    assert (
        student.domain
        == TorchModel.open(ModelFolder(tmp_path / "student")).config.domain
        == "pesticide"
    )


def test_distilling_with_nothing_to_label_is_refused(job, tmp_path):
    with pytest.raises(UsageError, match="--unlabelled"):
        distil(job, agriner.load("pesticide"), [], tmp_path, print, variants=0)


def test_a_later_epoch_is_kept_unless_the_dev_set_can_tell_it_is_worse():
    assert loop.is_as_good(0.1, [], entities=400)
    assert loop.is_as_good(0.74, [0.757, 0.73], entities=400)
    assert not loop.is_as_good(0.74, [0.757, 0.73], entities=4000)
    assert not loop.is_as_good(0.70, [0.757, 0.70], entities=400)
