"""Synthesis: a Piper voice, at the sample rate of OpenAI's "pcm" format."""

import json
from collections.abc import Iterator
from pathlib import Path

import av
import onnxruntime
from piper import PiperConfig, PiperVoice, SynthesisConfig

RATE = 24000
SENTENCE_PAUSE = bytes(2 * RATE * 150 // 1000)
# Without noise, the same text always gives the same audio. Piper peaks at full scale, too loud for a phone.
DELIVERY = SynthesisConfig(noise_scale=0.0, noise_w_scale=0.0, volume=0.7)
# Piper takes what stands between [[ and ]] for phonemes.
NO_BRACKETS = str.maketrans("[]", "()")


class Speaker:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        # Idle threads would spin, and take the cores from transcription.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._voice = PiperVoice(
            session=onnxruntime.InferenceSession(
                str(folder / "voice.onnx"), options, providers=["CPUExecutionProvider"]
            ),
            config=PiperConfig.from_dict(json.loads((folder / "voice.onnx.json").read_bytes())),
        )
        list(self.speak("Ready."))  # The first run is slow; no caller should get it.

    def speak(self, text: str) -> Iterator[bytes]:
        """Yield 16-bit samples, a sentence at a time."""
        for sentence in self._voice.synthesize(text.translate(NO_BRACKETS), DELIVERY):
            frame = av.AudioFrame.from_ndarray(sentence.audio_int16_array[None], format="s16", layout="mono")
            frame.sample_rate = sentence.sample_rate
            resampler = av.AudioResampler(format="s16", layout="mono", rate=RATE)
            frames = resampler.resample(frame) + resampler.resample(None)
            yield b"".join(part.to_ndarray().tobytes() for part in frames) + SENTENCE_PAUSE
