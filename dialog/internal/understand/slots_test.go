package understand

import "testing"

func TestSlots(t *testing.T) {
	s := Parse("Rent is 900, so two hundred bucks often").Slots()
	if want := "Rent is [n1], so [n2] bucks often"; s.Text != want {
		t.Fatalf("got %q, want %q", s.Text, want)
	}
	for part, want := range map[string]string{"[N2] bucks": "two hundred bucks", "[n1]": "900", "[n3]": "", "1": "", "n1": "", "ten": "", "": "", "999": ""} {
		if got, ok := s.Quote(part); ok != (want != "") || ok && got != want {
			t.Errorf("%q: got %q, %t; want %q", part, got, ok, want)
		}
	}
}
