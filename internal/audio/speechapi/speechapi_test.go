package speechapi

import (
	"net/http"
	"testing"
	"time"
)

func TestAGivenClientKeepsItsTransportAndAlwaysHasATimeout(t *testing.T) {
	for own, want := range map[time.Duration]time.Duration{0: time.Minute, time.Second: time.Second} {
		given := &http.Client{Transport: &http.Transport{}, Timeout: own}
		got := Client(given, time.Minute)
		if got.Timeout != want || got.Transport != given.Transport || given.Timeout != own {
			t.Errorf("given %v, got %+v and left %+v", own, got, given)
		}
	}
}
