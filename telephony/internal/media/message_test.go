package media

import (
	"bytes"
	"encoding/base64"
	"errors"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const startMessage = `{"event":"start","start":{"callSid":"CA1","streamSid":"MZ1",` +
	`"mediaFormat":{"encoding":"audio/x-mulaw","sampleRate":8000,"channels":1}}}`

func mediaMessage(ulaw []byte) []byte {
	return []byte(`{"event":"media","sequenceNumber":"412","media":{"track":"inbound","chunk":"411","timestamp":"8220","payload":"` +
		base64.StdEncoding.EncodeToString(ulaw) + `"},"streamSid":"MZ18ad3ab5a668481ce02b83e7395059f0"}`)
}

func TestDecode(t *testing.T) {
	quiet := Message{Event: EventMedia, Audio: []byte{0xFF, 0xFF, 0xFF}}
	for data, want := range map[string]Message{
		string(mediaMessage(quiet.Audio)):                  quiet,
		`{"event":"media","media":{"payload":"\/\/\/\/"}}`: quiet,
		`{"media": {"payload": "////"}, "event": "media"}`: quiet,
		`{"event":"dtmf","dtmf":{"digit":"#"}}`:            {Event: EventDTMF, Key: '#'},
		`{"event":"mark","mark":{"name":"1-0"}}`:           {Event: EventMark, Mark: "1-0"},
		`{"event":"new","with":["anything"]}`:              {Event: "new"},
	} {
		got, err := new(Decoder).Decode([]byte(data))
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: error %v, diff %s", data, err, diff)
		}
	}
}

func TestDecodeRefusesMalformedMessages(t *testing.T) {
	for _, data := range []string{
		``, `null`, `[]`, `{}`, `{"event":7}`, `{"event":"start"}`, `{"event":"media"}`,
		`{"event":"media","media":{"payload":"////"`,
		`{"event":"media","media":{"payload":"!"}}`,
		`{"event":"dtmf","dtmf":{"digit":"12"}}`,
		`{"event":"dtmf","dtmf":{"digit":"x"}}`,
		`{"event":"start","start":{"callSid":"CA1","streamSid":"MZ1","mediaFormat":{"encoding":"audio/l16","sampleRate":8000}}}`,
	} {
		if _, err := new(Decoder).Decode([]byte(data)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%s: error = %v", data, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(mediaMessage([]byte("sound")))
	f.Add([]byte(startMessage))
	f.Add([]byte(`{"event":"dtmf","dtmf":{"digit":"5"}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		var d Decoder
		message, err := d.Decode(data)
		switch {
		case err != nil && !errors.Is(err, ErrMalformed):
			t.Errorf("unexpected error %v", err)
		case message.Event == EventStart && !message.Start.usable(), len(message.Audio) > len(data):
			t.Errorf("accepted %+v", message)
		}
		// Whatever came before, the next frame is read exactly.
		if next, err := d.Decode(mediaMessage(data)); err != nil || !bytes.Equal(next.Audio, data) {
			t.Errorf("the next frame gave %q, %v", next.Audio, err)
		}
	})
}

func BenchmarkDecode(b *testing.B) {
	data := mediaMessage(make([]byte, 160))
	for name, read := range map[string]func([]byte) (Message, error){"usual": new(Decoder).Decode, "general": decode} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if _, err := read(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
