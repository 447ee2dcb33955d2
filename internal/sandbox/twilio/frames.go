package twilio

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
)

// command is a message from the server: audio to play, a mark, or a clear.
type command struct {
	event string
	audio []byte
	mark  string
}

// parseCommand accepts exactly the documented keys. It reads maps, since decoding into structs ignores case.
func parseCommand(data []byte, streamSID string) (command, error) {
	invalid := func(why string) (command, error) { return command{}, faultf(31951, "%s: %.200s", why, data) }
	var top map[string]json.RawMessage
	var cmd command
	var sid string
	if json.Unmarshal(data, &top) != nil || json.Unmarshal(top["event"], &cmd.event) != nil {
		return invalid("not a JSON object with an event")
	}
	if json.Unmarshal(top["streamSid"], &sid) != nil || sid != streamSID {
		return invalid("wrong streamSid")
	}
	if cmd.event == "clear" && len(top) == 2 {
		return cmd, nil
	}
	key, known := map[string]string{"media": "payload", "mark": "name"}[cmd.event]
	var body map[string]string
	if !known || len(top) != 3 || json.Unmarshal(top[cmd.event], &body) != nil || len(body) != 1 || body[key] == "" {
		return invalid("unknown event, or a missing or extra field")
	}
	if cmd.event == "mark" {
		cmd.mark = body[key]
		return cmd, nil
	}
	var err error
	if cmd.audio, err = base64.StdEncoding.DecodeString(body[key]); err != nil {
		return invalid("the payload is not base64")
	}
	if bytes.HasPrefix(cmd.audio, []byte("RIFF")) {
		return invalid("the payload has a WAV header")
	}
	return cmd, nil
}

// send needs the lock. It queues an event whose body is JSON.
func (s *stream) send(event string, body []byte) {
	s.sequence++
	s.outbox = append(s.outbox,
		fmt.Appendf(nil, `{"event":%[1]q,"sequenceNumber":"%[2]d",%[1]q:%[3]s,"streamSid":%[4]q}`, event, s.sequence, body, s.sid))
}

func (s *stream) sendFields(event string, fields map[string]string) {
	body, _ := json.Marshal(fields) // Strings always marshal.
	s.send(event, body)
}

func (s *stream) sendMedia(frame []byte) {
	body := []byte(`{"track":"inbound","chunk":"` + strconv.Itoa(s.frames+1) +
		`","timestamp":"` + strconv.Itoa(s.frames*frameBytes/bytesPerMilli) + `","payload":"`)
	s.send("media", append(base64.StdEncoding.AppendEncode(body, frame), `"}`...))
}

// start needs the lock.
func (s *stream) start(verb *node) {
	parameters := map[string]string{}
	for _, p := range verb.children {
		parameters[p.attrs["name"]] = p.attrs["value"]
	}
	custom, _ := json.Marshal(parameters) // Strings always marshal.
	s.outbox = append(s.outbox, []byte(`{"event":"connected","protocol":"Call","version":"1.0.0"}`))
	s.send("start", fmt.Appendf(nil, `{"accountSid":%q,"streamSid":%q,"callSid":%q,"tracks":["inbound"],`+
		`"mediaFormat":{"encoding":"audio/x-mulaw","sampleRate":8000,"channels":1},"customParameters":%s}`,
		s.call.t.cfg.AccountSID, s.sid, s.call.sid, custom))
}
