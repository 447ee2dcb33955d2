package config

import (
	"cmp"
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/settleline/settleline/dialog"
)

// ModelSettings configures the language model.
type ModelSettings struct {
	LLMBaseURL      string   `envconfig:"SETTLELINE_LLM_BASE_URL"`
	LLMKey          string   `envconfig:"SETTLELINE_LLM_API_KEY"`
	LLMModel        string   `envconfig:"SETTLELINE_LLM_MODEL"`
	LLMTemperature  Optional `envconfig:"SETTLELINE_LLM_TEMPERATURE"`
	LLMMaxTokens    Count    `envconfig:"SETTLELINE_LLM_MAX_TOKENS"`
	LLMRetries      Optional `envconfig:"SETTLELINE_LLM_RETRIES"`
	LLMCallDeadline Duration `envconfig:"SETTLELINE_LLM_CALL_DEADLINE"`
	LLMTextDeadline Duration `envconfig:"SETTLELINE_LLM_TEXT_DEADLINE"`
	// The prices are US dollars for a million tokens.
	LLMInputPrice  Optional `envconfig:"SETTLELINE_LLM_INPUT_PRICE"`
	LLMOutputPrice Optional `envconfig:"SETTLELINE_LLM_OUTPUT_PRICE"`
	PromptsDir     string   `envconfig:"SETTLELINE_PROMPTS"`
}

// UsesModel reports whether the mode needs a language model.
func (s Settings) UsesModel() bool { return s.Mode != "" && s.Mode != string(dialog.Deterministic) }

// ModelEndpoint returns where the language model is. OpenAI's key never goes to another service's address.
func (s Settings) ModelEndpoint() (baseURL, key string) {
	if s.LLMBaseURL != "" {
		return s.LLMBaseURL, s.LLMKey
	}
	return s.OpenAIBaseURL, cmp.Or(s.LLMKey, s.OpenAIKey)
}

// Model is what the chosen mode needs.
func Model(s Settings, f *Faults) {
	var modes []string
	for _, mode := range dialog.Modes() {
		modes = append(modes, string(mode))
	}
	f.oneOf("SETTLELINE_MODE", cmp.Or(s.Mode, modes[0]), modes...)
	if baseURL, key := s.ModelEndpoint(); s.UsesModel() && baseURL == "" {
		f.require("OPENAI_API_KEY", key, "this mode needs it, or SETTLELINE_LLM_BASE_URL for another service")
	}
	f.webAddress("SETTLELINE_LLM_BASE_URL", s.LLMBaseURL)
}

// Optional is a number that is not negative, and for which 0 differs from unset.
type Optional struct {
	value float64
	set   bool
}

// Decode implements envconfig.Decoder.
func (o *Optional) Decode(text string) (err error) {
	if o.set = text != ""; !o.set {
		return nil
	}
	if o.value, err = strconv.ParseFloat(text, 64); err == nil && (o.value < 0 || math.IsNaN(o.value) || math.IsInf(o.value, 0)) {
		err = errors.New("it must be a number from 0 up")
	}
	return err
}

// Or returns the number, or a default if it is unset.
func (o Optional) Or(unset float64) float64 {
	if o.set {
		return o.value
	}
	return unset
}

// Duration is a length of time such as 1.2s, and is 0 when its setting is empty.
type Duration time.Duration

// Decode implements envconfig.Decoder.
func (d *Duration) Decode(text string) error {
	parsed, err := time.ParseDuration(cmp.Or(text, "0"))
	if *d = Duration(parsed); parsed < 0 {
		return errors.New("it cannot be negative")
	}
	return err
}
