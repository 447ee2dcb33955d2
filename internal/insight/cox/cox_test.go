package cox

import (
	"errors"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// fixedWaits have ties and censoring.
func fixedWaits() (subjects []Subject) {
	for i := range 40 {
		subjects = append(subjects, Subject{float64(1 + i*5%9 + 3*(i%2)), i%5 != 0, []float64{float64(i % 2), float64(i*3%7) / 2}})
	}
	return subjects
}

// The wanted values are params and bse of statsmodels 0.15.0's PHReg(time, x, status=event, ties="efron").
func TestFitAgreesWithStatsmodels(t *testing.T) {
	c, err := Fit(fixedWaits())
	if err != nil {
		t.Fatal(err)
	}
	got, want := []float64{c[0].Value, c[1].Value, c[0].StandardError, c[1].StandardError}, []float64{-1.2677939, 0.0333345, 0.4173732, 0.1604939}
	if !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDataThatPinNothingDownGiveNoEstimate(t *testing.T) {
	for name, spoil := range map[string]func(*Subject){
		"a group without events": func(s *Subject) { s.Event = s.Covariates[0] == 0 },
		"a constant covariate":   func(s *Subject) { s.Covariates[1] = 0.3 },
		"twin covariates":        func(s *Subject) { s.Covariates[1] = s.Covariates[0] },
	} {
		subjects := fixedWaits()
		for i := range subjects {
			spoil(&subjects[i])
		}
		if fitted, err := Fit(subjects); !errors.Is(err, ErrNoEstimate) {
			t.Errorf("%s gave %v, %v", name, fitted, err)
		}
	}
}
