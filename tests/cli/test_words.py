from pathlib import Path


def test_import_preview_export_and_undo(dictate):
    Path("clinic.txt").write_text("apixaban\n東京\nHbA1c\\\\A one C\n", "utf-8")
    assert "line 2: skipped" in dictate("words", "import", "clinic.txt", "--preview").err
    assert dictate("words", "list").out == ""
    dictate("words", "import", "clinic.txt")
    assert dictate("words", "list", "a ONE").out == "HbA1c\tA one C\tclinic\n"
    assert "2 already there" in dictate("words", "import", "clinic.txt").err
    assert "already in" in dictate("words", "add", "apixaban", "--dictionary", "clinic").err
    dictate("words", "suppress", "duck")
    assert "cannot hold suppressed words" in dictate("words", "export", "out.txt").err
    assert Path("out.txt").read_text().split("\n")[1:] == ["HbA1c\\\\A one C", "apixaban", ""]
    assert "clinic\toff" in dictate("words", "dictionaries", "off", "clinic").out
    assert [dictate("words", "undo").status for _ in range(3)] == [0, 0, 1]
    assert dictate("words", "dictionaries").out == ""


def test_only_accepted_proposals_are_added_and_only_to_that_profile(dictate):
    Path("a.txt").write_text("Take zorvex or blixor.")
    dictate("profiles", "create", "work")
    dictate("words", "learn", "a.txt", "--accept", "zorvex", "--profile", "work")
    assert dictate("--profile", "work", "words").out == "zorvex\t\tFrom documents\n"
    assert dictate("words").out == ""
    assert dictate("profiles", "erase", "work").status == 1
    assert dictate("profiles", "erase", "work", "--yes").status == 0
    assert dictate("profiles").out == "default\n"
