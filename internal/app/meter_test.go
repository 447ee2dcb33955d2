package app_test

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/sandbox/speech"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/store/storetest"
)

func TestSpeechIsBookedEachMinuteAndOnClosing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		settings := config.Settings{DatabaseURL: storetest.SQLite(t), SecretKey: storetest.Key}
		settings.STTPrice, settings.TTSPrice = 0.006, 0.015
		core, err := app.Open(t.Context(), app.Options{Settings: settings})
		if err != nil {
			t.Fatal(err)
		}
		metered := core.MeterSpeech(app.Speech{Transcriber: &speech.Transcriber{}, Voice: &speech.Voice{}})
		_, firstErr := metered.Transcriber.Transcribe(t.Context(), make([]byte, 10*8000))
		_, secondErr := metered.Transcriber.Transcribe(t.Context(), make([]byte, 20*8000))
		time.Sleep(150 * time.Second)
		audio, err := metered.Voice.Speak(t.Context(), strings.Repeat("é", 20))
		if err = errors.Join(firstErr, secondErr, err); err != nil {
			t.Fatal(err)
		}
		_, err = io.Copy(io.Discard, audio)
		if err = errors.Join(err, audio.Close(), core.Close()); err != nil {
			t.Fatal(err)
		}

		entries, err := store.Get(t.Context(), storetest.Open(t, settings.DatabaseURL), func(tx *store.Tx) ([]store.Entry, error) { return tx.EntriesAfter(0, 9) })
		if err != nil || len(entries) != 4 || entries[0].Micros != 3000 || entries[2].Micros != 300 {
			t.Errorf("got %+v, %v", entries, err)
		}
	})
}
