package demo

import (
	"context"

	"github.com/settleline/settleline/internal/collect/access"
	"github.com/settleline/settleline/internal/console"
)

// showConsole prints a link that signs one browser in as an admin, so that the demo needs no password.
func (s *stage) showConsole(ctx context.Context) error {
	token, err := s.core.Access().Invite(ctx, "demo", access.Admin)
	if err != nil {
		return err
	}
	s.out.paragraph("Watch from the staff console. This link signs you in once.")
	s.out.link(console.SignInLink(urlOf(s.staff.Addr()), token))
	return nil
}
