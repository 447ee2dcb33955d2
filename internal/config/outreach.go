package config

// OutreachSettings configures automatic outreach.
type OutreachSettings struct{}
