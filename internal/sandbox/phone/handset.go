package phone

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/gorilla/websocket"

	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const (
	maxMessage = 16 << 10
	maxWaiting = 64
)

// command is a text message from the page. Binary messages, both ways, are mu-law.
type command struct{ Do, Text string }

// event is a text message to the page.
type event struct {
	Kind  string `json:"kind"`
	Text  string `json:"text,omitempty"`
	Lines []Line `json:"lines,omitempty"`
}

// handset joins one page to one borrower's phone.
type handset struct {
	cfg      Config
	borrower Borrower
	phone    *twilio.Phone
	conn     *websocket.Conn

	call    atomic.Pointer[twilio.Call]
	workers sync.WaitGroup
	writing sync.Mutex
}

func (h *handset) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer h.workers.Wait()
	defer cancel()
	context.AfterFunc(ctx, func() { h.conn.Close() })
	// Commands wait their turn apart from the reader, so that the microphone and hanging up never do.
	commands := make(chan command, maxWaiting)
	defer close(commands)
	h.workers.Go(func() {
		for cmd := range commands {
			h.complain(h.obey(ctx, cmd))
		}
	})
	h.workers.Go(func() { h.watchThread(ctx) })
	h.workers.Go(func() { h.watchRings(ctx) })
	h.conn.SetReadLimit(maxMessage)
	for {
		kind, data, err := h.conn.ReadMessage()
		var cmd command
		if err != nil || kind == websocket.TextMessage && json.Unmarshal(data, &cmd) != nil {
			return
		}
		switch call := h.call.Load(); {
		case kind == websocket.BinaryMessage && call != nil:
			call.Microphone(data)
		case cmd.Do == "hangUp" && call != nil:
			h.complain(call.HangUp(ctx))
		case kind == websocket.TextMessage:
			commands <- cmd
		}
	}
}

func (h *handset) obey(ctx context.Context, cmd command) (err error) {
	switch call := h.call.Load(); {
	case cmd.Do == "text":
		_, err = h.phone.Text(ctx, cmd.Text)
	case cmd.Do == "callMe" && h.cfg.CallMe != nil:
		err = h.cfg.CallMe(ctx, h.borrower)
	case cmd.Do == "textMe" && h.cfg.TextMe != nil:
		err = h.cfg.TextMe(ctx, h.borrower)
	case cmd.Do == "skipWeek" && h.cfg.SkipWeek != nil:
		var news string
		news, err = h.cfg.SkipWeek()
		h.sendBalance(ctx)
		h.send(event{Kind: "skipped", Text: news})
	case cmd.Do == "dial" && call == nil:
		h.take(ctx, h.phone.Dial())
	case call == nil:
		err = errors.New("there is no call in progress")
	case cmd.Do == "answer":
		err = call.Answer(ctx, twilio.Person)
	case cmd.Do == "key":
		err = call.Tap(ctx, cmd.Text)
	case cmd.Do == "say":
		h.send(event{Kind: "caption", Lines: []Line{{twilio.Borrower, cmd.Text}}})
		err = call.Say(ctx, cmd.Text)
	case cmd.Do == "silence":
		err = call.StaySilent(ctx)
	}
	return err
}

func (h *handset) watchThread(ctx context.Context) {
	for seen := 0; ; {
		h.sendBalance(ctx)
		thread, err := h.phone.WaitThread(ctx, seen+1)
		if err != nil {
			return
		}
		var lines []Line
		for _, m := range thread[seen:] {
			lines = append(lines, Line{m.Sender, m.Body})
		}
		h.send(event{Kind: "texts", Lines: lines})
		seen = len(thread)
	}
}

func (h *handset) sendBalance(ctx context.Context) {
	if h.cfg.Balance == nil {
		return
	}
	balance, err := h.cfg.Balance(ctx, h.borrower)
	if h.complain(err); err == nil {
		h.send(event{Kind: "balance", Text: balance})
	}
}

func (h *handset) complain(err error) {
	if err != nil {
		h.send(event{Kind: "error", Text: err.Error()})
	}
}

func (h *handset) send(e event) {
	data, _ := json.Marshal(e) // Strings always marshal.
	h.write(websocket.TextMessage, data)
}

func (h *handset) write(kind int, data []byte) {
	h.writing.Lock()
	defer h.writing.Unlock()
	_ = h.conn.WriteMessage(kind, data) // The reader notices a broken connection.
}
