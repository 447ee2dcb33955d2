import io
import os
import unittest
import wave
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

from listen import Listener, recount


def one_second():
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, 2, 8000, 0, "NONE", ""))
        wav.writeframes(bytes(16000))
    return file.getvalue()


class ListenTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.listener = Listener(Path(os.environ["WHISPER_DIR"]))

    def test_a_file_that_is_not_audio_is_refused(self):
        with self.assertRaisesRegex(ValueError, "not audio"):
            self.listener.transcribe(b"hello")

    def test_a_result_that_runs_to_the_cap_is_dropped(self):
        for share, kept in [(1, False), (0.5, True)]:

            def generate(*_, max_length, share=share, **__):
                return [SimpleNamespace(sequences_ids=[[1467] * int(share * max_length / 2)], scores=[0])]

            model = SimpleNamespace(encode=lambda features: features, generate=generate)
            with mock.patch.object(self.listener, "_model", model):
                self.assertEqual(bool(self.listener.transcribe(one_second())), kept)

    def test_a_second_reading_only_changes_the_count_of_a_repeat(self):
        for figure, one_by_one, want in [
            ("333373", "3, 3, 3, 7, 3.", "33373"),
            ("6014.", "6 0 0 1 4", "60014"),
            ("71461", "7-4-4-6-1", "71461"),
            ("1500", "1,5,5,5,5", "1500"),
            ("1999", "nineteen ninety nine", "1999"),
            ("1160", "", "1160"),
        ]:
            self.assertEqual(recount(figure, one_by_one), want)
