"""The documented examples of the hooks for pronunciations and command sets."""

import textcomp


def test_register_pronouncers(plugins):
    found = textcomp.pronounce(["Ĉesu", "paŭzu 2"], language="eo", plugins=plugins)
    assert found.first["phones"].tolist() == ["tʃ e s u", "p a w z u d u"]


def test_register_command_formats(plugins, write):
    folder = write({"a.cmds": "on = $room on\non = light the $room\n", "b.cmds": "off = $room off"})
    words = textcomp.vocab(folder, slot="room=hall", plugins=plugins)["words"]
    assert dict(zip(words["word"], words["intent"], strict=True)) == {
        "hall on": "on, room=hall",
        "light the hall": "on, room=hall",
        "hall off": "off, room=hall",
    }
