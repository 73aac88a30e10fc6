"""Make a model's lexicon and n-gram from its transcripts and from the user's lexicon and text."""

import shutil
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from pathlib import Path

import numpy as np

from dictate.arrays import Array
from dictate.errors import DictateError
from dictate.language.foreign import lower_case
from dictate.language.lexicon import PHRASE_START, Lexicon
from dictate.language.model import LanguageModel
from dictate.language.ngram_compiler import Order, compile_ngram, decompile_ngram
from dictate.language.spoken_forms import split_marks
from dictate.language.stored import MOST_WORDS, load_language, save_language
from dictate.paths import EN_US
from dictate.training import language_phones as phones
from dictate.training.kneser_ney import estimate_trigram
from dictate.training.language_lexicon import read_lexicon, within_phone_limit
from dictate.training.language_mixing import Trigram, interpolate
from dictate.training.language_stamps import digest_of
from dictate.training.language_text import (
    MOST_NEW_WORDS,
    Text,
    documents_in,
    read_sentences,
    spell_out,
)

Report = Callable[[str], None]

_LAYOUT = "1"  # Raise it when the same inputs should give another language.
# At a half, no word is less than about half as likely as in general English.
_LEAST_SHARE, _MOST_SHARE = 0.05, 0.5
_PRIOR_SHARE, _PRIOR_WORDS = 0.2, 20  # These decide where next to nothing is held out.
_SAMPLE = 300  # Transcripts.
_COMMON_NATS = -9.2  # About a thousand English words are as common.
_MOST_UNSAYABLE = 1 / 3


class Kind(Enum):
    """What the user says of the language."""

    UNSTATED = "unstated"
    ENGLISH = "english"
    LETTERS = "letters"  # Another, with its letters for phones.


def prepare_language(
    transcripts: Iterable[str],
    lexicon_file: Path | None,
    text_files: Sequence[Path],
    out: Path,
    report: Report,
    kind: Kind = Kind.UNSTATED,
) -> LanguageModel:
    """Writes out/language, unless that was made from the same inputs."""
    transcripts, documents = list(transcripts), documents_in(text_files)
    texts = [_LAYOUT, kind.value, str(len(documents)), *transcripts]
    digest = digest_of(texts, [*documents, *filter(None, [lexicon_file])])
    folder, new = out / "language", out / "work" / "language"
    try:
        if (folder / "inputs.txt").read_bytes() == digest.encode():
            language = load_language(folder)
            report("Language: already made from these inputs.")
            return language
    except (OSError, DictateError):
        pass  # It is missing or damaged.

    lexicon, orders = _made(transcripts, lexicon_file, documents, kind, report)
    ngram = compile_ngram(lexicon, [word.decode() for word in lexicon.spellings.tolist()], orders)
    shutil.rmtree(new, ignore_errors=True)
    save_language(lexicon, ngram, new)
    if lexicon.is_english:
        shutil.copyfile(EN_US / "LICENSE", new / "LICENSE")
    (new / "inputs.txt").write_bytes(digest.encode())
    shutil.rmtree(folder, ignore_errors=True)  # Not overwritten: a running program maps the files.
    new.rename(folder)
    return load_language(folder)


def _made(
    transcripts: list[str], file: Path | None, documents: list[Path], kind: Kind, report: Report
) -> tuple[Lexicon, list[Order]]:
    lexicon, given = _first_lexicon(transcripts, file, kind, report)
    _check_sayable(spell_out(read_sentences(_sample(transcripts), []), lexicon), "transcripts")
    text = spell_out(read_sentences(transcripts, documents), lexicon)
    _check_sayable(text, "text")
    lexicon = phones.with_words(lexicon, text.new_words)
    words, start = text.numbered_by(lexicon), lexicon[PHRASE_START]
    report(
        f"Language: {len(words) - 2 * (words == start).sum():,} words of text; a lexicon of "
        f"{len(lexicon) - 2:,} words in {len(lexicon.phone_names)} phones, "
        f"{len(text.new_words):,} of them by letter-to-sound."
    )
    if text.unsayable:
        report(f"Cannot tell how {len(text.unsayable):,} words are said, such as {_some(text)}.")

    unseen = np.array([lexicon[word] for word in given], int)
    own = estimate_trigram(words, start, unseen)
    known, held_out = words[~text.is_held_out], words[text.is_held_out]
    tested = np.zeros(0)
    if len(known) and len(held_out):
        tested = Trigram(estimate_trigram(known, start, unseen)).probabilities(held_out, start)
    if not lexicon.is_english:
        if tested.any():
            report(
                f"Perplexity of held-out text: {_perplexity(tested[tested > 0]):.0f}, "
                f"and {(tested == 0).mean():.1%} of its words are new."
            )
        return lexicon, own
    general = _general_english(lexicon)
    share = _best_share(general.probabilities(held_out, start)[: len(tested)], tested, report)
    return lexicon, interpolate(general, Trigram(own), share)


def _first_lexicon(
    transcripts: list[str], file: Path | None, kind: Kind, report: Report
) -> tuple[Lexicon, list[str]]:
    """With the words that the user gave."""
    if kind is Kind.LETTERS:
        report("Language: its letters serve as phones.")
        return phones.letter_lexicon(transcripts), []
    rows = read_lexicon(file, report) if file else []
    if len({row.word for row in rows}) > (most := MOST_WORDS - 2 * MOST_NEW_WORDS):
        raise DictateError(f"{file}: more than {most:,} words; leave out the rarest")
    in_english = is_english(transcripts, kind)
    if in_english and (not file or phones.is_in_cmu_phones(file, rows)):
        report("Language: English, from CMUdict and the built-in n-gram with your words and text.")
        jargon = phones.cmu_words(rows)
        return phones.english_lexicon(jargon), list(jargon)
    if not file:
        raise DictateError(
            "The transcripts do not look like English; give --lexicon FILE, or --letters to use "
            "letters as phones. If they are English, give --english."
        )
    if kind is Kind.ENGLISH:
        raise DictateError(f"{file}: not in CMUdict's phones, as --english needs; leave that out")
    reason = "its phones are not CMUdict's" if in_english else "the transcripts are not English"
    report(f"Language: only the words of {file} and of your text, since {reason}.")
    lexicon = phones.foreign_lexicon(within_phone_limit(file, rows, report))
    return lexicon, list(lexicon.words())


def _sample(transcripts: Sequence[str]) -> Sequence[str]:
    return transcripts[:: len(transcripts) // _SAMPLE + 1]


def is_english(transcripts: Sequence[str], kind: Kind) -> bool:
    """CMUdict knows half the words of a Spanish text, but as rare ones."""
    if kind is not Kind.UNSTATED:
        return kind is Kind.ENGLISH
    english = LanguageModel.load(EN_US)
    tokens = lower_case(" ".join(_sample(transcripts))).split()
    words = [split_marks(token)[1] for token in tokens if any(map(str.isalpha, token))]
    n_known = sum(english.lexicon.find(word) is not None for word in words)
    n_common = sum(english.unigram_nats(word) > _COMMON_NATS for word in words)
    return n_known >= 0.85 * len(words) or n_common >= 0.35 * len(words)


def _check_sayable(text: Text, source: str) -> None:
    if not len(text.words) and not text.unsayable:
        raise DictateError(f"There are no words in the {source}.")
    if text.n_unsayable > _MOST_UNSAYABLE * (text.n_unsayable + (text.words > 1).sum()):
        raise DictateError(
            f"Cannot tell how much of the {source} is said, such as {_some(text)}; write numbers "
            "as words, and save the manifest, lexicon and text as UTF-8."
        )


def _some(text: Text) -> str:
    return ", ".join(repr(word[:30]) for word in text.unsayable[:5])


def _general_english(lexicon: Lexicon) -> Trigram:
    shipped = LanguageModel.load(EN_US)
    numbers = lexicon.find_all(shipped.lexicon.spellings)
    orders = decompile_ngram(shipped.lexicon, shipped.ngram)
    return Trigram([order._replace(words=numbers[order.words]) for order in orders])


def _best_share(general: Array, own: Array, report: Report) -> float:
    """By expectation-maximisation, from what each model gave the held-out words."""
    share, is_known = _PRIOR_SHARE, general + own > 0
    general, own = general[is_known], own[is_known]
    for _ in range(30):
        credit = (share * own / (share * own + (1 - share) * general)).sum()
        share = (credit + _PRIOR_SHARE * _PRIOR_WORDS) / (len(own) + _PRIOR_WORDS)
    share = min(max(share, _LEAST_SHARE), _MOST_SHARE)
    message = f"Your text has a weight of {share:.2f}"
    if (both := general > 0).any():
        mixed = _perplexity((share * own + (1 - share) * general)[both])
        message += ", which takes the perplexity of held-out text from "
        message += f"{_perplexity(general[both]):.0f} to {mixed:.0f}"
    report(f"{message}.")
    return share


def _perplexity(probabilities: Array) -> float:
    return float(np.exp(-np.log(probabilities).mean()))
