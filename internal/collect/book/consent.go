package book

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/settleline/settleline/internal/cell"
	"github.com/settleline/settleline/internal/store"
	"github.com/settleline/settleline/policy"
)

// importSource begins the source of every consent that came from a file.
const importSource = "import"

var (
	channels       = [3]policy.Channel{policy.Voice, policy.SMS, policy.Email}
	consentColumns = [3]string{"voice_consent", "sms_consent", "email_consent"}
)

// answer is what a row says of consent on one channel.
type answer uint8

// If two rows of a file share an address, the later of these answers outweighs the earlier.
const (
	unsaid answer = iota
	// stated is a yes from a statement about the whole file, which yields to a no on file.
	stated
	yes
	no
)

func parseAnswer(text string) (answer, error) {
	given, err := cell.YesNo(text)
	if given {
		return yes, err
	}
	return no, err
}

type consentKey struct {
	address string
	channel policy.Channel
}

// putConsent applies a row's answers to the addresses that its account lists,
// and reports whether that changes anything.
func (b *accountBatch) putConsent(account *store.Listing, row accountRow) (changed bool) {
	listed := strings.Fields(account.Addresses)
	for i, channel := range channels {
		if row.Consent[i] == unsaid {
			continue
		}
		suits := func(address string) bool { return store.IsEmail(address) == (channel == policy.Email) }
		addresses := listed
		if row.Consent[i] == no && !slices.ContainsFunc(listed, suits) {
			addresses = b.borrowers[account.BorrowerID].Addresses
		}
		for _, address := range only(addresses, suits) {
			changed = changed || b.news[address]
			if b.permissions != nil {
				said := b.answers[address]
				said[i] = max(said[i], row.Consent[i])
				b.answers[address] = said
				changed = b.permissions.record(consentKey{address, channel}, said[i], b.source) || changed
			}
		}
	}
	return changed
}

// refusesForOthers reports whether a row's no may fall on addresses that only
// its customer's other rows give. The check cannot see those that are far above it.
func refusesForOthers(e entry[accountRow]) bool {
	row := e.Value
	return strings.HasPrefix(e.BorrowerID, customerPrefix) &&
		(len(row.Phones) == 0 && slices.Contains(row.Consent[:2], no) || len(row.Emails) == 0 && row.Consent[2] == no)
}

// loadConsents records a checked file's answers ahead of its accounts, and in
// order of address: in the file's order, each would cost a page of its own.
func (j *job) loadConsents(ctx context.Context, a *accounts) error {
	addresses, news := slices.Sorted(maps.Keys(a.answers)), map[string]bool{}
	write := func(tx *store.Tx, part []string) (Tally, error) {
		p, err := readPermissions(tx, part)
		if err != nil {
			return Tally{}, err
		}
		for _, address := range part {
			for i, said := range a.answers[address] {
				if p.record(consentKey{address, channels[i]}, said, a.source) {
					news[address] = true
				}
			}
		}
		added, withdrawn := p.changes()
		return Tally{}, tx.Apply(store.Load{Permissions: added, Withdrawn: withdrawn})
	}
	a.news = news
	return inSteps(ctx, j.DB, addresses, write, func(_ Tally, done int) {
		j.Progress(Progress{Stage: Consenting, Done: done, Total: len(addresses)})
	})
}

type standingKey struct {
	consentKey
	standing store.Standing
}

// permissions is the source of each standing of some addresses, as it is stored and as it is to be.
type permissions struct {
	stored, wanted map[standingKey]string
	// touched keeps the order of the answers, which is kinder to the index than a map's.
	touched []standingKey
}

func readPermissions(tx *store.Tx, addresses []string) (*permissions, error) {
	rows, err := tx.PermissionsOf(addresses)
	stored := make(map[standingKey]string, len(rows))
	for _, p := range rows {
		stored[standingKey{consentKey{p.Address, p.Channel}, p.Standing}] = p.Source
	}
	return &permissions{stored: stored, wanted: maps.Clone(stored)}, err
}

func (p *permissions) has(key consentKey, standing store.Standing) bool {
	_, ok := p.wanted[standingKey{key, standing}]
	return ok
}

// record notes an answer, and reports whether it is news. It touches no opt-out, nor a consent given to us directly.
func (p *permissions) record(key consentKey, said answer, source string) (changed bool) {
	if said == unsaid || said == stated && p.has(key, store.Declined) {
		return false
	}
	add, remove := standingKey{key, store.Consented}, standingKey{key, store.Declined}
	if said == no {
		add, remove = remove, add
	}
	if strings.HasPrefix(p.wanted[remove], importSource) {
		delete(p.wanted, remove)
		p.touched, changed = append(p.touched, remove), true
	}
	if !p.has(key, add.standing) {
		p.wanted[add] = source
		p.touched, changed = append(p.touched, add), true
	}
	return changed
}

func (p *permissions) changes() (added, withdrawn []store.Permission) {
	for _, key := range p.touched {
		source, is := p.wanted[key]
		_, was := p.stored[key]
		permission := store.Permission{Address: key.address, Channel: key.channel, Standing: key.standing, Source: source}
		if is && !was {
			added = append(added, permission)
		} else if was && !is {
			withdrawn = append(withdrawn, permission)
		}
	}
	return added, withdrawn
}

// usable reports whether outreach may go to an address on some channel.
func (p *permissions) usable(address string) bool {
	return slices.ContainsFunc(channels[:], func(channel policy.Channel) bool {
		key := consentKey{address, channel}
		return p.has(key, store.Consented) && !p.has(key, store.OptedOut) && !p.has(key, store.Unreachable)
	})
}
