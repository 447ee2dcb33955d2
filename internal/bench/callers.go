package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/audio"
)

const (
	frameTime = 20 * time.Millisecond
	// A frame is voiced if it has this share of the loudest frame's energy: 30 dB down.
	voicedShare = 0.001
	// A clip keeps this many frames of its recording before and after the voice.
	framesBefore, framesAfter = 5, 15

	shortestPause, longestPause = 600 * time.Millisecond, 1200 * time.Millisecond
)

// kind is what a clip answers, by the names in labels.jsonl.
type kind string

const (
	zipCode   kind = "zip"
	birthDate kind = "dob"
)

// clip is one thing that a caller says.
type clip struct {
	File, Want string
	Kind       kind

	frames [][]byte
	// voiced is how many frames there are up to the last voiced one.
	voiced int
	paused bool
}

// loadCallers reads the ZIP codes and birth dates of a folder's an4/labels.jsonl.
func loadCallers(folder string) (map[kind][]clip, error) {
	folder = filepath.Join(folder, "an4")
	labels, err := os.ReadFile(filepath.Join(folder, "labels.jsonl"))
	if err != nil {
		return nil, err
	}
	clips := map[kind][]clip{}
	for label := range bytes.Lines(labels) {
		var c clip
		if err := json.Unmarshal(label, &c); err != nil {
			return nil, fmt.Errorf("labels.jsonl: %w", err)
		}
		if c.Want == "" || c.Kind != zipCode && c.Kind != birthDate {
			continue
		}
		wav, err := os.ReadFile(filepath.Join(folder, c.File))
		if err != nil {
			return nil, err
		}
		pcm, rate, err := audio.DecodeWAV(bytes.NewReader(wav))
		if err != nil || rate != audio.SampleRate || len(pcm) < rate/2 {
			return nil, fmt.Errorf("%s is not half a second or more of 8 kHz WAV", c.File)
		}
		clips[c.Kind] = append(clips[c.Kind], c.withAudio(audio.AppendULaw(nil, pcm)))
	}
	if len(clips[zipCode]) == 0 || len(clips[birthDate]) == 0 {
		return nil, fmt.Errorf("%s must hold ZIP codes and birth dates", folder)
	}
	return clips, nil
}

// withAudio finds the voice by a rule of its own, so that no server's detector is the judge.
func (c clip) withAudio(ulaw []byte) clip {
	frames := slices.Collect(slices.Chunk(ulaw[:len(ulaw)-len(ulaw)%audio.FrameSize], audio.FrameSize))
	var loudest float64
	for _, frame := range frames {
		loudest = max(loudest, energy(frame))
	}
	first, last := len(frames), 0
	for i, frame := range frames {
		if energy(frame) >= loudest*voicedShare {
			first, last = min(first, i), i
		}
	}
	from := max(0, first-framesBefore)
	c.frames, c.voiced = frames[from:min(len(frames), last+1+framesAfter)], last+1-from
	return c
}

// energy leaves out any constant offset.
func energy(frames ...[]byte) float64 {
	pcm := audio.AppendPCM(nil, slices.Concat(frames...))
	var sum, squares float64
	for _, sample := range pcm {
		sum += float64(sample)
		squares += float64(sample) * float64(sample)
	}
	return squares - sum*sum/float64(len(pcm))
}

// withPauses puts a silence into each clip, at the quietest place in its middle third.
// The silences run evenly from shortestPause to longestPause.
func withPauses(clips []clip) (paused []clip) {
	for i, c := range clips {
		at := c.voiced / 3
		for next := at; next < c.voiced*2/3; next++ {
			if energy(c.frames[next-1:next+1]...) < energy(c.frames[at-1:at+1]...) {
				at = next
			}
		}
		pause := shortestPause + (longestPause-shortestPause)*time.Duration(i)/time.Duration(max(1, len(clips)-1))
		quiet := slices.Repeat([][]byte{silence}, int(pause/frameTime))
		c.frames, c.voiced, c.paused = slices.Concat(c.frames[:at], quiet, c.frames[at:]), c.voiced+len(quiet), true
		paused = append(paused, c)
	}
	return paused
}

func (c clip) length() time.Duration { return time.Duration(c.voiced) * frameTime }

func first(n int, clips []clip) []clip { return clips[:min(n, len(clips))] }
