package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
)

// bench is one run of the comparison.
type bench struct {
	options
	dir   string
	clips map[kind][]clip
	// name is a caller giving their name.
	name      clip
	speech    *standIn
	speechURL string
}

// entrant is a server, and what is asked of it.
type entrant struct {
	name    string
	start   func(context.Context) (*server, error)
	answers []clip
	// A lone call takes loneTurns before the crowd of calls arrives.
	calls, loneTurns int
}

func (b *bench) entrants() []entrant {
	zips, pauses := first(b.answers, b.clips[zipCode]), withPauses(first(b.pauses, b.clips[zipCode]))
	all := slices.Concat(zips, first(b.answers, b.clips[birthDate]), pauses)
	if b.url != "" {
		running := func(context.Context) (*server, error) { return &server{url: b.url, pid: b.pid, stop: func() {}}, nil }
		return []entrant{{b.url, running, all, b.peerCalls, b.turns}}
	}
	settleline := func(ctx context.Context) (*server, error) { return b.startSettleline(ctx, "openai", all) }
	return slices.DeleteFunc([]entrant{
		{ours, settleline, all, b.calls, b.turns},
		{peer, b.startPipecat, all, b.peerCalls, 1},
		{"Floor", b.startFloor, slices.Concat(zips, pauses), b.calls, 1},
	}, func(e entrant) bool {
		return !slices.Contains(b.servers, strings.ToLower(e.name)) || e.name == peer && b.python == "" || !b.takes("crowd") && !b.takes("gaps")
	})
}

func (b *bench) takes(part string) bool { return slices.Contains(b.parts, part) }

// measure carries on past a server that fails.
func (b *bench) measure(ctx context.Context) (found report, err error) {
	for _, e := range b.entrants() {
		r := result{name: e.name}
		if failed := b.measureServer(ctx, e, &r); failed != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", e.name, failed))
		}
		found.servers = append(found.servers, r)
	}
	if b.takes("local") && b.url == "" {
		var failed error
		if found.local, failed = b.verifyLocally(ctx); failed != nil {
			err = errors.Join(err, fmt.Errorf("local speech: %w", failed))
		}
	}
	return found, err
}

func (b *bench) measureServer(ctx context.Context, e entrant, r *result) error {
	s, err := e.start(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	var errCrowd error
	// The crowd goes first, while the server's memory has held nothing but one call.
	if b.takes("crowd") {
		log.Printf("%s: a lone call, then %d at once", e.name, e.calls)
		b.speech.listening.Store(false)
		r.lone, r.crowd, errCrowd = b.loneThenCrowd(ctx, s, e)
	}
	if b.takes("gaps") {
		log.Printf("%s: %d answers", e.name, len(e.answers))
		b.speech.listening.Store(true)
		r.answers, err = b.playAnswers(ctx, s, e.answers, 1)
		r.transcriptions, r.overruns = b.speech.transcriptions.Swap(0), b.speech.overruns.Swap(0)
	}
	return errors.Join(errCrowd, err)
}

func (b *bench) loneThenCrowd(ctx context.Context, s *server, e entrant) (lone, crowd crowded, err error) {
	words := b.clips[zipCode][0]
	if lone, err = holdCrowd(ctx, s, words, len(e.answers), 1, e.loneTurns); err != nil {
		return lone, crowd, err
	}
	crowd, err = holdCrowd(ctx, s, words, len(e.answers), e.calls, b.turns)
	return lone, crowd, err
}

func (b *bench) verifyLocally(ctx context.Context) ([]answered, error) {
	clips := slices.Concat(b.clips[zipCode], b.clips[birthDate])
	log.Printf("%s with local speech: %d answers", ours, len(clips))
	s, err := b.startSettleline(ctx, "local", clips)
	if err != nil {
		return nil, err
	}
	defer s.stop()
	return b.playAnswers(ctx, s, clips, b.crowding)
}
