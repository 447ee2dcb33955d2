package payments

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// CheckoutProcessor takes payments on a page of its own, so that no card reaches this server.
type CheckoutProcessor interface {
	// Open makes one session for an order, however often it is asked.
	Open(ctx context.Context, order Order) (Session, error)
	Look(ctx context.Context, sessionID string) (Session, error)
	// Expire ends a session unless it has ended otherwise, and returns it as it then stands.
	Expire(ctx context.Context, sessionID string) (Session, error)
	// Replay gives hear all the news from one moment to another.
	Replay(ctx context.Context, from, to time.Time, hear func(context.Context, News) error) error
}

// Order asks for a session.
type Order struct {
	CheckoutID string
	// Token is that of the link to which the payer comes back.
	Token           string
	Amount          policy.Money
	CommissionMinor int64
	ExpiresAt       time.Time
}

// Session is a checkout as the processor knows it.
type Session struct {
	ID, CheckoutID, URL, PaymentID string
	Status                         store.CheckoutStatus
	Amount                         policy.Money
}

const (
	checkoutLife = time.Hour
	// A checkout is offered again only with time left to pay in, and an order
	// repeated only while it is above Stripe's shortest life of 30 minutes.
	leastTimeToPay   = 10 * time.Minute
	leastTimeToOrder = 35 * time.Minute
	checkoutTimeout  = 15 * time.Second
)

// Checkout returns the address of the processor's page for a link. However
// many ask, an account has one such page open at a time. With no address it
// returns the bill, and ErrNotCharged if the processor failed.
func (s *Service) Checkout(ctx context.Context, token string) (address string, shown Bill, err error) {
	opened, err, _ := s.presses.Do(token, func() (any, error) {
		shared, cancel := context.WithTimeout(context.WithoutCancel(ctx), checkoutTimeout)
		defer cancel()
		return s.openCheckout(shared, token)
	})
	if address, _ = opened.(string); err == nil && address != "" {
		return address, Bill{}, nil
	}
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		s.Logger.Error("a checkout could not be opened", "error", err)
	}
	shown, err = s.billAfter(ctx, token, ErrNotCharged)
	return "", shown, err
}

// openCheckout works towards a link's open checkout, one request to the
// processor at a time. It returns no address if the link cannot be paid.
func (s *Service) openCheckout(ctx context.Context, token string) (address string, err error) {
	const mostSteps = 4 // expire two others, open ours, and see that it is still wanted
	for range mostSteps {
		var b bill
		var next store.Checkout
		err := s.DB.Write(ctx, func(tx *store.Tx) (err error) {
			if b, err = lockToken(tx, token); err == nil {
				next, err = s.nextCheckout(tx, b)
			}
			return err
		})
		switch {
		case err != nil || next.ID == "":
			return "", err
		case next.Status == store.CheckoutNew:
			err = s.order(ctx, token, b, next)
		case s.serves(next, b):
			return next.URL, nil
		default:
			err = s.ask(ctx, s.Checkouts.Expire, next)
		}
		if err != nil {
			return "", err
		}
	}
	return "", errors.New("the processor's sessions did not settle")
}

// nextCheckout returns the account's unfinished checkout, which is a new one
// for the link if there was none. It returns nothing if the link cannot be paid.
func (s *Service) nextCheckout(tx *store.Tx, b bill) (none store.Checkout, err error) {
	if standing, err := s.standing(tx, b); err != nil || standing != Payable {
		return none, err
	}
	unfinished, err := tx.UnfinishedCheckouts(b.AccountID)
	if err != nil {
		return none, err
	}
	for _, c := range unfinished {
		if c.Status != store.CheckoutNew || s.serves(c, b) {
			return c, nil
		}
		c.Status = store.CheckoutExpired // nobody was given its address
		if err := tx.PutCheckout(c); err != nil {
			return none, err
		}
	}
	c := store.Checkout{
		ID: store.NewID(), LinkID: b.ID, Status: store.CheckoutNew, ExpiresAt: s.Now().Add(checkoutLife), CheckedAt: s.Now(),
		CommissionMinor: b.Amount.Minor * int64(math.Round(s.CommissionPercent*100)) / (100 * 100),
	}
	return c, tx.PutCheckout(c)
}

func (s *Service) serves(c store.Checkout, b bill) bool {
	left := c.ExpiresAt.Sub(s.Now())
	return c.LinkID == b.ID && (left > leastTimeToOrder || c.Status == store.CheckoutOpen && left > leastTimeToPay)
}

// order asks for a new checkout's session. One that fails is given up, since
// the processor would answer the same order with the same failure.
func (s *Service) order(ctx context.Context, token string, b bill, c store.Checkout) error {
	session, err := s.Checkouts.Open(ctx, Order{CheckoutID: c.ID, Token: token, Amount: b.Amount, CommissionMinor: c.CommissionMinor, ExpiresAt: c.ExpiresAt})
	if err == nil {
		session.CheckoutID = c.ID
		return s.Hear(ctx, News{Session: &session})
	}
	return errors.Join(err, s.DB.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		_, c, err := lockCheckout(tx, c)
		if err != nil || c.Status != store.CheckoutNew {
			return err
		}
		c.Status = store.CheckoutExpired
		return tx.PutCheckout(c)
	}))
}

// ask makes a request about a checkout's session, and acts on the answer.
func (s *Service) ask(ctx context.Context, request func(context.Context, string) (Session, error), c store.Checkout) error {
	session, err := request(ctx, c.SessionID)
	if err != nil {
		return err
	}
	return s.Hear(ctx, News{Session: &session})
}

// Returned is Bill for a payer who has come back from the processor's page.
// That proves nothing, so the processor is asked.
func (s *Service) Returned(ctx context.Context, token string) (Bill, error) {
	unfinished, err := store.Get(ctx, s.DB, func(tx *store.Tx) ([]store.Checkout, error) {
		link, err := tx.LinkByToken(token)
		if err != nil {
			return nil, err
		}
		return tx.UnfinishedCheckouts(link.AccountID)
	})
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return Bill{}, err
	}
	asking, cancel := context.WithTimeout(ctx, checkoutTimeout)
	defer cancel()
	var unanswered error
	for _, c := range unfinished {
		if c.Status == store.CheckoutOpen {
			unanswered = errors.Join(unanswered, s.ask(asking, s.Checkouts.Look, c))
		}
	}
	shown, err := s.Bill(ctx, token)
	if unanswered != nil && shown.Standing != Paid {
		s.Logger.Warn("a checkout could not be looked up", "error", unanswered)
		shown.Standing = Working
	}
	return shown, err
}
