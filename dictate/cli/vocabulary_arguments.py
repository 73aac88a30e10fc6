"""The actions and options of `dictate words` and `dictate profiles`."""

from argparse import ArgumentParser
from collections.abc import Callable
from pathlib import Path

AddOptions = Callable[[ArgumentParser], None]  # Those that every command takes.


def add_words_option(command: ArgumentParser) -> None:
    command.add_argument(
        "--words",
        action="append",
        default=[],
        type=Path,
        metavar="FILE",
        help="a word list to use for this run only; may be repeated",
    )


def add_word_actions(parser: ArgumentParser, add_common: AddOptions) -> None:
    action = _actions_of(parser, add_common, "action")
    parser.set_defaults(search="", dictionary=None, format="text")

    add = action("add", "add a word, phrase or snippet")
    add.add_argument("written", metavar="WRITTEN", help="as it should be typed")
    for option, metavar, meaning in [
        ("--spoken", "TEXT", "what you say for it, or what it sounds like"),
        ("--phones", "ARPABET", "a pronunciation, such as 'SH OW G R AH N'"),
        ("--audio", "FILE", "a recording of you saying it"),
    ]:
        add.add_argument(
            option, action="append", default=[], metavar=metavar, help=f"{meaning}; may be repeated"
        )

    list_ = action("list", "show the entries")
    list_.add_argument("search", nargs="?", default="", metavar="TEXT", help="only those with this")

    remove = action("remove", "remove entries, or stop suppressing words")
    suppress = action("suppress", "never write these words")
    for each in (remove, suppress):
        each.add_argument("written", nargs="+", metavar="WRITTEN")

    import_ = action(
        "import", "add a Dragon, Talon, Sphinx, Word, Hunspell, contacts or plain list"
    )
    import_.add_argument("files", nargs="+", type=Path, metavar="FILE")
    import_.add_argument("--preview", action="store_true", help="show it, and add nothing")

    export = action("export", "write the entries, or the word pairs as an ARPA model")
    export.add_argument("file", type=Path, metavar="FILE", help=".csv, .txt, .dict or .arpa")
    export.add_argument(
        "--format", choices=["csv", "dragon", "sphinx", "arpa"], help="default: by the file's name"
    )

    learn = action("learn", "count the word pairs in your documents, and propose unknown words")
    learn.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a document or folder")
    learn.add_argument(
        "--most",
        type=int,
        default=100,
        metavar="N",
        help="proposals to show (default: 100; 0: all)",
    )
    learn.add_argument(
        "--accept", action="append", default=[], metavar="WORD", help="add this proposal"
    )
    learn.add_argument("--accept-all", action="store_true", help="add all that are shown")

    action("history", "show what can be undone")
    undo = action("undo", "take back an addition, an import or learning from documents")
    undo.add_argument(
        "lessons", nargs="*", type=int, metavar="NUMBER", help="from `history` (default: the last)"
    )

    test = action("test", "show the words and phones that are heard in a short recording")
    test.add_argument("file", type=Path, metavar="FILE")
    test.add_argument("written", nargs="?", metavar="WRITTEN", help="fail unless this is heard")

    for each, default in [
        *((each, "“My words”") for each in (add, suppress)),
        *((each, "all") for each in (list_, remove, export)),
        (import_, "those that the file names, or one named after it"),
        (learn, "“From documents”"),
    ]:
        each.add_argument("--dictionary", metavar="NAME", help=f"default: {default}")
    for each in (list_, learn):
        each.add_argument(
            "--format", choices=["text", "json"], default="text", help="default: text"
        )
    _add_dictionary_actions(action("dictionaries", "list or change dictionaries"), add_common)


def add_profile_actions(parser: ArgumentParser, add_common: AddOptions) -> None:
    action = _actions_of(parser, add_common, "action")
    action("list", "name the profiles")
    action("create", "make an empty profile").add_argument("name", metavar="NAME")
    action("use", "use a profile whenever none is named").add_argument("name", metavar="NAME")
    export = action("export", "copy a profile to one file")
    import_ = action("import", "make a new profile from an exported one")
    import_.add_argument(
        "--allow-keys", action="store_true", help="also take its commands that press keys"
    )
    for each in (export, import_):
        each.add_argument("file", type=Path, metavar="FILE")
    erase = action("erase", "delete a profile, with all that it has learned and its journals")
    erase.add_argument("--yes", action="store_true", help="do not ask")
    private = action("private", "turn private mode, in which nothing said is stored, on or off")
    private.add_argument("state", nargs="?", choices=["on", "off"], help="leave out to see which")
    for each, default in [
        (export, "the one in use"),
        (import_, "the file's name"),
        (erase, "none"),
    ]:
        each.add_argument("name", nargs="?", metavar="NAME", help=f"or --profile; else {default}")


def _add_dictionary_actions(parser: ArgumentParser, add_common: AddOptions) -> None:
    action = _actions_of(parser, add_common, "change")
    action("list", "show the dictionaries")
    changes = {
        "on": action("on", "use a dictionary"),
        "off": action("off", "keep a dictionary without using it"),
        "rename": action("rename", "rename a dictionary"),
        "remove": action("remove", "delete a dictionary and its entries"),
        "tie": action("tie", "use a dictionary in one application only"),
    }
    for each in changes.values():
        each.add_argument("name", metavar="NAME")
    changes["rename"].add_argument("new_name", metavar="NEW")
    changes["tie"].add_argument("application", metavar="APPLICATION", help="'' for everywhere")


def _actions_of(
    parser: ArgumentParser, add_common: AddOptions, dest: str
) -> Callable[[str, str], ArgumentParser]:
    actions = parser.add_subparsers(dest=dest, title="actions", metavar="ACTION")

    def add_action(name: str, summary: str) -> ArgumentParser:
        action = actions.add_parser(name, help=summary, description=summary)
        add_common(action)
        return action

    return add_action
