"""Transcription: Whisper on CTranslate2."""

import io
import math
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


class Listener:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8")
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._features = FeatureExtractor()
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
        cap = SPARE_TOKENS + TOKENS_PER_SECOND * seconds
        # CTranslate2 generates at most half of max_length.
        results = self._model.generate(
            ctranslate2.StorageView.from_array(features), [list(PROMPT)], beam_size=1, max_length=2 * cap
        )
        tokens = results[0].sequences_ids[0]
        if len(tokens) >= cap - len(PROMPT):
            return ""
        return str(self._tokenizer.decode(tokens)).strip()
