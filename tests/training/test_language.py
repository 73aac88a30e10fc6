# ruff: noqa: RUF001
import shutil
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from dictate.errors import DictateError
from dictate.language.stored import load_language
from dictate.language.text_graph import read_token
from dictate.profile import Profile
from dictate.training.language import Kind, prepare_language
from dictate.training.language_lexicon import read_lexicon
from dictate.vocabulary.entry import Entry
from dictate.vocabulary.live import LiveLanguage
from dictate.vocabulary.store import Vocabulary

SPANISH = ["¿El año pasado?", "La niña está sola.", "Esta casa, la mesa", "el ano", "Pasa la sal"]
WORDS = {"año": "a ɲ o", "ano": "a n o", "niña": "n i ɲ a", "casa": "k a s a", "mesa": "m e s a"}
WORDS |= {"el": "e l", "la": "l a", "pasado": "p a s a d o", "está": "e s t a", "sola": "s o l a"}


def prepared(folder, transcripts, lexicon=None, text=None, kind=Kind.UNSTATED, said=None):
    files = {"words.txt": lexicon, "text.txt": text}
    for name, content in files.items():
        (folder / name).write_text(content or "", "utf-8")
    return prepare_language(
        transcripts,
        lexicon and folder / "words.txt",
        [folder / "text.txt"] * bool(text),
        folder / "model",
        ([] if said is None else said).append,
        kind,
    )


def as_lexicon(words, layout="{} {}"):
    return "".join(layout.format(*entry) + "\n" for entry in words.items())


def spoken(text, language):
    tokens = [read_token(token, language) for token in text.split()]
    words = [word for token in tokens for form in token.forms for word in form]
    return [(word.spelling, " ".join(word.pronunciations[0])) for word in words]


@pytest.fixture(scope="module")
def medical(tmp_path_factory):
    folder, said = tmp_path_factory.mktemp("medical"), []
    transcripts = [f"GIVE THE PATIENT {dose} MILLIGRAMS OF APIXABAN" for dose in ("TWO", "FIVE")]
    text = "".join(f"She takes {dose} mg of Metoprolol daily.\n\n" for dose in range(200))
    jargon = "METOPROLOL  M EH0 T OW1 P R AH0 L AO0 L\nDIPYRIDAMOLE  D AY1 P IH0 R\n"
    return prepared(folder, transcripts, jargon, text, said=said), " ".join(said)


@pytest.fixture(scope="module")
def spanish(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spanish")
    return prepared(folder, SPANISH, as_lexicon(WORDS)), folder / "model" / "language"


def test_english_gains_the_jargon_and_stays_general(medical, language):
    own, report = medical
    assert own.pronunciations("metoprolol") == [
        ("M", "EH", "T", "OW", "P", "R", "AH", "L", "AO", "L")
    ]
    assert own.probability("of", "metoprolol") > 0.05
    assert own.probability("of", "apixaban") > own.probability("of", "dipyridamole") > 0
    for pair in [("computer", "science"), ("of", "course"), ("<s>", "i"), ("the", "zebra")]:
        assert own.probability(*pair) > 0.4 * language.probability(*pair)
    assert "weight of 0.50" in report and "perplexity" in report


def test_the_users_words_follow_a_folders_own_numbering(medical):
    profile = Profile.named()
    Vocabulary(profile).add([Entry("Acme Zoo"), Entry("oral metoprolol")])
    own = LiveLanguage(medical[0], profile)()
    assert [own.lexicon.spelling(word) for word in own.added.histories] == ["zoo", "metoprolol"]


def test_another_language_keeps_its_accents_and_guesses_from_its_lexicon(spanish):
    language, _ = spanish
    assert spoken("¡AÑO, «ano»! — mesa-pasa 12", language) == [
        ("año", "a ɲ o"),
        ("ano", "a n o"),
        ("mesa", "m e s a"),
        ("pasa", "p a s a"),
    ]
    assert spoken("Leña", language) == [("leña", "l e ɲ a")]
    assert not language.pronunciations("the") and not spoken("дом", language)
    assert language.probability("el", "año") > language.probability("la", "año")


def test_suppressing_a_word_spares_the_one_without_its_accent(spanish):
    profile = Profile.named()
    Vocabulary(profile).add([Entry("Año", suppressed=True)])
    assert LiveLanguage(spanish[0], profile)().suppressed == {"año"}


@pytest.mark.parametrize(
    ("transcript", "token", "expected"),
    [
        ("Мой дом. Ёлка!", "МОЙ,", ("мой", "м о й")),
        ("Ο δρόμος;", "ΔΡΌΜΟΣ", ("δρόμος", "δ ρ ό μ ο ς")),
        ("किला है।", "किला।", ("किला", "क ि ल ा")),
        ("İstanbul'da", "İstanbul’da", ("istanbul'da", "i s t a n b u l d a")),
    ],
)
def test_letters_serve_as_phones_in_any_script(tmp_path, transcript, token, expected):
    language = prepared(tmp_path, [transcript], kind=Kind.LETTERS)
    assert spoken(token, language) == [expected] and read_token(token, language).in_lexicon


def test_syllables_are_taken_apart_when_there_are_too_many(tmp_path):
    syllables = " ".join(chr(0xAC00 + 28 * index) for index in range(200))
    assert len(prepared(tmp_path, [syllables], kind=Kind.LETTERS).lexicon.phone_names) == 31


@pytest.mark.parametrize(
    ("transcripts", "lexicon", "kind", "message"),
    [
        (SPANISH, None, Kind.UNSTATED, "--letters"),
        (
            SPANISH,
            "".join(f"w{'a' * n} p{'xy'[n % 2]}{chr(0x250 + n)} a\n" for n in range(70)),
            Kind.UNSTATED,
            "71 phones",
        ),
        (["the end"], "a AH\nkit K IH T\nkat K AX T\ndog D AO G\n", Kind.UNSTATED, "line 3: 'AX'"),
        (["мой дом"], as_lexicon(WORDS), Kind.UNSTATED, "UTF-8"),
        (SPANISH, "año\ncasa\nmesa\n", Kind.UNSTATED, "not a lexicon"),
        (["".join(map(chr, range(0x4E00, 0x4F00)))], None, Kind.LETTERS, "256 letters"),
        (["...", "?"], None, Kind.ENGLISH, "no words"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_what_cannot_work_is_refused(tmp_path, transcripts, lexicon, kind, message):
    with pytest.raises(DictateError, match=message):
        prepared(tmp_path, transcripts, lexicon, kind=kind)
    assert not (tmp_path / "model" / "language").exists()


def test_it_is_made_again_only_if_an_input_changed(tmp_path):
    for text, is_reused in (("la sala", False), ("la sala", True), ("la pala", False)):
        said = []
        language = prepared(tmp_path, SPANISH, as_lexicon(WORDS), text, said=said)
        assert ("already" in said[0]) == is_reused
    assert language.pronunciations("pala") and not language.pronunciations("sala")


@pytest.mark.parametrize(
    ("head", "layout", "encoding"),
    [
        (";;; A comment\n", "{}(2)  {} # note", "utf-8-sig"),
        ("!SIL SIL\n<UNK> SPN\n[noise] nsn\n", "{} 1.0 {}", "utf-8"),
        ("", "{}\t0.99\t0.1\t1.02\t1\t{}", "utf-16"),
        ("My own lexicon\n\n", "{} {}\r", "utf-8"),
        ("Lexicon;;\nIPA;Word;Note\n;;\n", "{1};{0};x", "utf-8"),
        ("word,pronunciation\n", '"{}","/{}/"', "utf-8"),
    ],
)
def test_a_lexicon_reads_the_same_in_any_layout(tmp_path, head, layout, encoding):
    (file := tmp_path / "words").write_bytes((head + as_lexicon(WORDS, layout)).encode(encoding))
    assert {row.word: " ".join(row.phones) for row in read_lexicon(file, print)} == WORDS


def test_ipa_without_spaces_is_divided(tmp_path):
    (file := tmp_path / "words").write_text("chata\t/ˈt͡ʃaː.ta/, /ʃatʰã/\n", "utf-8")
    sounds = [row.phones for row in read_lexicon(file, print)]
    assert sounds == [("t͡ʃ", "aː", "t", "a"), ("ʃ", "a", "tʰ", "ã")]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(' \t\n",;/[]#(2)_.1aɲˈSIL<>word', max_size=60))
def test_any_lexicon_gives_words_or_a_message(tmp_path, text):
    (file := tmp_path / "words").write_text(text, "utf-8")
    with suppress(DictateError):
        assert all(row.word and row.phones for row in read_lexicon(file, lambda _: None))


def test_every_stored_array_is_checked(spanish, tmp_path):
    folder = shutil.copytree(spanish[1], tmp_path / "language")
    for file in folder.glob("*/*.npy"):
        whole, array = file.read_bytes(), np.load(file)
        faults = [array[:-1], array[None], array.astype(object), np.zeros(len(array))]
        if array.dtype.kind in "iuf" and "costs" not in file.name:
            extreme = {"i": 2**30, "u": 255, "f": np.nan}[array.dtype.kind]
            faults.append(np.append(array[:-1], np.array([extreme], array.dtype)))
        if file.stem in ("spellings", "phones", "arc_entries", "words", "letters"):
            faults.append(array[::-1])
        for fault in [*faults, whole[:-1], whole[:20], b""]:
            file.write_bytes(fault) if isinstance(fault, bytes) else np.save(file, fault)
            with pytest.raises(DictateError, match="damaged"):
                load_language(folder)
        file.unlink()
        with pytest.raises(DictateError):
            load_language(folder)
        file.write_bytes(whole)
    assert load_language(folder).pronunciations("año")


def test_a_stored_word_cannot_press_enter(spanish, tmp_path):
    folder = shutil.copytree(spanish[1], tmp_path / "language")
    spellings = np.load(file := folder / "lexicon" / "spellings.npy")
    spellings[-1] = b"z\nls"
    np.save(file, spellings)
    with pytest.raises(DictateError, match="spellings"):
        load_language(folder)
