"""The true text of a phrase as the transducer would write it, so that its style stays."""

from collections.abc import Sequence
from difflib import SequenceMatcher

from dictate.evaluation import normalize
from dictate.language.spoken_forms import ends_sentence, fold, letters_of, split_marks


def in_style_of(draft: Sequence[str], text: str, is_start: bool = True) -> list[str]:
    """The draft's words where they say the same, with their case, marks and digits. The text's
    elsewhere, with the marks and the capital of those that they replace. `is_start` says
    whether the draft begins a sentence."""
    said = [word for token in text.split() if letters_of(word := split_marks(token)[1])]
    if is_uncased := text.isupper():
        said = [word.lower() for word in said]
    drafted = [fold(split_marks(token)[1]) for token in draft]
    matcher = SequenceMatcher(None, drafted, [fold(word) for word in said], autojunk=False)
    styled: list[str] = []
    for _, first, end, first_said, end_said in matcher.get_opcodes():
        own, true = draft[first:end], said[first_said:end_said]
        if drafted[first:end] == [fold(word) for word in true] or _say_the_same(own, true):
            styled += [_as_it_now_stands(styled, draft[:first], own[0], is_start), *own[1:]]
            continue
        true = [_capitalised(w) if _is_i(w) else w for w in true]
        opens = ends_sentence(split_marks(styled[-1])[2]) if styled else is_start
        if own and true:
            has_capital = split_marks(own[0])[1].istitle() and not _is_i(own[0])
            is_name = has_capital and is_uncased
            true[0] = _capitalised(true[0]) if is_name or opens else true[0]
            true[0] = split_marks(own[0])[0] + true[0]
            true[-1] += split_marks(own[-1])[2]
        elif true and not styled:
            true[0] = _capitalised(true[0]) if opens else true[0]
        elif true and end == len(draft):
            leading, word, trailing = split_marks(styled[-1])
            styled[-1], true[-1] = leading + word, true[-1] + trailing
        elif own and styled and not split_marks(styled[-1])[2]:
            styled[-1] += split_marks(own[-1])[2]
        styled += true
    return styled


def _as_it_now_stands(
    before: list[str], was_before: Sequence[str], word: str, is_start: bool
) -> str:
    """With a capital or without, if it has become or ceased to be the first word."""
    if not is_start or bool(before) == bool(was_before) or _is_i(word):
        return word
    return _capitalised(word) if not before else word.lower() if word.istitle() else word


def _is_i(word: str) -> bool:
    return fold(split_marks(word)[1]).partition("'")[0] == "i"


def _say_the_same(own: Sequence[str], true: Sequence[str]) -> bool:
    """As "$5" and "five dollars" do."""
    return bool(own and true) and normalize(" ".join(own)) == normalize(" ".join(true))


def _capitalised(word: str) -> str:
    return word[0].upper() + word[1:]
