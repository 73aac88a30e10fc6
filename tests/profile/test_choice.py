import pytest

from dictate.cli.main import main
from dictate.profile import Profile, choice_file, managing


def test_the_chosen_profile_serves_until_it_is_erased(capsys):
    managing.create_profile("law")
    assert main(["profiles", "use", "law"]) == 0
    assert main(["profiles", "use", "medicine"]) == 1
    main(["profiles", "private"])
    assert "“law”" in capsys.readouterr().out
    assert Profile.named("default").name == "default"

    managing.erase_profile("law")
    assert Profile.named().name == "default"


@pytest.mark.parametrize("content", [b"", b"../elsewhere", b"\xff\xfe"])
def test_a_choice_that_makes_no_sense_leaves_the_default(content):
    choice_file().write_bytes(content)

    assert Profile.named().name == "default"
