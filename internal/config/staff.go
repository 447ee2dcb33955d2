package config

import (
	"errors"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// StaffSettings configures the console.
type StaffSettings struct {
	// StaffURL is where staff open the console, if that is through a proxy.
	StaffURL string `envconfig:"SETTLELINE_STAFF_URL"`
	// AlertTo is who is told of a crisis at once.
	AlertTo        Recipients `envconfig:"SETTLELINE_ALERT_TO"`
	RetentionYears Count      `envconfig:"SETTLELINE_RETENTION_YEARS"`
}

// Staff is what the console and its alerts need.
func Staff(s Settings, f *Faults) {
	f.webAddress("SETTLELINE_STAFF_URL", s.StaffURL)
	if slices.ContainsFunc(s.AlertTo, store.IsEmail) {
		f.require("SETTLELINE_EMAIL_FROM", s.EmailFrom, "SETTLELINE_ALERT_TO has an email address")
	}
}

// Recipients are phone numbers in E.164 and email addresses.
type Recipients []string

// Decode implements envconfig.Decoder, for a list with commas between.
func (r *Recipients) Decode(value string) error {
	for item := range strings.SplitSeq(value, ",") {
		if number, ok := policy.ParsePhone(item, ""); ok && !strings.Contains(item, "@") {
			*r = append(*r, number)
		} else if emails, err := cell.Emails(strings.TrimSpace(item)); err == nil {
			*r = append(*r, emails...)
		} else if strings.TrimSpace(item) != "" {
			return errors.New("it takes email addresses and numbers such as +14155550100, with commas between")
		}
	}
	return nil
}
