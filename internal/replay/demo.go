package replay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/sandbox/twilio"
)

const (
	// Route is where a demo mounts Handler.
	Route = "/replay"
	// greeting is how that route answers a GET, and so how a demo is known.
	greeting    = "This is a Settleline demo. It plays fixtures through a stand-in for Twilio.\n"
	fixtureType = "application/yaml"
)

// Handler plays a posted fixture through a demo's stand-in Twilio, as a new
// borrower each time, and answers with the Run in JSON.
func Handler(core *app.Core, tw *twilio.Twilio) http.Handler {
	pages := chi.NewRouter()
	core.PaymentPage().Routes(pages)
	return http.NewCrossOriginProtection().Handler(&demo{stage: stage{core: core, twilio: tw, pages: pages}})
}

type demo struct {
	stage
	// playing keeps runs apart, since the stand-in has one list of faults.
	playing sync.Mutex
}

func (d *demo) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		_, _ = io.WriteString(w, greeting)
		return
	}
	if r.Method != http.MethodPost || r.Header.Get("Content-Type") != fixtureType {
		http.Error(w, "POST a fixture as "+fixtureType, http.StatusBadRequest)
		return
	}
	f, err := fixture.Read(r.Body)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	// The payment page has a router of its own, which must not see the routing of this request.
	run, err := d.playAfresh(context.WithValue(r.Context(), chi.RouteCtxKey, nil), f)
	if err != nil {
		http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(run) // the client has gone
}

func (d *demo) playAfresh(ctx context.Context, f fixture.Fixture) (Run, error) {
	d.playing.Lock()
	defer d.playing.Unlock()
	alias, err := d.newAlias(ctx, f)
	if err != nil {
		return Run{}, err
	}
	fresh := alias.apply(f)
	if err := furnish(ctx, d.core, fresh); err != nil {
		return Run{}, err
	}
	run := d.play(ctx, fresh)
	alias.undo(&run)
	run.Notes = []string{"a demo plays under its own policy, wording, speech and clock (now " + d.core.Now().Format("Monday 2 January") + ")"}
	return run, nil
}

// Demo is a running demo. Only its replay route is ever requested, which no
// server that reaches the real Twilio has.
type Demo struct {
	route  string
	client *http.Client
}

// Dial checks that a demo is at an address, before any fixture is sent there.
func Dial(ctx context.Context, address string) (*Demo, error) {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	base, err := url.Parse(address)
	if err != nil || base.Host == "" {
		return nil, fmt.Errorf("%q is not a web address", address)
	}
	d := &Demo{
		route:  (&url.URL{Scheme: base.Scheme, Host: base.Host, Path: Route}).String(),
		client: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
	}
	ctx, cancel := context.WithTimeout(ctx, turnLimit/12)
	defer cancel()
	_, answer, err := d.request(ctx, http.MethodGet, nil)
	if err != nil {
		return nil, fmt.Errorf("no demo answers at %s: %w", address, err)
	}
	if string(answer) != greeting {
		return nil, fmt.Errorf("%s is not a demo, so nothing was played. Give the browser phone's address, which \"settleline demo\" prints; "+
			"fixtures are never played at a server that can reach the real Twilio", address)
	}
	return d, nil
}

// Play has the demo play a fixture.
func (d *Demo) Play(ctx context.Context, f fixture.Fixture) (run Run, err error) {
	source, err := f.Marshal()
	if err != nil {
		return run, err
	}
	status, answer, err := d.request(ctx, http.MethodPost, source)
	if err != nil {
		return run, err
	}
	if status != http.StatusOK {
		return run, errors.New("the demo refused it: " + strings.TrimSpace(string(answer)))
	}
	err = json.Unmarshal(answer, &run)
	return run, err
}

func (d *Demo) request(ctx context.Context, method string, body []byte) (status int, answer []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, d.route, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	request.Header.Set("Content-Type", fixtureType)
	response, err := d.client.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	answer, err = io.ReadAll(io.LimitReader(response.Body, 4*fixture.Largest))
	return response.StatusCode, answer, err
}
