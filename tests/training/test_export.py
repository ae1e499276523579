import numpy as np
import pytest
import torch

import agriner
from agriner.nn.architectures import ARCHITECTURES
from agriner.runtime.backends import PackedBackend
from agriner.training.job import Job
from agriner.training.outliers import even_out
from agriner.training.packed_graph import export_packed
from agriner.training.run import train
from agriner.training.start import starting_model


def test_the_int8_path_computes_what_torch_does_on_short_and_long_texts(docs):
    model = starting_model(Job(train=docs, architecture=ARCHITECTURES["fast"], domain="pesticide"))
    model.network.eval()
    model.network.get_parameter("embedding.topic.weight").data *= 5
    texts = [doc.text for doc in docs]
    batch = model.featuriser([*texts, "", "稻", "".join(texts) * 3])
    present = batch.packed.codes > 0

    expected = np.log(model.probabilities(batch))[present]
    found = np.log(PackedBackend(*export_packed(model, batch))(batch))[present]
    assert np.abs(found - expected).max() < 0.15 * expected.std(axis=0).mean()


def test_a_favoured_label_scores_higher_and_the_rest_hardly_change(docs, tmp_path):
    def scores(name, **settings):
        architecture = ARCHITECTURES["fast"].with_training(epochs=4, **settings)
        folder = train(Job(train=docs, architecture=architecture), tmp_path / name, print)
        return {span.label: span.score for span in agriner.load(folder.path)(docs[0]).spans}

    plain, favoured = scores("plain"), scores("favoured", favoured=("NAME",))
    assert favoured["NAME"] > plain["NAME"]
    assert favoured["OBJE"] == pytest.approx(plain["OBJE"], abs=0.05)


def test_evening_out_keeps_the_result_and_removes_an_outlying_channel():
    torch.manual_seed(0)
    block = torch.nn.Sequential(torch.nn.Linear(8, 32), torch.nn.GELU(), torch.nn.Linear(32, 8))
    states = torch.randn(2, 20, 8) * torch.tensor([100, *[1] * 7])
    expected = block(states)
    even_out(block, lambda: block(states))
    torch.testing.assert_close(block(states), expected, rtol=1e-4, atol=1e-4)
    peaks = (states * block[0].shrink).abs().amax(dim=(0, 1))
    assert peaks.max() / peaks.median() < 20
