"""What the listener knows of the next phrase, so that the search can find it by sound."""

from dataclasses import dataclass

ON_SCREEN = "{text}"  # In a command, stands for words from the text.


@dataclass(frozen=True)
class Expected:
    """All but `text` are in lower-case spoken words. With the defaults, nothing is favoured."""

    commands: tuple[str, ...] = ()  # Whole phrases: "scratch that", "select {text} through {text}".
    marks: tuple[str, ...] = ()  # May come anywhere in a phrase: "comma", "new line", "all caps".
    text: str = ""  # A few thousand characters around the cursor.
    # If given, a phrase that is no command is made of these and marks alone. A letter said by its
    # name is that letter: "a", "b", "alpha", "bravo", "seven".
    only: tuple[str, ...] = ()
