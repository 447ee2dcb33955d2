"""Transcription: Whisper on CTranslate2."""

import io
import math
import re
from collections.abc import Sequence
from pathlib import Path

import av
import ctranslate2
import numpy as np
from faster_whisper.audio import decode_audio
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer

RATE = 16000
# A 10 s window is four times faster than Whisper's usual 30 s and about as accurate; 5 s collapses.
# Longer speech gets the full window: in one that it nearly fills, Whisper says the last phrase twice.
SHORT_WINDOW = 10
FULL_WINDOW = 30
TRAILING_QUIET = 2
# More tokens than anyone can say in the time. A result that uses them all is a loop.
SPARE_TOKENS = 16
TOKENS_PER_SECOND = 7
PROMPT = ("<|startoftranscript|>", "<|notimestamps|>")
# Whisper writes digits in clumps, and so miscounts repeats: "444484" for 44484. A lone figure that it
# gives less than one chance in ten is decoded again without the clumps.
FIGURE = re.compile(r"\d{4,}\.?")
UNSURE = math.log(0.1)
USUAL_SUPPRESSIONS = -1


class Listener:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor()
        self._clumps = [
            i for text, i in self._tokenizer.get_vocab().items() if re.fullmatch(r"Ġ?\d{2,}", text)
        ]
        self._transcribe_window(np.zeros(RATE, np.float32))  # The first run is slow; no caller should get it.

    def transcribe(self, file: bytes) -> str:
        """Return the words in an audio file, or raise ValueError if it is not one."""
        try:
            samples = decode_audio(io.BytesIO(file), sampling_rate=RATE)
        except av.FFmpegError as error:
            raise ValueError("the file is not audio") from error
        step = FULL_WINDOW * RATE
        texts = (self._transcribe_window(samples[at : at + step]) for at in range(0, len(samples), step))
        return " ".join(text for text in texts if text)

    def _transcribe_window(self, samples: np.ndarray) -> str:
        seconds = math.ceil(len(samples) / RATE)
        window = SHORT_WINDOW if seconds + TRAILING_QUIET <= SHORT_WINDOW else FULL_WINDOW
        padded = np.pad(samples, (0, window * RATE - len(samples)))
        features = np.ascontiguousarray(self._features(padded, padding=0)[np.newaxis], dtype=np.float32)
        sound = self._model.encode(ctranslate2.StorageView.from_array(features))
        text, score = self._decode(sound, seconds)
        if score < UNSURE and FIGURE.fullmatch(text):
            return recount(text, self._decode(sound, seconds, without=self._clumps)[0])
        return text

    def _decode(
        self, sound: ctranslate2.StorageView, seconds: int, without: Sequence[int] = ()
    ) -> tuple[str, float]:
        """Return the words and their log probability."""
        cap = SPARE_TOKENS + TOKENS_PER_SECOND * seconds
        result = self._model.generate(
            sound,
            [list(PROMPT)],
            beam_size=1,
            max_length=2 * cap,  # CTranslate2 generates at most half of it.
            suppress_tokens=[USUAL_SUPPRESSIONS, *without],
            return_scores=True,
            length_penalty=0,
        )[0]
        tokens = result.sequences_ids[0]
        looped = len(tokens) >= cap - len(PROMPT)
        return "" if looped else str(self._tokenizer.decode(tokens)).strip(), result.scores[0]


def recount(figure: str, one_by_one: str) -> str:
    """Return the digits of one_by_one if they are the figure's with one repeat more or fewer."""
    first, second = (re.sub(r"[ ,.-]", "", text) for text in (figure, one_by_one))
    alike = re.sub(r"(.)\1+", r"\1", first) == re.sub(r"(.)\1+", r"\1", second)
    return second if alike and abs(len(first) - len(second)) == 1 else figure
