package app

import (
	"context"

	"github.com/go-chi/chi/v5"

	"github.com/settleline/settleline/internal/outreach"
)

// outreachParts is what automatic outreach adds to a core.
type outreachParts struct{}

func (c *Core) connectOutreach(context.Context) error { return nil }

// outreachRoutes adds the public routes of outreach. Those for browsers go on pages, which is rate-limited.
func (c *Core) outreachRoutes(_, _ chi.Router) {}

func (c *Core) outreachSweeps() []outreach.Sweep { return []outreach.Sweep{c.Contact.Sweep} }
