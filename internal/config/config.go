// Package config reads the settings from the environment and a .env file.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"

	"github.com/joho/godotenv"
	"github.com/kelseyhightower/envconfig"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/settleline/settleline/policy"
)

// Settings is every setting. docs/settings.md describes them.
type Settings struct {
	Addr         string `envconfig:"SETTLELINE_ADDR"`
	StaffAddr    string `envconfig:"SETTLELINE_STAFF_ADDR"`
	PublicURL    string `envconfig:"SETTLELINE_PUBLIC_URL"`
	BusinessName string `envconfig:"SETTLELINE_BUSINESS_NAME"`
	PolicyFile   string `envconfig:"SETTLELINE_POLICY"`
	WordingFile  string `envconfig:"SETTLELINE_WORDING"`
	Mode         string `envconfig:"SETTLELINE_MODE"`
	SecretKey    string `envconfig:"SETTLELINE_SECRET_KEY"`
	DatabaseURL  string `envconfig:"DATABASE_URL"`

	TwilioAccountSID string `envconfig:"TWILIO_ACCOUNT_SID"`
	TwilioAuthToken  string `envconfig:"TWILIO_AUTH_TOKEN"`
	TwilioNumber     string `envconfig:"TWILIO_PHONE_NUMBER"`
	TwilioBaseURL    string `envconfig:"TWILIO_BASE_URL"`

	STT        string `envconfig:"SETTLELINE_STT"`
	STTModel   string `envconfig:"SETTLELINE_STT_MODEL"`
	TTS        string `envconfig:"SETTLELINE_TTS"`
	TTSModel   string `envconfig:"SETTLELINE_TTS_MODEL"`
	TTSVoice   string `envconfig:"SETTLELINE_TTS_VOICE"`
	ModelsDir  string `envconfig:"SETTLELINE_MODELS_DIR"`
	MaxStreams Count  `envconfig:"SETTLELINE_MAX_STREAMS"`

	OpenAIKey         string `envconfig:"OPENAI_API_KEY"`
	OpenAIBaseURL     string `envconfig:"OPENAI_BASE_URL"`
	DeepgramKey       string `envconfig:"DEEPGRAM_API_KEY"`
	DeepgramBaseURL   string `envconfig:"DEEPGRAM_BASE_URL"`
	ElevenLabsKey     string `envconfig:"ELEVENLABS_API_KEY"`
	ElevenLabsBaseURL string `envconfig:"ELEVENLABS_BASE_URL"`

	Processor string `envconfig:"SETTLELINE_PROCESSOR"`

	ModelSettings
	PaymentSettings
	OutreachSettings
	StaffSettings
	OperationSettings

	// Policy and Wording are the contents of the files named above.
	Policy  []byte `ignored:"true"`
	Wording []byte `ignored:"true"`
}

// Load reads the environment, over a .env file in the working folder. An empty value is the same as none.
func Load() (Settings, error) {
	var s Settings
	if err := loadDotEnv(); err != nil {
		return s, fmt.Errorf(".env: %w", err)
	}
	if err := envconfig.Process("", &s); err != nil {
		return s, err
	}
	s.applyDefaults()
	var policyErr, wordingErr error
	s.Policy, policyErr = readIfNamed("SETTLELINE_POLICY", s.PolicyFile)
	s.Wording, wordingErr = readIfNamed("SETTLELINE_WORDING", s.WordingFile)
	return s, errors.Join(policyErr, wordingErr)
}

// ParsePolicy returns the rules: the policy file's, over the defaults.
func (s Settings) ParsePolicy() (*policy.Policy, error) {
	rules, err := policy.Parse(s.Policy)
	if err != nil {
		return nil, fmt.Errorf("policy %s: %w", s.PolicyFile, ExplainYAML(s.Policy, err))
	}
	return rules, nil
}

func (s *Settings) applyDefaults() {
	for setting, value := range map[*string]string{
		&s.Addr: "127.0.0.1:8080", &s.StaffAddr: "127.0.0.1:8081", &s.DatabaseURL: "settleline.db", &s.STT: "twilio",
	} {
		if *setting == "" {
			*setting = value
		}
	}
}

func loadDotEnv() error {
	file, err := os.Open(".env")
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	values, err := godotenv.Parse(transform.NewReader(file, unicode.BOMOverride(unicode.UTF8.NewDecoder())))
	if err != nil {
		return errors.New("each line must be NAME=value, a # comment or empty") // the library's message quotes the file, secrets and all
	}
	for name, value := range values {
		if os.Getenv(name) == "" {
			err = errors.Join(err, os.Setenv(name, value))
		}
	}
	return err
}

func readIfNamed(setting, path string) ([]byte, error) {
	if path == "" {
		return nil, nil
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", setting, err)
	}
	return source, nil
}

// Count is a whole number that is 0 when its setting is empty.
type Count int

// Decode implements envconfig.Decoder.
func (c *Count) Decode(value string) error {
	if value == "" {
		return nil
	}
	n, err := strconv.ParseUint(value, 10, 31)
	*c = Count(n)
	return err
}
