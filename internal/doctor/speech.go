package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
)

// checkSpeech has the voice say a sentence, and the transcriber hear it.
func (e Examination) checkSpeech(ctx context.Context) {
	const sentence, keyword = "Good morning, this is a test.", "morning"
	speech, stop, err := e.ConnectSpeech(ctx, e.Progress)
	if err != nil {
		e.Report(Finding{"local speech", err, "do as that says, or choose another SETTLELINE_STT and SETTLELINE_TTS"})
		return
	}
	defer stop()
	var ulaw []byte
	spoke := e.check(ctx, "voice", "check the key of "+e.TTS+", SETTLELINE_TTS_MODEL and SETTLELINE_TTS_VOICE", func(ctx context.Context) error {
		audio, err := speech.Voice.Speak(ctx, sentence)
		if err != nil {
			return err
		}
		defer audio.Close()
		if ulaw, err = io.ReadAll(audio); err == nil && len(ulaw) == 0 {
			return errors.New("it gave no audio")
		}
		return err
	})
	if !spoke || speech.Transcriber == nil {
		return
	}
	e.check(ctx, "transcription", "check the key of "+e.STT+", and SETTLELINE_STT_MODEL", func(ctx context.Context) error {
		heard, err := speech.Transcriber.Transcribe(ctx, ulaw)
		if err == nil && !strings.Contains(strings.ToLower(heard), keyword) {
			return fmt.Errorf("it heard %q for %q", heard, sentence)
		}
		return err
	})
}
