package main

import (
	"bytes"
	"math"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/settleline/settleline/internal/audio"
	"github.com/settleline/settleline/internal/sandbox/speech"
)

func spoken(text string) []byte {
	quiet := bytes.Repeat(silence, 50)
	return slices.Concat(quiet, speech.Encode(text), quiet)
}

func TestAClipIsTrimmedToItsVoiceAndAPauseGoesInsideIt(t *testing.T) {
	voiced := int(math.Ceil(float64(len(speech.Encode("one five two one seven"))) / audio.FrameSize))
	c := clip{}.withAudio(spoken("one five two one seven"))
	if c.voiced != framesBefore+voiced || len(c.frames) != c.voiced+framesAfter {
		t.Errorf("%d frames, %d up to the end of %d voiced ones", len(c.frames), c.voiced, voiced)
	}
	for i, paused := range withPauses([]clip{c, c}) {
		want := []time.Duration{shortestPause, longestPause}[i]
		if paused.length()-c.length() != want || !bytes.Equal(paused.frames[paused.voiced-1], c.frames[c.voiced-1]) {
			t.Errorf("a pause of %v made the clip %v longer", want, paused.length()-c.length())
		}
	}
}

// The floor replies at the first pause, since the stand-in hears five digits in anything.
func TestAReplyInsideAnAnswerIsACutOff(t *testing.T) {
	speechAPI := httptest.NewServer(newStandIn(nil, clip{}).routes())
	defer speechAPI.Close()
	server := httptest.NewServer(floor(speechAPI.URL + "/v1"))
	defer server.Close()
	defer http.DefaultClient.CloseIdleConnections()
	l, err := dial(t.Context(), server.URL, phone(0))
	if err != nil {
		t.Fatal(err)
	}
	defer l.hangUp()
	whole, split := clip{}.withAudio(spoken("94117")), clip{}.withAudio(slices.Concat(spoken("941"), spoken(""), spoken("17")))
	for _, c := range []clip{whole, split} {
		got, err := l.answer(t.Context(), c)
		if wantCutOff := c.voiced > whole.voiced; err != nil || got.cutOff != wantCutOff || !wantCutOff && wasIgnored(got) {
			t.Errorf("cut off: %v, want %v; gap %v, error %v", got.cutOff, wantCutOff, got.gap, err)
		}
	}
}

func TestTheTablesHoldOnlyWhatWasMeasured(t *testing.T) {
	zips := func(millis ...time.Duration) (answers []answered) {
		for _, gap := range millis {
			answers = append(answers, answered{exchange: exchange{clip: clip{Kind: zipCode}, gap: gap * time.Millisecond}})
		}
		return answers
	}
	var out strings.Builder
	report{servers: []result{
		{name: ours, answers: zips(900, 300, 200), lone: crowded{resident: 40e6}, crowd: crowded{calls: 11, cores: 0.1, resident: 42e6}},
		{name: peer, answers: zips(600)},
	}}.print(&out)
	for _, want := range []string{
		"| Median gap after a ZIP code | 300 ms | 600 ms | 0.5 |", "| p95 gap | 900 ms | 600 ms | 1.5 |",
		"| Calls per core | 110 |  |  |", "| Memory per call | 0.20 MB |  |  |",
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q is not in\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "birth date") || strings.Contains(out.String(), "local") {
		t.Errorf("there are rows for what was not measured:\n%s", &out)
	}
}
