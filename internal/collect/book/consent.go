package book

import (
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

const (
	unsaid answer = iota
	yes
	no
	// stated is a yes from a statement about the whole file, which yields to an earlier no.
	stated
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
// and reports whether that changes anything. If two rows of a file share an
// address, a no outweighs a yes.
func (b *accountBatch) putConsent(account *store.Listing, row accountRow) (changed bool) {
	for i, channel := range channels {
		suits := func(address string) bool { return store.IsEmail(address) == (channel == policy.Email) }
		addresses := only(strings.Fields(account.Addresses), suits)
		if len(addresses) == 0 && row.Consent[i] == no {
			addresses = only(b.borrowers[account.BorrowerID].Addresses, suits)
		}
		for _, address := range addresses {
			key, said := consentKey{address, channel}, row.Consent[i]
			if said == no && b.checking {
				b.refused[key] = true
			} else if said == yes && b.refused[key] {
				said = no
			}
			changed = b.permissions.record(key, said, b.source) || changed
		}
	}
	return changed
}

type standingKey struct {
	consentKey
	standing store.Standing
}

// permissions is the source of each standing of some addresses, as it is stored and as it is to be.
type permissions struct {
	stored, wanted map[standingKey]string
	// touched keeps the order of the rows, which is kinder to the index than a map's.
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
