import pytest

from agriner.comparison.papers import PAPERS
from agriner.comparison.rows import choose_rows
from agriner.errors import UsageError


def rows(*names, **options):
    return choose_rows(names, text_length=40, **options)


def pairs(chosen):
    return [(row.name, row.encoder) for row in chosen]


def test_the_default_rows_need_no_download():
    assert "fast" in dict(pairs(rows()))
    assert {row.encoder for row in rows()} == {None}


def test_all_less_accurate_is_the_thirteen_of_the_papers_and_fast():
    published = {*PAPERS["pesticide"].entries, *PAPERS["fungus"].entries}
    assert len(published) == 13
    assert {row.name for row in rows("all", without=["accurate"])} == published | {"fast"}


def test_a_family_replaces_only_its_own_default():
    assert pairs(rows("fast", "bert-crf", "xlnet", encoders=["xlnet=small", "roberta=big"])) == [
        ("fast", None),
        ("bert-crf", "google-bert/bert-base-chinese"),
        ("xlnet", "small"),
    ]


def test_plain_encoders_are_crossed_with_the_rows_that_no_family_claims():
    assert pairs(rows("fast", "bert-crf", "xlnet", encoders=["a", "xlnet=c", "b", "a"])) == [
        ("fast", None),
        ("bert-crf", "a"),
        ("bert-crf", "b"),
        ("xlnet", "c"),
    ]


def test_a_folder_with_an_equals_sign_is_a_folder(tmp_path):
    (folder := tmp_path / "rate=3").mkdir()
    assert pairs(rows("bert-crf", encoders=[str(folder)])) == [("bert-crf", str(folder))]


def test_the_pesticide_paper_sets_bio_and_its_rates_and_an_added_row_keeps_its_own():
    chosen = {row.name: row.architecture for row in rows("fast", paper=PAPERS["pesticide"])}
    assert chosen.pop("fast").scheme == "bioes"
    assert [architecture.scheme for architecture in chosen.values()] == ["bio"] * 7
    assert chosen["bert-crf"].training.encoder_learning_rate == 2e-5
    assert chosen["bert-crf"].training.batch_characters == 16 * 40
    assert chosen["bert-bilstm-idcnn-crf"].training.encoder_learning_rate == 1e-5


@pytest.mark.parametrize(("epochs", "expected"), [(None, 50), (3, 3)])
def test_the_fungus_sweep_is_ten_to_sixty_epochs_whatever_the_rows_get(epochs, expected):
    chosen = rows(paper=PAPERS["fungus"], epochs=epochs, encoders=["xlnet=small"])
    assert [row.architecture.training.epochs for row in chosen if not row.in_sweep] == [
        expected
    ] * 8
    assert [row.title for row in chosen if row.in_sweep] == [
        f"xlnet-idcnn-crf on small, {count} epochs" for count in range(10, 61, 10)
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"encoders": ["a"]}, "is for a transformer"),
        ({"encoders": ["xlent=a"]}, "xlnet="),
        ({"encoders": ["xlnet="]}, "give a name or a folder"),
        ({"without": ["slow"]}, "the rows are fast"),
        ({"without": ["fast"]}, "no row"),
        ({"quick": True, "paper": PAPERS["fungus"]}, "one of the two"),
    ],
)
def test_a_wrong_choice_is_named(options, cause):
    with pytest.raises(UsageError, match=cause):
        rows("fast", **options)


def test_a_quick_look_trains_the_same_networks_less():
    for full, quick in zip(rows("all"), rows("all", quick=True), strict=True):
        assert quick.architecture.training.characters < full.architecture.training.characters
        assert quick.architecture.encoders == full.architecture.encoders
        assert quick.encoder == full.encoder
