package config

import "cmp"

// Providers returns the address of every web service that these settings use, and the server's own.
func (s Settings) Providers() (addresses []string) {
	add := func(used bool, address, usual string) {
		if address = cmp.Or(address, usual); used && address != "" {
			addresses = append(addresses, address)
		}
	}
	const openAI = "api.openai.com"
	model, _ := s.ModelEndpoint()
	add(s.TwilioAccountSID != "", s.TwilioBaseURL, "api.twilio.com")
	add(s.TwilioAccountSID != "", s.TwilioBaseURL, "messaging.twilio.com")
	add(s.STT == "openai" || s.TTS == "openai", s.OpenAIBaseURL, openAI)
	add(s.STT == "deepgram", s.DeepgramBaseURL, "api.deepgram.com")
	add(s.TTS == "elevenlabs", s.ElevenLabsBaseURL, "api.elevenlabs.io")
	add(s.UsesModel(), model, openAI)
	add(s.Processor == "stripe", s.StripeBaseURL, "api.stripe.com")
	add(s.Processor == "billing-api", s.BillingURL, "")
	add(s.EmailFrom != "" && s.SMTPURL == "", s.ResendBaseURL, "api.resend.com")
	add(true, s.PublicURL, "") // which doctor asks
	return addresses
}
