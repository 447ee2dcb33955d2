package app

import (
	"context"
	"io"
	"math"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

const (
	meterPeriod     = time.Minute
	ulawBytesMinute = 8000 * 60
)

// MeterSpeech returns speech whose use is booked as a cost each minute, and
// once more when the core closes. Phrases that come from the cache cost nothing.
// Call it before the core is closed, and not from two goroutines at once.
func (c *Core) MeterSpeech(speech Speech) Speech {
	if c.STTPrice == 0 && c.TTSPrice == 0 {
		return speech
	}
	meter := &speechMeter{core: c, inner: speech}
	if speech.Transcriber != nil {
		speech.Transcriber = meter
	}
	if speech.Voice != nil {
		speech.Voice = meter
	}
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { meter.run(ctx) })
	c.closers = append(c.closers, func() error {
		stop()
		running.Wait()
		return meter.book()
	})
	return speech
}

// speechMeter counts what has been used and not yet booked.
type speechMeter struct {
	core              *Core
	inner             Speech
	bytes, characters atomic.Int64
}

func (m *speechMeter) Transcribe(ctx context.Context, ulaw []byte) (string, error) {
	text, err := m.inner.Transcriber.Transcribe(ctx, ulaw)
	if err == nil || ctx.Err() != nil { // a request that we gave up on was still sent
		m.bytes.Add(int64(len(ulaw)))
	}
	return text, err
}

func (m *speechMeter) Speak(ctx context.Context, text string) (io.ReadCloser, error) {
	audio, err := m.inner.Voice.Speak(ctx, text)
	if err == nil || ctx.Err() != nil {
		m.characters.Add(int64(utf8.RuneCountInString(text)))
	}
	return audio, err
}

func (m *speechMeter) run(ctx context.Context) {
	for ticks := time.Tick(meterPeriod); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			if err := m.book(); err != nil {
				m.core.Logger.Warn("the cost of speech will be booked with the next batch", "error", err)
			}
		}
	}
}

func (m *speechMeter) book() error {
	bytes, characters := m.bytes.Load(), m.characters.Load()
	dollars := float64(bytes)/ulawBytesMinute*float64(m.core.STTPrice) + float64(characters)/1000*float64(m.core.TTSPrice)
	cost := store.Cost{
		Kind: store.CostOfSpeech, Reference: store.NewID(), Channel: policy.Voice,
		Micros: int64(math.Round(dollars * 1e6)), Currency: "USD", At: m.core.Now(),
	}
	if cost.Micros == 0 {
		return nil
	}
	if err := m.core.DB.Write(context.Background(), func(tx *store.Tx) error { return tx.PostCost(cost) }); err != nil {
		return err
	}
	m.bytes.Add(-bytes)
	m.characters.Add(-characters)
	return nil
}
