package contact

import (
	"crypto/subtle"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/mail"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/internal/wording"
	"github.com/settleline/settleline/policy"
)

const invoiceNotice = "email_invoice"

// Page is a page that an email links to, named by the first part of its path.
type Page string

// The pages.
const (
	AccountPage     Page = "account"
	UnsubscribePage Page = "unsubscribe"
)

// PayURL returns the address of a payment link.
func (s *Service) PayURL(linkID string) string {
	return strings.TrimSuffix(s.PublicURL, "/") + "/pay/" + s.DB.LinkToken(linkID)
}

func (s *Service) pageURL(page Page, attemptID string) string {
	return strings.TrimSuffix(s.PublicURL, "/") + "/" + string(page) + "/" + s.pageToken(page, attemptID)
}

func (s *Service) pageToken(page Page, attemptID string) string {
	return attemptID + "-" + s.DB.Key().Token(string(page), attemptID)
}

// EmailOf returns the email whose link to a page has a token, or store.ErrNotFound.
func (s *Service) EmailOf(tx *store.Tx, page Page, token string) (store.Attempt, error) {
	id, _, _ := strings.Cut(token, "-")
	if subtle.ConstantTimeCompare([]byte(token), []byte(s.pageToken(page, id))) != 1 {
		return store.Attempt{}, store.ErrNotFound
	}
	return tx.LockAttempt(id)
}

// notice returns the lines that are the point of a message.
func (s *Service) notice(a store.Attempt) []string {
	vars := wording.Vars{}
	maps.Copy(vars, a.Vars)
	if vars["link"] = s.pageURL(AccountPage, a.ID); a.LinkID != "" {
		vars["link"] = s.PayURL(a.LinkID)
	}
	lines := []string{s.Script.Written(a.Notice, vars)}
	if s.Policy.Profile == policy.USAgency && a.Purpose != policy.Reply {
		lines = append(lines, s.Script.Written("miranda", nil))
	}
	return lines
}

func (s *Service) text(a store.Attempt) string {
	return strings.Join(append(s.notice(a), s.Script.Written("opt_out", nil)), "\n")
}

func (s *Service) email(a store.Attempt) mail.Message {
	subject := "email_subject"
	switch {
	case a.Notice == invoiceNotice:
		subject = "email_subject_invoice"
	case a.Notice == "text_receipt":
		subject = "email_subject_receipt"
	case a.LinkID != "":
		subject = "email_subject_link"
	}
	var paragraphs []string
	if a.Vars["name"] != "" {
		paragraphs = append(paragraphs, s.Script.Written("email_greeting", wording.Vars(a.Vars)))
	}
	unsubscribe := s.pageURL(UnsubscribePage, a.ID)
	paragraphs = append(append(paragraphs, s.notice(a)...),
		s.Script.Written("email_signature", nil), s.Script.Written("email_opt_out", wording.Vars{"link": unsubscribe}))
	return mail.Message{
		Ref: a.ID, To: a.Address, Unsubscribe: unsubscribe, Text: strings.Join(paragraphs, "\n\n") + "\n",
		Subject: strings.Join(strings.Fields(s.Script.Written(subject, wording.Vars(a.Vars))), " "),
	}
}

var (
	disclosure = regexp.MustCompile(`(?i:\b(automated|artificial|virtual assistant|bot)\b)|\bAI\b`)
	stopWord   = regexp.MustCompile(`\bSTOP\b`)
)

// inspect is the last check, of the words themselves, since an operator can change them and the ledger can move.
func (s *Service) inspect(tx *store.Tx, a store.Attempt) (rules []policy.Rule, err error) {
	bare := a
	bare.Vars = nil // a borrower's name is no disclosure
	var words string
	var optOut bool
	switch a.Channel {
	case policy.Voice:
		words, optOut = s.Script.Spoken("introduction", nil), true // the dialog takes a stop at any point
	case policy.SMS:
		words = s.text(bare)
		optOut = stopWord.MatchString(words)
	case policy.Email:
		m := s.email(bare)
		words, optOut = m.Text, strings.Contains(m.Text, m.Unsubscribe)
	}
	if !disclosure.MatchString(words) {
		rules = append(rules, "ai.disclose")
	}
	if !optOut {
		rules = append(rules, "regf.optout_notice")
	}
	agrees, err := s.agreesWithLedger(tx, a)
	if !agrees {
		rules = append(rules, "ledger.amount")
	}
	return rules, err
}

func (s *Service) agreesWithLedger(tx *store.Tx, a store.Attempt) (bool, error) {
	if a.Notice == "text_receipt" {
		postings, err := tx.Postings(a.AccountID)
		return slices.ContainsFunc(postings, func(p store.Posting) bool { return p.Kind == store.Payment && p.Amount.String() == a.Vars["amount"] }), err
	}
	if a.LinkID == "" {
		return true, nil
	}
	link, err := tx.Link(a.LinkID)
	if err != nil || link.Amount.String() != a.Vars["amount"] {
		return false, err
	}
	if link.Status != store.LinkLive {
		return !isReminder(a), nil // one that they asked for still goes, and its page says where it stands
	}
	account, err := tx.Account(link.AccountID)
	inAdvance := account.Balance.Minor <= 0 && s.Policy.OffersFor(account.ID).PayZeroBalance
	return link.Amount.Minor <= account.Balance.Minor || inAdvance, err
}
