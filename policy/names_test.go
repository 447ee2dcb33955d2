package policy_test

import (
	"strings"
	"testing"

	"github.com/settleline/settleline/policy"
)

func TestNameRules(t *testing.T) {
	rules := []policy.NameRule{policy.ExactName, policy.PlainName, policy.SoundAlikeName}
	// Each pair is listed under the strictest rule that accepts it.
	pairs := [][][2]string{
		{{"José Núñez", " Jose\u0301 Núñez "}, {"李明", "李明"}, {"Mary Smith", "Mary, Smith"}},
		{
			{"José Núñez", "jose nunez"}, {"Mary-Jane O'Neil", "mary jane oneil"}, {"Smith, John", "John Smith"},
			{"John Smith, Jr.", "john smith jr"}, {"Søren Weiß", "soren weiss"}, {"Lee & Sons", "Lee and Sons"},
			{"Ana Whitehead", "anawhitehead"}, {"Mary Smith", "Mary Jane Smith"}, {"Mary Smith", "Mary J. Smith"}, {"Mary Smith", "Smith, Mary J"},
		},
		{
			{"John Smith", "Jon Smyth"}, {"Stephen Clark", "Steven Clarke"}, {"Katherine Cox", "Catherine Cox"},
			{"Sara Andersen", "Sarah Anderson"}, {"Anne McDonald", "Ann Mac Donald"}, {"Dylan Philips", "Dillon Phillips"},
			{"John Paul Smith", "John Smith"}, {"John P. Smith", "John Paul Smith"}, {"John Smith Jr", "John Smith"},
			{"Sean Browne", "shaunbrown"}, {"Acme Tools, Inc.", "Acme Tools"}, {"Nithin Jain", "Nitin Jain"},
			{"John Smith", "Jon Paul Smyth"},
		},
		{
			{"John Smith", "John"}, {"John Smith", "Smith"}, {"John Smith", "J Smith"}, {"John Smith", "Mary Smith"},
			{"John Smith", "John Jones"}, {"John Smith", "Smith John"}, {"John Smith", ""}, {"", ""}, {"...", "..."},
			{"Joan Smith", "John Smith"}, {"Jan Smith", "Jane Smith"}, {"Jean Smith", "Joan Smith"}, {"Dan Lee", "Don Lee"},
			{"Mario Diaz", "Maria Diaz"}, {"Daniel Lee", "Danielle Lee"}, {"Michael Lee", "Michelle Lee"},
			{"Eric Adams", "Erica Adams"}, {"Eric Adams", "ericaadams"}, {"Julian Lee", "Julianne Lee"},
			{"Simon Lee", "Simone Lee"}, {"Alan Lee", "Ellen Lee"}, {"Mary Lee", "Marie Lee"}, {"Louis Lee", "Louise Lee"},
			{"Anne Smith", "Joanne Smith"}, {"Jane Smith", "Mary Jane Smith"}, {"Mary Smith", "Mary Smith Jones"},
			{"John Paul Smith", "John David Smith"}, {"John Smith Sr", "John Smith Jr"}, {"John Smith", "John Smith Jr"},
			{"Robert Lee", "Bob Lee"}, {"Aman Shah", "Amin Shah"}, {"Jess Lee", "Jesse Lee"}, {"Karen Lee", "Kieran Lee"},
			{"John Smith", "Mary Jones John Smith"}, {"राम शर्मा", "रमा शर्मा"},
			{"John Smith", "John Smith" + strings.Repeat(" ", 300)},
		},
	}
	for strictest, group := range pairs {
		for _, pair := range group {
			for i, rule := range rules {
				if got, want := rule.Accepts(pair[0], pair[1]), i >= strictest; got != want {
					t.Errorf("%s.Accepts(%q, %q) = %v, want %v", rule, pair[0], pair[1], got, want)
				}
			}
		}
	}
}

func TestUnknownNameRuleAcceptsNothing(t *testing.T) {
	if policy.NameRule("loose").Accepts("John Smith", "John Smith") {
		t.Error("an unknown rule accepted a name")
	}
}
