package config

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/secret"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// Need is a part of the settings that a command relies on.
type Need func(s Settings, f *Faults)

// Faults collects all that is wrong, so that one message can list it.
type Faults []string

func (f Faults) Error() string {
	return "these settings need attention (set them in the environment or in .env):\n  " + strings.Join(f, "\n  ")
}

// Check returns every fault in the needed settings, or nil.
func (s Settings) Check(needs ...Need) error {
	var faults Faults
	for _, need := range needs {
		need(s, &faults)
	}
	if len(faults) == 0 {
		return nil
	}
	return faults
}

// Has reports whether the settings for a part are there, and sound.
func (s Settings) Has(need Need) bool { return s.Check(need) == nil }

func (f *Faults) add(format string, args ...any) {
	if fault := fmt.Sprintf(format, args...); !slices.Contains(*f, fault) {
		*f = append(*f, fault)
	}
}

func (f *Faults) require(name, value, meaning string) bool {
	if strings.TrimSpace(value) == "" {
		f.add("%s is not set: %s", name, meaning)
	}
	return value != ""
}

func (f *Faults) oneOf(name, value string, choices ...string) {
	if f.require(name, value, "choose "+strings.Join(choices, ", ")) && !slices.Contains(choices, value) {
		f.add("%s is %q, which is not one of %s", name, value, strings.Join(choices, ", "))
	}
}

func (f *Faults) webAddress(name, value string) {
	if u, err := url.Parse(value); value != "" && (err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https") {
		f.add("%s must be an address that starts with https:// or http://", name)
	}
}

// Database is what opening the database needs.
func Database(s Settings, f *Faults) {
	if strings.Contains(s.DatabaseURL, "://") && !store.IsPostgres(s.DatabaseURL) {
		f.add("DATABASE_URL must be a postgres:// address or the path of a SQLite file")
	}
	if store.IsPostgres(s.DatabaseURL) {
		f.require("SETTLELINE_SECRET_KEY", s.SecretKey, "PostgreSQL needs one; make it with: openssl rand -hex 32")
	}
	if _, err := secret.Parse(s.SecretKey); s.SecretKey != "" && err != nil {
		f.add("SETTLELINE_SECRET_KEY is wrong: %v", err)
	}
}

// Twilio is what calling and texting need.
func Twilio(s Settings, f *Faults) {
	f.require("SETTLELINE_BUSINESS_NAME", s.BusinessName, "the name that the agent gives")
	f.require("SETTLELINE_PUBLIC_URL", s.PublicURL, "the address at which Twilio and borrowers reach this server")
	f.webAddress("SETTLELINE_PUBLIC_URL", s.PublicURL)
	f.require("TWILIO_ACCOUNT_SID", s.TwilioAccountSID, "it starts with AC, and is in Twilio's console")
	f.require("TWILIO_AUTH_TOKEN", s.TwilioAuthToken, "the account's primary auth token, with which webhooks are signed")
	if f.require("TWILIO_PHONE_NUMBER", s.TwilioNumber, "your Twilio number, such as +14155550100") {
		if e164, _ := policy.ParsePhone(s.TwilioNumber, ""); e164 != s.TwilioNumber {
			f.add("TWILIO_PHONE_NUMBER must be written as +14155550100, with no spaces")
		}
	}
	f.webAddress("TWILIO_BASE_URL", s.TwilioBaseURL)
}

// Speech is what the chosen transcriber and voice need.
func Speech(s Settings, f *Faults) {
	f.oneOf("SETTLELINE_STT", s.STT, "twilio", "local", "openai", "deepgram")
	if s.STT != "twilio" || s.TTS != "" {
		f.oneOf("SETTLELINE_TTS", s.TTS, "local", "openai", "elevenlabs")
	}
	if (s.STT == "openai" || s.TTS == "openai") && s.OpenAIBaseURL == "" {
		f.require("OPENAI_API_KEY", s.OpenAIKey, "OpenAI's speech needs it")
	}
	f.webAddress("OPENAI_BASE_URL", s.OpenAIBaseURL)
	if s.STT == "deepgram" {
		f.require("DEEPGRAM_API_KEY", s.DeepgramKey, "Deepgram's transcription needs it")
	}
	if s.TTS == "elevenlabs" {
		f.require("ELEVENLABS_API_KEY", s.ElevenLabsKey, "ElevenLabs' voice needs it")
	}
}
