package telephony

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	api "github.com/twilio/twilio-go/rest/api/v2010"
	messaging "github.com/twilio/twilio-go/rest/messaging/v1"
)

// withRetries has Twilio repeat a webhook that fails, as it does not by default. Every route is safe to repeat.
const withRetries = "#rc=3&rp=ct,rt,5xx"

// Setup is how the number stands at Twilio.
type Setup struct {
	// Trial reports a trial account.
	Trial bool
	// Misdirected describes each of the number's webhooks that does not reach the Server.
	Misdirected []string
}

// Inspect proves the credentials, and returns how the number is set up.
func (c *Client) Inspect(ctx context.Context) (Setup, error) {
	service, number, err := c.findNumber(ctx)
	if err != nil {
		return Setup{}, err
	}
	account, err := service.FetchAccount(c.config.AccountSID)
	if err != nil {
		return Setup{}, err
	}
	setup := Setup{Trial: valueOf(account.Type) == "Trial"}
	for _, hook := range []struct {
		name, route           string
		url, method, override *string
	}{
		{"calls", routeVoice, number.VoiceUrl, number.VoiceMethod, number.VoiceApplicationSid},
		{"call statuses", routeCallStatus, number.StatusCallback, number.StatusCallbackMethod, number.VoiceApplicationSid},
		{"texts", routeText, number.SmsUrl, number.SmsMethod, number.SmsApplicationSid},
	} {
		switch address, _, _ := strings.Cut(valueOf(hook.url), "#"); {
		case valueOf(hook.override) != "":
			setup.Misdirected = append(setup.Misdirected, hook.name+" go to the application "+*hook.override)
		case address == "":
			setup.Misdirected = append(setup.Misdirected, hook.name+" go nowhere")
		case address != c.public+hook.route || valueOf(hook.method) != http.MethodPost:
			setup.Misdirected = append(setup.Misdirected, fmt.Sprintf("%s go to %s %s", hook.name, valueOf(hook.method), address))
		}
	}
	return setup, nil
}

// Connect points the number's webhooks at the Server.
func (c *Client) Connect(ctx context.Context) error {
	service, number, err := c.findNumber(ctx)
	if err != nil {
		return err
	}
	_, err = service.UpdateIncomingPhoneNumber(valueOf(number.Sid), new(api.UpdateIncomingPhoneNumberParams).
		SetVoiceUrl(c.public+routeVoice+withRetries).SetVoiceMethod(http.MethodPost).SetVoiceApplicationSid("").
		SetStatusCallback(c.public+routeCallStatus+withRetries).SetStatusCallbackMethod(http.MethodPost).
		SetSmsUrl(c.public+routeText+withRetries).SetSmsMethod(http.MethodPost).SetSmsApplicationSid(""))
	return err
}

func (c *Client) findNumber(ctx context.Context) (*api.ApiService, api.ApiV2010IncomingPhoneNumber, error) {
	client, _ := c.rest(ctx, c.api)
	service := api.NewApiServiceWithClient(client)
	numbers, err := service.ListIncomingPhoneNumber(new(api.ListIncomingPhoneNumberParams).SetPhoneNumber(c.config.Number).SetLimit(1))
	if err == nil && len(numbers) == 0 {
		err = fmt.Errorf("the account does not own %s", c.config.Number)
	}
	if err != nil {
		return nil, api.ApiV2010IncomingPhoneNumber{}, err
	}
	return service, numbers[0], nil
}

var tollFree = regexp.MustCompile(`^\+18(00|33|44|55|66|77|88)`)

// CheckTexting returns why US carriers would block the number's texts, or Twilio would not pass on the replies.
func (c *Client) CheckTexting(ctx context.Context) error {
	if !strings.HasPrefix(c.config.Number, "+1") {
		return nil
	}
	_, number, err := c.findNumber(ctx)
	if err != nil {
		return err
	}
	base := c.api
	if c.config.BaseURL == "" {
		base.Host = "messaging.twilio.com"
	}
	client, _ := c.rest(ctx, base)
	service := messaging.NewApiServiceWithClient(client)
	if tollFree.MatchString(c.config.Number) {
		return checkVerification(service, valueOf(number.Sid))
	}
	return checkCampaign(service, valueOf(number.Sid))
}

func checkVerification(service *messaging.ApiService, numberSID string) error {
	found, err := service.ListTollfreeVerification(new(messaging.ListTollfreeVerificationParams).SetTollfreePhoneNumberSid(numberSID))
	if err != nil {
		return err
	}
	return approved("toll-free verification", "TWILIO_APPROVED", found, func(v messaging.MessagingV1TollfreeVerification) *string { return v.Status })
}

func checkCampaign(service *messaging.ApiService, numberSID string) error {
	pools, err := service.ListService(new(messaging.ListServiceParams))
	if err != nil {
		return err
	}
	for _, pool := range pools {
		senders, err := service.ListPhoneNumber(valueOf(pool.Sid), new(messaging.ListPhoneNumberParams))
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(senders, func(n messaging.MessagingV1PhoneNumber) bool { return valueOf(n.Sid) == numberSID }) {
			continue
		}
		if !valueOf(pool.UseInboundWebhookOnNumber) {
			return fmt.Errorf("the Messaging Service %s takes the number's incoming texts; set it to defer to the sender's webhook", valueOf(pool.Sid))
		}
		campaigns, err := service.ListUsAppToPerson(valueOf(pool.Sid), new(messaging.ListUsAppToPersonParams))
		if err != nil {
			return err
		}
		return approved("10DLC campaign", "VERIFIED", campaigns, func(c messaging.MessagingV1UsAppToPersonResponse) *string { return c.CampaignStatus })
	}
	return errors.New("the number is in no Messaging Service, and so has no 10DLC campaign")
}

// approved returns nil if any of the number's registrations has the wanted status.
func approved[T any](kind, wanted string, registrations []T, status func(T) *string) error {
	err := fmt.Errorf("the number has no %s", kind)
	for _, registration := range registrations {
		if valueOf(status(registration)) == wanted {
			return nil
		}
		err = fmt.Errorf("the number's %s is %s", kind, valueOf(status(registration)))
	}
	return err
}

// valueOf reads one of twilio-go's fields, which are all pointers.
func valueOf[T any](field *T) (value T) {
	if field != nil {
		value = *field
	}
	return value
}
