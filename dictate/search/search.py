"""The native beam search."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from dictate.acoustic.topology import Topology
from dictate.arrays import Floats
from dictate.cancellation import Cancellation
from dictate.language.grammar import SHIPPED_LAYER, Arc, Entry, Grammar, Label, Layer
from dictate.native import check, ffi, fill, lib, pointer, struct_of
from dictate.search.lattice import Lattice
from dictate.search.path import Path, read_path
from dictate.search.settings import SearchSettings
from dictate.transcript import Origin


@dataclass(frozen=True)
class Counters:
    """See dt_counters."""

    frames: int
    active_hmms: int
    word_ends: int
    network_nodes: int


class Search:
    """One phrase at a time, on one thread at a time. Reusing it saves allocating memory."""

    def __init__(self, topology: Topology) -> None:
        """The topology must number its phones as the grammars do."""
        handle = lib.dt_search_new()
        if not handle:
            raise MemoryError
        self._handle = ffi.gc(handle, lib.dt_search_free)
        self.topology = topology
        self._c_topology = struct_of("dt_topology", topology)

    def begin(self, grammar: Grammar, settings: SearchSettings) -> None:
        self._grammar, self._settings = grammar, settings
        self._layers = (_fillers(self.topology, settings), *grammar.layers)
        layers, runs = _structs("dt_layer", self._layers), _structs("dt_states", grammar.runs)
        starts = ffi.new("int32_t[]", grammar.starts)
        language = ffi.new("dt_language *", (layers, runs, len(runs), starts, len(starts)))
        self._borrowed = (language, layers, runs, starts)
        options = struct_of("dt_options", settings)
        check(lib.dt_search_begin(self._handle, self._c_topology, language, options))

    def run(
        self,
        grammar: Grammar,
        settings: SearchSettings,
        scores: Iterable[Floats],
        cancellation: Cancellation | None = None,
    ) -> "Search":
        """A whole phrase, from blocks of scores."""
        for _ in self.beside(grammar, settings, scores):
            if cancellation:
                cancellation.check()
        return self

    def beside(
        self, grammar: Grammar, settings: SearchSettings, scores: Iterable[Floats]
    ) -> Iterator[Floats]:
        """A whole phrase, from blocks of scores that are passed on to another search."""
        self.begin(grammar, settings)
        for block in scores:
            self.advance(block)
            yield block

    def advance(self, scores: Floats) -> None:
        """scores: finite log-likelihoods, [frame][senone]."""
        if scores.shape[1:] != (self._c_topology.n_senones,):
            raise ValueError(f"scores of shape {scores.shape} do not fit the model")
        check(lib.dt_search_advance(self._handle, pointer("float", scores), len(scores)))

    def best_path(self, ended: bool) -> Path:
        """By the bigram. Until the phrase has ended, it stops at the last whole word."""
        path = ffi.new("dt_path *")
        check(lib.dt_search_best(self._handle, ended, path))
        return read_path(path, self._layers)

    def lattice(self, with_trigram: bool = True) -> Lattice:
        """Of the phrase as ended here."""
        ngram, settings = self._grammar.ngram, self._settings
        fields = SimpleNamespace(
            **vars(ngram),
            layer=SHIPPED_LAYER,
            n_words=len(ngram.unigrams),
            end_word=self._grammar.end_word,
        )
        trigram = struct_of("dt_trigram", fields) if with_trigram else ffi.NULL
        made = ffi.new("dt_lattice **")
        beam, scale = settings.lattice_beam_nats, settings.posterior_scale
        check(lib.dt_lattice_new(self._handle, trigram, beam, scale, made))
        return Lattice(made[0], self._layers)

    @property
    def counters(self) -> Counters:
        counted = lib.dt_search_counters(self._handle)
        return Counters(
            counted.frames, counted.active_hmms, counted.word_ends, counted.network_nodes
        )


def _structs(c_type: str, sources: tuple[object, ...]) -> Any:
    structs = ffi.new(f"{c_type}[]", len(sources))
    for struct, source in zip(structs, sources, strict=True):
        fill(struct, source)
    return structs


def _fillers(topology: Topology, settings: SearchSettings) -> Layer:
    phones, silence = topology.fillers, topology.silence
    return Layer.build(
        [Entry(bytes([phone]), word=phone, target=0) for phone in phones],
        [
            Arc(0, entry, settings.silence_weight if phone == silence else settings.noise_weight)
            for entry, phone in enumerate(phones)
        ],
        n_rows=1,
        label=lambda phone: Label("", str(topology.phones[phone]), Origin.LEXICON),
    )
