package app

import (
	"context"
	"fmt"

	"github.com/settleline/settleline/internal/config"
	"github.com/settleline/settleline/internal/egress"
	"github.com/settleline/settleline/policy"
)

// Allowlist returns all that may be reached: the configured providers, and the policy's own list.
func Allowlist(s config.Settings, rules *policy.Policy) (egress.List, error) {
	list, err := egress.Parse(append(s.Providers(), rules.Egress...)...)
	if err != nil {
		return list, fmt.Errorf("egress: %w", err)
	}
	return list, nil
}

func (c *Core) limitEgress(context.Context) error {
	if c.HTTPClient != nil {
		return nil
	}
	list, err := Allowlist(c.Settings, c.Rules)
	c.HTTPClient = list.Client()
	c.closers = append(c.closers, func() error { c.HTTPClient.CloseIdleConnections(); return nil })
	return err
}
