package payments

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
)

// Sweep does what has fallen due and needs no processor: it marks as unknown
// the charges that a crash left unfinished, retires links that ask too much,
// judges agreements and sends their reminders.
func (s *Service) Sweep(ctx context.Context) error {
	var stuck []store.Link
	var overAsked, toJudge []string
	err := s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		if stuck, err = tx.LinksIn(store.LinkCharging, s.Now().Add(-3*chargeTimeout)); err != nil {
			return err
		}
		if overAsked, err = tx.AccountsOverAsked(s.Now()); err != nil {
			return err
		}
		toJudge, err = tx.AccountsToJudge(s.Now())
		return err
	})
	for _, link := range stuck {
		err = errors.Join(err, s.DB.Write(ctx, func(tx *store.Tx) error { return s.giveUp(tx, link) }))
	}
	for _, id := range slices.Concat(overAsked, toJudge) {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err = errors.Join(err, s.DB.Write(ctx, func(tx *store.Tx) error {
			if _, err := tx.LockAccount(id); err != nil {
				return err
			}
			return s.review(tx, id)
		}))
	}
	return err
}

func (s *Service) giveUp(tx *store.Tx, seen store.Link) error {
	b, err := lockLink(tx, seen.ID)
	if err != nil || b.Status != store.LinkCharging || !b.UpdatedAt.Equal(seen.UpdatedAt) {
		return err
	}
	unfinished, err := tx.UnfinishedCheckouts(b.AccountID)
	if err != nil || slices.ContainsFunc(unfinished, func(c store.Checkout) bool { return c.LinkID == b.ID }) {
		return err // a delayed method takes days
	}
	return s.markUnknown(tx, b, mayHaveGone(b))
}

const (
	// processorTime keeps a slow processor from starving the sweeps that follow.
	processorTime      = 15 * time.Second
	lookAtOpenEvery    = 5 * time.Minute
	lookAtPendingEvery = time.Hour
	catchUpEvery       = 10 * time.Minute
	// newsLife is how long the processor keeps its news.
	newsLife = 30 * day
	// caughtUpSetting is the moment up to which all news has been heard.
	caughtUpSetting = "checkout_news"
)

// SweepCheckouts expires the sessions of links that can no longer be paid, and catches up on news that no webhook brought.
func (s *Service) SweepCheckouts(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, processorTime)
	defer cancel()
	var unwanted, quiet []store.Checkout
	err := s.DB.Read(ctx, func(tx *store.Tx) (err error) {
		unwanted, quiet, err = s.sortCheckouts(tx)
		return err
	})
	for _, c := range unwanted {
		err = errors.Join(err, s.ask(ctx, s.Checkouts.Expire, c))
	}
	err = errors.Join(err, s.catchUp(ctx))
	for i := 0; i < len(quiet) && ctx.Err() == nil; i++ {
		err = errors.Join(err, s.ask(ctx, s.Checkouts.Look, quiet[i]))
	}
	return err
}

func (s *Service) sortCheckouts(tx *store.Tx) (unwanted, quiet []store.Checkout, err error) {
	open, err := tx.CheckoutsIn(store.CheckoutOpen, s.Now())
	if err != nil {
		return nil, nil, err
	}
	for _, c := range open {
		b, err := lockLink(tx, c.LinkID)
		if err != nil {
			return nil, nil, err
		}
		switch standing, err := s.standing(tx, b); {
		case err != nil:
			return nil, nil, err
		case standing != Payable && standing != Expired: // whoever pressed Pay in time may finish
			unwanted = append(unwanted, c)
		case s.Now().Sub(c.CheckedAt) >= lookAtOpenEvery:
			quiet = append(quiet, c)
		}
	}
	pending, err := tx.CheckoutsIn(store.CheckoutPending, s.Now().Add(-lookAtPendingEvery))
	return unwanted, append(quiet, pending...), err
}

// catchUp replays up to a day of news, so that a long outage is made up over several sweeps.
func (s *Service) catchUp(ctx context.Context) error {
	now := s.Now()
	var stored string
	err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
		stored, err = tx.FixSetting(caughtUpSetting, now.Format(time.RFC3339))
		return err
	})
	if err != nil {
		return err
	}
	from, err := time.Parse(time.RFC3339, stored)
	if err != nil || now.Sub(from) < catchUpEvery {
		return err
	}
	to := from.Add(min(day, now.Sub(from)))
	// The overlap allows for the two clocks, and for news that is listed late.
	if err := s.Checkouts.Replay(ctx, from.Add(-catchUpEvery), to, s.Hear); err != nil {
		return err
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		return errors.Join(tx.PutSetting(caughtUpSetting, to.Format(time.RFC3339)), tx.ForgetStrayClawbacks(to.Add(-newsLife)))
	})
}
