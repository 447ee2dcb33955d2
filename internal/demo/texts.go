package demo

import (
	"context"
	"fmt"
	"strings"
)

const texterAccount = "ACC2004"

func (s *stage) playTexts(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, sampleLimit)
	defer cancel()
	texter, err := s.cast(ctx, texterAccount)
	if err != nil {
		return err
	}
	s.out.heading(fmt.Sprintf("By text: %s owes %s", texter.Name, texter.owed))
	if err := s.textUntilLink(ctx, texter); err != nil {
		return err
	}
	if err := s.payByLink(ctx, texter); err != nil {
		return err
	}
	return s.showBalance(ctx, texter)
}

func (s *stage) textUntilLink(ctx context.Context, texter *borrower) error {
	next := answer{words: "Hi, I'd like to pay my bill"}
	for range mostTurns {
		s.out.borrower(texter.firstName(), next.words)
		reply, err := texter.phone.Text(ctx, next.words)
		if err != nil {
			return err
		}
		s.out.agent("Agent", reply, 0)
		if strings.Contains(reply, "Your link for") {
			return nil
		}
		if next, err = texter.answer(reply, texter.writtenCues()); err != nil {
			return err
		}
	}
	return fmt.Errorf("no link after %d texts", mostTurns)
}
