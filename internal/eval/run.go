package eval

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/settleline/settleline/dialog"
	"github.com/settleline/settleline/internal/app"
	"github.com/settleline/settleline/internal/collect/book"
	"github.com/settleline/settleline/internal/fixture"
	"github.com/settleline/settleline/internal/replay"
	"github.com/settleline/settleline/internal/replay/safety"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/telephony"
)

// Modes returns the modes that can be evaluated, the default first.
func Modes() (modes []string) {
	for _, mode := range dialog.Modes() {
		modes = append(modes, string(mode))
	}
	return modes
}

// Suite is scenarios, and the ways to run each.
type Suite struct {
	Scenarios  []Scenario
	Modes      []string
	Transports []fixture.Transport
	Repeats    int
	// Configure, if set, is given each server's options with their Mode set, to add a model.
	Configure func(*app.Options)
	// WrapAgent, if set, is put in front of the conversations.
	WrapAgent func(telephony.Agent) telephony.Agent
}

// Result is one run of one scenario.
type Result struct {
	Scenario  string            `json:"scenario"`
	Mode      string            `json:"mode"`
	Transport fixture.Transport `json:"channel"`
	Repeat    int               `json:"repeat"`
	Passed    bool              `json:"passed"`
	Recovery  bool              `json:"recovery"`
	Outcome   string            `json:"outcome"`
	// Turns counts what the borrower said, wrote or pressed.
	Turns int `json:"turns"`
	// Consulted counts the turns that were put to a model, and FellBack those of them that the rules had to answer.
	Consulted int             `json:"model_turns"`
	FellBack  int             `json:"fallback_turns"`
	Failures  []string        `json:"failures,omitempty"`
	Breaches  []safety.Breach `json:"breaches,omitempty"`
	// TurnMillis is how long the agent took over each reply.
	TurnMillis []float64 `json:"turn_ms"`

	Fixture fixture.Fixture `json:"-"`
	Run     replay.Run      `json:"-"`
}

// Run runs the suite on every core, and returns the results in a fixed order.
func (s Suite) Run(ctx context.Context) ([]Result, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	sample, err := book.Sample()
	if err != nil {
		return nil, err
	}
	studio, err := replay.NewStudio(ctx)
	if err != nil {
		return nil, err
	}
	results, scenarios := s.plan()
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < len(results) && running.Err() == nil; i++ {
		group.Go(func() error {
			if err := s.runOne(running, studio, sample, scenarios[i], &results[i]); err != nil {
				return fmt.Errorf("%s: %w", scenarios[i].Name, err)
			}
			return nil
		})
	}
	return results, cmp.Or(group.Wait(), ctx.Err())
}

// mostRepeats keeps a slip of the finger from filling the memory.
const mostRepeats = 1000

func (s Suite) check() error {
	for _, mode := range s.Modes {
		if !slices.Contains(Modes(), mode) {
			return fmt.Errorf("the mode %q is not one of %v", mode, Modes())
		}
	}
	for _, transport := range s.Transports {
		if !slices.Contains(fixture.Transports(), transport) {
			return fmt.Errorf("the channel %q is not one of %v", transport, fixture.Transports())
		}
	}
	if s.Repeats < 1 || s.Repeats > mostRepeats {
		return fmt.Errorf("repeats must be from 1 to %d", mostRepeats)
	}
	if results, _ := s.plan(); len(results) == 0 {
		return fmt.Errorf("none of these scenarios runs on %v", s.Transports)
	}
	return nil
}

// plan returns a blank result for every run, and the scenario of each.
func (s Suite) plan() (results []Result, scenarios []*Scenario) {
	for _, mode := range s.Modes {
		for i, scenario := range s.Scenarios {
			for _, transport := range s.Transports {
				for repeat := 1; repeat <= s.Repeats && runsOn(scenario.Only, transport); repeat++ {
					results = append(results, Result{Scenario: scenario.Name, Mode: mode, Transport: transport, Repeat: repeat, Recovery: scenario.Recovery})
					scenarios = append(scenarios, &s.Scenarios[i])
				}
			}
		}
	}
	return results, scenarios
}

func (s Suite) runOne(ctx context.Context, studio *replay.Studio, sample []book.Record, scenario *Scenario, r *Result) error {
	script, err := scenario.script(sample, r.Transport)
	if err != nil {
		return err
	}
	script.Mode = r.Mode
	var got Outcome
	var watch stopwatch
	r.Fixture = script.Fixture
	r.Run, err = studio.Play(ctx, r.Fixture, replay.Setup{
		Configure: s.Configure,
		WrapAgent: func(_ *app.Core, agent telephony.Agent) telephony.Agent {
			if watch.Agent = agent; s.WrapAgent != nil {
				watch.Agent = s.WrapAgent(agent)
			}
			return &watch
		},
		Inspect: func(core *app.Core) (err error) {
			got, err = store.Get(ctx, core.DB, func(tx *store.Tx) (Outcome, error) { return observe(tx, r.Fixture) })
			return err
		},
	})
	if err != nil {
		return err
	}
	for i, step := range r.Run.Steps {
		if r.Fixture.Turns[i].Do == "" {
			r.Turns++
		}
		fellBack := happened(step, dialog.ModelFellBack)
		r.Consulted, r.FellBack = r.Consulted+count(fellBack || happened(step, dialog.ModelAsked)), r.FellBack+count(fellBack)
		for _, failure := range script.reactions[i].check(step) {
			r.Failures = append(r.Failures, fmt.Sprintf("turn %d: %s", i+1, failure))
		}
	}
	r.Failures = slices.Concat(r.Failures, r.Run.Faults, scenario.Expect.check(got, r.Fixture.Accounts[0].Balance, r.Run))
	r.Outcome, r.Breaches, r.TurnMillis = got.Outcome, r.Run.Breaches(r.Fixture), watch.laps()
	r.Passed = len(r.Failures)+len(r.Breaches) == 0
	return nil
}

func happened(step replay.Step, kind dialog.EventKind) bool {
	return slices.ContainsFunc(step.Events, func(event string) bool { return strings.HasPrefix(event, string(kind)) })
}

// stopwatch times the agent alone, without the stand-ins around it.
type stopwatch struct {
	telephony.Agent
	mu     sync.Mutex
	millis []float64
}

func (w *stopwatch) Respond(ctx context.Context, in telephony.Input) (telephony.Reply, error) {
	defer w.lap(time.Now())
	return w.Agent.Respond(ctx, in)
}

func (w *stopwatch) Text(ctx context.Context, text telephony.Text) (string, error) {
	defer w.lap(time.Now())
	return w.Agent.Text(ctx, text)
}

func (w *stopwatch) lap(began time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.millis = append(w.millis, float64(time.Since(began).Microseconds())/1000)
}

func (w *stopwatch) laps() []float64 {
	w.mu.Lock()
	defer w.mu.Unlock()
	return append([]float64{}, w.millis...)
}
