"""Converts CMU's en-us acoustic model, dictionary and trigram into resources/en-us."""

import shutil
import sys
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import sphinx_formats

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from dictate.acoustic.mixtures import Mixtures
from dictate.acoustic.topology import SILENCE, Position, Topology
from dictate.arrays import save_arrays, starts_from_counts
from dictate.language.lexicon import Lexicon
from dictate.language.ngram_compiler import Order, compile_ngram
from dictate.paths import EN_US

VARIANCE_FLOOR = 1e-4


def tie_every_triphone(definition):
    """Senones [position][phone][left][right][state], backing off where the model lists none."""
    n_phones, silence = len(definition.phones), definition.phones.index(SILENCE)
    listed = np.full((len(Position), n_phones, n_phones, n_phones, 3), -1, np.int32)
    listed[tuple(definition.triphones.T)] = definition.triphone_senones

    def first_listed(*tables):
        tied = tables[0]
        for table in tables[1:]:
            tied = np.where(tied < 0, table, tied)
        return tied

    tied = []
    for position in Position:
        in_any_position = first_listed(listed[position], *listed)
        beside_silence = in_any_position
        if position in (Position.FIRST, Position.ALONE):
            beside_silence = beside_silence[:, [silence]]
        if position in (Position.LAST, Position.ALONE):
            beside_silence = beside_silence[:, :, [silence]]
        base = definition.base_senones[:, None, None]
        tied.append(first_listed(in_any_position, beside_silence, base))
    return np.stack(tied)


def convert_acoustic_model(source: Path) -> tuple[Topology, Mixtures]:
    definition = sphinx_formats.read_model_definition(source / "mdef")
    means = sphinx_formats.read_floats(source / "means", 6)
    variances = sphinx_formats.read_floats(source / "variances", 6)
    weights = sphinx_formats.read_mixture_weights(source / "sendump", n_streams=means.shape[1])
    counts = sphinx_formats.read_floats(source / "transition_matrices", 3)[definition.matrices]

    # Renumber the senones so that those of one phone, which share a codebook, are consecutive.
    n_phones = len(definition.phones)
    codebooks = np.zeros(weights.shape[-1], int)
    codebooks[definition.triphone_senones] = definition.triphones[:, [1]]
    codebooks[definition.base_senones] = np.arange(n_phones)[:, None]
    order = np.argsort(codebooks, kind="stable")

    states = np.arange(3)
    stay_or_leave = np.stack((counts[:, states, states], counts[:, states, states + 1]), axis=-1)
    silence = definition.phones.index(SILENCE)
    topology = Topology(
        phones=np.array(definition.phones),
        contexts=np.where(definition.is_filler, silence, np.arange(n_phones)).astype(np.uint8),
        senones=np.argsort(order)[tie_every_triphone(definition)].astype(np.uint16),
        transitions=np.log(stay_or_leave / stay_or_leave.sum(-1, keepdims=True)).astype(np.float32),
    )
    mixtures = Mixtures.from_gaussians(
        means,
        np.maximum(variances, VARIANCE_FLOOR),
        (weights / weights.sum(axis=1, keepdims=True))[..., order],
        starts_from_counts(np.bincount(codebooks)),
    )
    return topology, mixtures


def main() -> None:
    wheel = distribution("pocketsphinx")
    source = Path(wheel.locate_file("pocketsphinx/model/en-us"))
    lexicon = Lexicon.from_words(sphinx_formats.read_dictionary(source / "cmudict-en-us.dict"))
    words, orders = sphinx_formats.read_trigram(source / "en-us.lm.bin")
    ngram = compile_ngram(lexicon, words, [Order(*order) for order in orders])
    topology, mixtures = convert_acoustic_model(source / "en-us")

    shutil.rmtree(EN_US, ignore_errors=True)  # Not overwritten: a running program maps the files.
    save_arrays(EN_US / "lexicon", vars(lexicon))
    save_arrays(EN_US / "ngram", vars(ngram))
    save_arrays(EN_US / "topology", topology.with_phones_first(lexicon.phone_names).arrays)
    save_arrays(EN_US / "mixtures", vars(mixtures))
    shutil.copy(source / "en-us" / "README", EN_US / "LICENSE-acoustic-model")
    (EN_US / "LICENSE").write_text(wheel.read_text("licenses/LICENSE"))


if __name__ == "__main__":
    main()
