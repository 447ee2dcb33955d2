package demo

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/settleline/settleline/internal/collect/contact"
	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/simulate"
	"github.com/settleline/settleline/internal/synthetic"
)

// switchboard sends to the simulated borrowers while days are being skipped.
// Otherwise calls and texts go to the stand-in Twilio, and email to the terminal.
type switchboard struct {
	world    *simulate.World
	twilio   contact.Carrier
	skipping atomic.Bool

	printing sync.Mutex
	out      *printer
}

func (s *stage) openSwitchboard(context.Context) error {
	world, err := simulate.NewWorld(s.core, s.accounts, synthetic.Population(len(s.accounts), 1), s.clock.set)
	if err != nil {
		return err
	}
	s.onClose(world.Close)
	s.board = &switchboard{world: world, twilio: s.core.Contact.Carrier, out: s.out}
	s.core.Contact.Carrier, s.core.Contact.Mailer, s.core.Contact.Pace = s.board, s.board, contact.Pace{}
	return nil
}

func (b *switchboard) carrier() contact.Carrier {
	if b.skipping.Load() {
		return b.world
	}
	return b.twilio
}

func (b *switchboard) Call(ctx context.Context, to, ref string) (string, error) {
	return b.carrier().Call(ctx, to, ref)
}

func (b *switchboard) Text(ctx context.Context, to, body, ref string, validFor time.Duration) (string, error) {
	return b.carrier().Text(ctx, to, body, ref, validFor)
}

func (b *switchboard) Send(ctx context.Context, m mail.Message) (string, error) {
	if b.skipping.Load() {
		return b.world.Send(ctx, m)
	}
	b.printing.Lock()
	defer b.printing.Unlock()
	b.out.event("Email", "To "+m.To+": "+m.Text)
	return m.Ref, nil
}

// skip lets days pass with automatic outreach on, and says what they brought.
func (s *stage) skip(ctx context.Context, days int) (string, error) {
	if !s.board.skipping.CompareAndSwap(false, true) {
		return "", errors.New("the clock is already running ahead")
	}
	defer s.board.skipping.Store(false)
	from := s.clock.now()
	if err := s.board.world.Advance(ctx, time.Duration(days)*24*time.Hour); err != nil {
		return "", err
	}
	worked, err := s.core.Planner.Days(ctx, from, s.clock.now())
	contacts := 0
	for _, day := range worked {
		contacts += day.Contacts
	}
	return fmt.Sprintf("It is now %s. The planner made %d contacts, which simulated borrowers answered or ignored.", s.clock.now().Format("January 2"), contacts), err
}
