"""The documented examples of the hooks for recognisers and voices."""

import textcomp

COMMANDS = ["stop", "turn on the kitchen lights now"]


def test_register_recognisers(plugins, tmp_path):
    options = {"recogniser": "stopwatch", "voice": "espeak", "cache": tmp_path, "plugins": plugins}
    heard = textcomp.listen(COMMANDS, **options)["trials"]["heard"]
    assert heard.tolist() == ["stop", "turn on the lights"]


def test_register_voices(plugins, tmp_path):
    options = {"recogniser": "program:wc -c", "voice": "beeps", "cache": tmp_path}
    heard = textcomp.listen(COMMANDS, plugins=plugins, **options)["trials"]["heard"]
    seconds = [(int(text.split()[0]) - 44) / 32_000 for text in heard]
    assert seconds == [0.5 + 0.4, 0.5 + 3.0]
