package telephony

import "time"

// stopwatch times the stages between an answer and its reply's first audio.
type stopwatch struct {
	in                       Input
	finished, asked, replied time.Time
	// transcription is how long the latest transcript took.
	transcription time.Duration
}

// start notes an input that the caller finished at the given time.
func (w *stopwatch) start(in Input, finished time.Time) {
	w.in, w.finished, w.asked = in, finished, time.Now()
	if in.Kind != Speech {
		w.transcription = 0
	}
}

// stop returns the timing of the turn being answered, once.
func (w *stopwatch) stop() (TurnTiming, bool) {
	if w.replied.IsZero() {
		return TurnTiming{}, false
	}
	now := time.Now()
	deciding := w.asked.Sub(w.finished)
	transcription := min(w.transcription, deciding)
	timing := TurnTiming{
		CallSID:       w.in.CallSID,
		Turn:          w.in.Turn,
		Kind:          w.in.Kind,
		Waiting:       deciding - transcription,
		Transcription: transcription,
		Agent:         w.replied.Sub(w.asked),
		Synthesis:     now.Sub(w.replied),
		Total:         now.Sub(w.finished),
	}
	*w = stopwatch{}
	return timing, true
}
