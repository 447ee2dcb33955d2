package policy

import (
	"bytes"
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"
)

//go:embed default.yaml
var defaults []byte

// profiles holds what each profile changes in the defaults.
var profiles = map[Profile]string{
	USCreditor:       "",
	USAgency:         "",
	BusinessInvoices: "",
	India:            "{region: IN, contact: {countries: [IN]}, staff: {time_zone: Asia/Kolkata}}",
}

// file is a policy as written. An account's offers and a currency's costs are
// partial, so each is decoded over what it would otherwise be.
type file struct {
	Policy   `yaml:",inline"`
	Accounts map[string]yaml.Node `yaml:"accounts"`
	Costs    map[string]yaml.Node `yaml:"costs"`
}

// Default returns the policy of a US business that collects its own bills.
func Default() *Policy {
	p, err := Parse(nil)
	if err != nil {
		panic(err) // the embedded defaults are tested
	}
	return p
}

// DefaultFile returns the default policy as commented YAML.
func DefaultFile() string { return string(defaults) }

// Parse reads a YAML policy file over the defaults of its profile. Unknown
// keys and values out of range are errors.
func Parse(source []byte) (*Policy, error) {
	var chosen struct{ Profile Profile }
	if err := yaml.Unmarshal(source, &chosen); err != nil {
		return nil, err
	}
	changes, known := profiles[cmp.Or(chosen.Profile, USCreditor)]
	if !known {
		return nil, fmt.Errorf("profile %q is not one of %v", chosen.Profile, slices.Sorted(maps.Keys(profiles)))
	}
	f := file{Policy: Policy{costs: map[string]Costs{}}}
	for _, layer := range [][]byte{defaults, []byte(changes), source} {
		if err := decodeStrictly(layer, &f); err != nil {
			return nil, err
		}
		if err := f.layCosts(); err != nil {
			return nil, err
		}
	}
	f.accounts = make(map[string]Offers, len(f.Accounts))
	for id, node := range f.Accounts {
		own := f.Offers
		if err := errors.Join(decodeNode(node, &own), own.check()); err != nil {
			return nil, fmt.Errorf("accounts.%s: %w", id, err)
		}
		f.accounts[id] = own
	}
	if err := f.check(); err != nil {
		return nil, err
	}
	return &f.Policy, nil
}

func (f *file) layCosts() error {
	for _, currency := range slices.Sorted(maps.Keys(f.Costs)) {
		costs := f.CostsIn(currency)
		if err := errors.Join(decodeNode(f.Costs[currency], &costs), costs.check(currency)); err != nil {
			return fmt.Errorf("costs.%s: %w", currency, err)
		}
		f.costs[currency] = costs
	}
	return nil
}

func decodeNode[T any](node yaml.Node, into *T) error {
	text, err := yaml.Marshal(&node) // Node.Decode would let unknown keys through
	return errors.Join(err, decodeStrictly(text, into))
}

func decodeStrictly[T any](source []byte, into *T) error {
	decoder := yaml.NewDecoder(bytes.NewReader(source))
	decoder.KnownFields(true)
	if err := decoder.Decode(into); err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	var rest *struct{}
	err := decoder.Decode(&rest)
	return require(errors.Is(err, io.EOF) || err == nil && rest == nil, "the file holds more than one document; remove the --- between them")
}

func (p *Policy) check() error {
	faults := []error{
		require(p.Version == 1, "version must be 1"),
		require(p.Home == "US" || p.Home == "IN", "region must be US or IN"),
		require(p.Links.PerDay > 0 && p.Links.Life > 0, "links.per_day and links.life must be above 0"),
		p.Identity.check(), p.Regions.US.check(), p.Regions.IN.check(),
		p.Offers.check(), p.Contact.check(), p.Planning.check(), p.Staff.check(),
	}
	for i, q := range p.Questions {
		faults = append(faults, require(len(q.Ask) > 0 && q.Answer != "", fmt.Sprintf("question %d needs ask and answer", i+1)))
	}
	return errors.Join(faults...)
}

func require(ok bool, fault string) error {
	if ok {
		return nil
	}
	return errors.New(fault)
}
