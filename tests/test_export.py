import io

import docx
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from dictate.export import as_docx, as_markdown

PIECES = [*"#*_`[]()<>|~!&\\-+=.: \ta", "1.", "amp;", "    ", "---", "b>"]
LINES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


@given(st.lists(st.lists(LINES, min_size=1, max_size=3).map("\n".join), min_size=1, max_size=3))
def test_markdown_shows_the_text_as_it_was_written(paragraphs):
    reader = MarkdownIt().enable(["table", "strikethrough"])
    tokens = reader.parse(as_markdown("\n\n".join(paragraphs)).decode())
    shown = [
        "".join({"text": part.content, "hardbreak": "\n"}[part.type] for part in token.children)
        for token in tokens[1::3]
    ]

    assert {token.type for token in tokens[::3]} == {"paragraph_open"}
    assert shown == paragraphs


def test_ordinary_prose_needs_no_escapes():
    text = "Dear Dr. Gray (R&D),\n\n3.5 mg - or 50% - costs $4!"

    assert as_markdown(text).decode().splitlines() == text.splitlines()


def test_docx_keeps_lines_tabs_and_markup_as_text():
    text = "<w:t>Zoë</w:t> &amp; 😀\n\n\tindented  twice \nbell\a\n"
    document = docx.Document(io.BytesIO(as_docx(text)))

    assert "\n".join(each.text for each in document.paragraphs) == text.replace("\a", " ")
    assert document.core_properties.author == ""
