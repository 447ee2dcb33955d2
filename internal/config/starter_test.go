package config

import (
	"os"
	"regexp"
	"testing"

	"github.com/settleline/settleline/policy"
)

func TestEveryLineOfTheStarterPolicyCanBeUsed(t *testing.T) {
	uncommented := regexp.MustCompile(`(?m)^( *)# ([a-z_]+: )`).ReplaceAllString(starterPolicy, "$1$2")
	rules, err := policy.Parse([]byte(uncommented))
	if err != nil {
		t.Fatal(err)
	}
	if usual := policy.Default(); rules.Offers != usual.Offers || rules.CostsIn("USD") != usual.CostsIn("USD") || len(rules.Egress) != 1 {
		t.Errorf("the starter does not show the defaults: %+v", rules)
	}
}

func TestExampleIsTheStarter(t *testing.T) {
	if example, err := os.ReadFile("../../.env.example"); err != nil || string(example) != starterEnv {
		t.Errorf("copy starter.env to .env.example (%v)", err)
	}
}
