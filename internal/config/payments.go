package config

// PaymentSettings configures the processors.
type PaymentSettings struct{}

// Payments is what the chosen processor needs.
func Payments(s Settings, f *Faults) {
	f.oneOf("SETTLELINE_PROCESSOR", s.Processor, "sandbox")
}
