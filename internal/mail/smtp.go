package mail

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"

	gomail "github.com/wneessen/go-mail"
)

// SMTP sends through a mail server.
type SMTP struct {
	sender  Sender
	host    string
	options []gomail.Option
}

// NewSMTP takes smtp://user:password@host:587, which must offer STARTTLS unless
// it is on this machine or ends in ?tls=off, or smtps://user:password@host:465.
func NewSMTP(address string, sender Sender) (*SMTP, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Scheme != "smtp" && u.Scheme != "smtps" {
		return nil, errors.New("must look like smtp://user:password@host:587") // the parser's message quotes the password
	}
	s, port := &SMTP{sender: sender, host: u.Hostname()}, 587
	auth := gomail.SMTPAuthAutoDiscover
	switch {
	case u.Scheme == "smtps":
		s.options, port = append(s.options, gomail.WithSSL()), 465
	case u.Query().Get("tls") == "off" || s.host == "localhost" || net.ParseIP(s.host).IsLoopback():
		s.options, auth = append(s.options, gomail.WithTLSPolicy(gomail.NoTLS)), gomail.SMTPAuthPlainNoEnc
	}
	if given, err := strconv.Atoi(u.Port()); err == nil {
		port = given
	}
	s.options = append(s.options, gomail.WithPort(port))
	if password, ok := u.User.Password(); ok {
		s.options = append(s.options, gomail.WithSMTPAuth(auth), gomail.WithUsername(u.User.Username()), gomail.WithPassword(password))
	}
	_, err = gomail.NewClient(s.host, s.options...)
	return s, err
}

// Send sends a message, and returns its Message-ID.
func (s *SMTP) Send(ctx context.Context, m Message) (id string, err error) {
	msg := gomail.NewMsg()
	if msg.To(m.To) != nil {
		return "", ErrBounced
	}
	if err := errors.Join(msg.From(s.sender.From.String()), msg.ReplyTo(s.sender.ReplyTo.String())); err != nil {
		return "", err
	}
	id = m.Ref + s.sender.From.Address[strings.LastIndex(s.sender.From.Address, "@"):]
	msg.SetMessageIDWithValue(id)
	msg.Subject(m.Subject)
	msg.SetBodyString(gomail.TypeTextPlain, m.Text)
	for name, value := range m.headers() {
		msg.SetGenHeaderPreformatted(gomail.Header(name), value)
	}

	client, err := gomail.NewClient(s.host, s.options...)
	if err != nil {
		return "", err
	}
	if err := client.DialWithContext(ctx); err != nil {
		if reply, ok := errors.AsType[*textproto.Error](err); ok && reply.Code >= 500 {
			return "", fmt.Errorf("the mail server refused us: %w", err)
		}
		return "", fmt.Errorf("%w: %w", ErrBusy, err)
	}
	defer client.Close()
	if err := client.Send(msg); err != nil && !msg.IsDelivered() {
		return "", explainSMTP(err)
	}
	return id, nil
}

// explainSMTP keeps the server's code but not its words, which may quote the address.
func explainSMTP(err error) error {
	fault, ok := errors.AsType[*gomail.SendError](err)
	if !ok {
		return ErrOutcomeUnknown
	}
	code := fault.ErrorCode()
	// 5.7 is a refusal of the sender, such as "relaying denied", which says nothing of the recipient.
	noMailbox := fault.Reason == gomail.ErrSMTPRcptTo && (code == 550 || code == 551 || code == 553) && !strings.Contains(fault.Error(), "5.7.")
	switch {
	case noMailbox:
		return fmt.Errorf("%w (SMTP %d)", ErrBounced, code)
	case code >= 500:
		return fmt.Errorf("the mail server refused the email (SMTP %d)", code)
	case code == 0 && fault.Reason == gomail.ErrSMTPDataClose:
		return ErrOutcomeUnknown
	default:
		return fmt.Errorf("%w (SMTP %d)", ErrBusy, code)
	}
}
