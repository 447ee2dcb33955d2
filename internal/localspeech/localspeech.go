// Package localspeech transcribes and speaks on this machine. It installs and
// owns a small Python worker that answers as OpenAI's audio API does, so the
// binary needs no cgo and the ordinary clients do the talking.
package localspeech

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/settleline/settleline/internal/stt"
	"github.com/settleline/settleline/tts"
)

const (
	whisperModel = "whisper-base.en"
	agentVoice   = "en_US-ljspeech-medium"
	callerVoice  = "en_US-john-medium"

	// baseURL's port is never used: each connection goes to the worker of the moment.
	baseURL        = "http://127.0.0.1/v1"
	requestTimeout = time.Minute
)

// Config says where the worker's files live. The zero value is ready to use.
type Config struct {
	// CacheDir is Settleline's cache folder, by default "settleline" in the
	// user's. Everything is installed in its "speech" subfolder.
	CacheDir string
	// ModelsDir, if set, holds the models, and none is downloaded.
	ModelsDir string
	// Progress gets the first-use notice and the progress bar.
	Progress io.Writer
	Logger   *slog.Logger
	// CallerVoice also loads the second voice, which plays a borrower.
	CallerVoice bool
}

// Worker is a running speech worker. It is safe for concurrent use.
type Worker struct {
	supervisor    *supervisor
	client        *http.Client
	voiceIdentity string
}

// Start installs whatever is missing and returns once the models are loaded.
// ctx bounds only that; the worker then runs, restarted if it dies, until Close.
func Start(ctx context.Context, config Config) (*Worker, error) {
	files, err := newLayout(config)
	if err != nil {
		return nil, fmt.Errorf("set up local speech: %w", err)
	}
	if err := install(ctx, files.root, files.parts(), cmp.Or(config.Progress, io.Discard)); err != nil {
		return nil, fmt.Errorf("set up local speech: %w", err)
	}
	running, err := supervise(ctx, files.workerCommand, cmp.Or(config.Logger, slog.New(slog.DiscardHandler)))
	if err != nil {
		return nil, fmt.Errorf("start local speech: %w", mend(ctx, err, "To install it afresh, run: rm -r "+shellQuote(files.root)))
	}
	return newWorker(running, files.voiceIdentity()), nil
}

func newWorker(running *supervisor, voiceIdentity string) *Worker {
	// This transport has no proxy, so no audio leaves the machine.
	transport := &http.Transport{DialContext: running.dial, MaxIdleConnsPerHost: 16}
	return &Worker{
		supervisor:    running,
		client:        &http.Client{Transport: transport, Timeout: requestTimeout},
		voiceIdentity: voiceIdentity,
	}
}

// Transcriber returns Whisper.
func (w *Worker) Transcriber() *stt.OpenAI {
	return stt.NewOpenAI(stt.OpenAIConfig{BaseURL: baseURL, APIKey: w.supervisor.key, Model: whisperModel, HTTPClient: w.client})
}

// Voice returns the agent's voice. The same text always gives the same audio.
func (w *Worker) Voice() tts.Voice { return w.voice(agentVoice) }

// CallerVoice returns the second voice, which speaks only if Config.CallerVoice was set.
func (w *Worker) CallerVoice() tts.Voice { return w.voice(callerVoice) }

func (w *Worker) voice(name string) tts.Voice {
	return tts.NewOpenAI(tts.OpenAIConfig{BaseURL: baseURL, APIKey: w.supervisor.key, Model: "piper", Voice: name, HTTPClient: w.client})
}

// VoiceIdentity names Voice for tts.NewCache.
func (w *Worker) VoiceIdentity() string { return w.voiceIdentity }

// Ready reports whether the worker is running. While it is not, requests fail at once.
func (w *Worker) Ready() bool { return w.supervisor.current.Load() != nil }

// Close ends the worker and waits for it. It may be called more than once.
func (w *Worker) Close() {
	w.supervisor.close()
	w.client.CloseIdleConnections()
}
