package contact

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// RuleStopped is the rule that the stop switch invokes.
const RuleStopped policy.Rule = "outreach.stopped"

const switchesSetting = "outreach"

// Switches say how much outreach may go, on every node. The zero value is off.
type Switches struct {
	// On lets the planner contact people.
	On bool `json:"on"`
	// PilotAddresses and PilotAccounts, if set, keep it to those numbers and addresses, and to so many accounts a day.
	PilotAddresses []string `json:"pilot_addresses,omitempty"`
	PilotAccounts  int      `json:"pilot_accounts,omitempty"`
	// Stopped halts all outreach, staff's own and reminders included. Replies, links and receipts still go.
	Stopped bool `json:"stopped"`
	// TextsPaused is set when Twilio says that our number is not registered for texts.
	TextsPaused bool `json:"texts_paused"`
}

// Mode returns stopped, off, pilot or on.
func (sw Switches) Mode() string {
	switch {
	case sw.Stopped:
		return "stopped"
	case !sw.On:
		return "off"
	case len(sw.PilotAddresses) > 0 || sw.PilotAccounts > 0:
		return "pilot"
	}
	return "on"
}

// Admits reports whether the planner may use an address, the stop switch aside.
func (sw Switches) Admits(address string, channel policy.Channel) bool {
	return sw.On && (channel != policy.SMS || !sw.TextsPaused) && (len(sw.PilotAddresses) == 0 || slices.Contains(sw.PilotAddresses, address))
}

// ReadSwitches returns the switches as they stand.
func ReadSwitches(tx *store.Tx) (sw Switches, err error) {
	text, err := tx.Setting(switchesSetting)
	if err == nil && text != "" {
		err = json.Unmarshal([]byte(text), &sw)
	}
	return sw, err
}

// Switches returns the switches as they stand.
func (s *Service) Switches(ctx context.Context) (Switches, error) {
	return store.Get(ctx, s.DB, ReadSwitches)
}

// ChangeSwitches applies a change, which binds all that has not yet left.
func (s *Service) ChangeSwitches(ctx context.Context, change func(*Switches)) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error { return changeSwitches(tx, s.Now(), change) })
}

func changeSwitches(tx *store.Tx, now time.Time, change func(*Switches)) error {
	if err := tx.Lock("outreach switches"); err != nil {
		return err
	}
	sw, err := ReadSwitches(tx)
	if err != nil {
		return err
	}
	change(&sw)
	text, err := json.Marshal(sw)
	if err != nil {
		return err
	}
	if err := tx.PutSetting(switchesSetting, string(text)); err != nil {
		return err
	}
	return tx.Log(store.Event{At: now, Kind: "outreach_switched", Detail: sw.Mode()})
}

// Suppress records that an address has opted out or is unreachable, and logs it for all who have it on file.
func (s *Service) Suppress(tx *store.Tx, p store.Permission) error {
	p.At = s.Now()
	if added, err := tx.AddPermission(p); err != nil || !added {
		return err
	}
	borrowers, err := tx.BorrowersAt(p.Address)
	for i := 0; i < len(borrowers) && err == nil; i++ {
		err = tx.Log(store.Event{At: p.At, Kind: string(p.Standing), BorrowerID: borrowers[i], Channel: p.Channel, Detail: string(p.Channel)})
	}
	return err
}

// SuppressAddress is Suppress for what staff have learnt, on every channel that an address has.
func (s *Service) SuppressAddress(ctx context.Context, address string, standing store.Standing) error {
	channels := []policy.Channel{policy.Voice, policy.SMS}
	if store.IsEmail(address) {
		channels = []policy.Channel{policy.Email}
	}
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		err := tx.Lock(address)
		for i := 0; i < len(channels) && err == nil; i++ {
			err = s.Suppress(tx, store.Permission{Address: address, Channel: channels[i], Standing: standing, Source: "staff"})
		}
		return err
	})
}

// AvoidTime records a time that an account's borrower finds inconvenient. With nil, it forgets them all.
func (s *Service) AvoidTime(ctx context.Context, accountID string, quiet *policy.Quiet) error {
	return s.note(ctx, accountID, "quiet_times_changed", func(tx *store.Tx, account store.Account) error {
		if quiet == nil {
			return tx.ClearQuietTimes(account.BorrowerID)
		}
		return tx.AddQuietTime(account.BorrowerID, *quiet)
	})
}

// RecordValidation records when an account's validation notice was sent.
func (s *Service) RecordValidation(ctx context.Context, accountID string, sent time.Time) error {
	return s.note(ctx, accountID, "validation_recorded", func(tx *store.Tx, _ store.Account) error { return tx.PutValidationNotice(accountID, sent) })
}

func (s *Service) note(ctx context.Context, accountID, kind string, record func(*store.Tx, store.Account) error) error {
	return s.DB.Write(ctx, func(tx *store.Tx) error {
		account, err := tx.LockAccount(accountID)
		if err != nil {
			return fmt.Errorf("account %q: %w", accountID, err)
		}
		if err := record(tx, account); err != nil {
			return err
		}
		return tx.Log(store.Event{At: s.Now(), Kind: kind, BorrowerID: account.BorrowerID, AccountID: accountID})
	})
}
