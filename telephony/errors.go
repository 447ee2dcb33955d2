package telephony

import (
	"errors"
	"fmt"
)

// What a failed send means for the sender. Any other error from a Client is a
// refusal: nothing was sent.
var (
	// ErrBusy means that nothing was sent, and that it is safe to try later.
	ErrBusy = errors.New("telephony: Twilio is busy")
	// ErrOptedOut means that the recipient has told Twilio to stop our texts.
	ErrOptedOut = errors.New("telephony: the recipient has opted out")
	// ErrUnreachable means that the number is invalid or cannot take texts.
	ErrUnreachable = errors.New("telephony: the number cannot be reached")
	// ErrOutcomeUnknown means that it may have been sent. Do not send it again:
	// wait for a status callback with its reference.
	ErrOutcomeUnknown = errors.New("telephony: the outcome is unknown")
)

// Err returns why the text was not delivered, or nil if it has not failed.
// It matches ErrOptedOut, ErrUnreachable or ErrBusy where one of them applies.
func (s TextStatus) Err() error {
	if s.Status != "failed" && s.Status != "undelivered" {
		return nil
	}
	return classify(s.ErrorCode, fmt.Errorf("text %s with Twilio error %d", s.Status, s.ErrorCode))
}

// classify adds to err the sentinel for Twilio's error code, if there is one.
func classify(code int, err error) error {
	switch code {
	case 21610:
		return fmt.Errorf("%w: %w", ErrOptedOut, err)
	case 13223, 13224, 21211, 21214, 21217, 21614, 30005, 30006:
		return fmt.Errorf("%w: %w", ErrUnreachable, err)
	case 20429, 21611, 30001:
		return fmt.Errorf("%w: %w", ErrBusy, err)
	}
	return err
}
