package config

// ModelSettings configures the language model.
type ModelSettings struct{}
