package understand

import (
	"fmt"
	"testing"
)

func TestOffersCard(t *testing.T) {
	check(t, func(u Utterance) string { return fmt.Sprint(u.OffersCard()) }, `
		4532015112830366 => true
		4532-0151-1283-0366 => true
		4532, then 0151, and then 1283, um, 0366 => true
		45/32/01/51/12/83/03/66 => true
		3782 822463 10005 => true
		four five three two oh one five double one two eight three oh three double six => true
		forty five thirty two zero one fifty one twelve eighty three zero three sixty six => true
		it is 4 5 3 to 0 1 5 1 1 to 8 3 0 3 6 6 I think => true
		my card number is 4532 => true
		cvv 123 => true
		expiry 12/28 => true
		+49 1512 3456 7890 => false
		415 555 0123 => false
		send 3000 to 4155550123 => false
		05141990 94117 => false
		12/14/1990 94117 => false
		December 14 1990, 560001, 4321 => false
		can I pay 500 by card => false
		my social security card is 4321 => false
		what is my card number => false`)
}

func TestMasked(t *testing.T) {
	check(t, func(u Utterance) string { return u.Masked(0) }, `
		Ana Lee, May 14th, 1990. => Ana Lee, [number].
		the fourteenth of May nineteen ninety => the [number] of [number]
		zip nine four double one seven, thanks => zip [number], thanks
		ACC1001 => ACC[number]
		nine for one one to => [number]
		I may pay => I may pay`)
	check(t, func(u Utterance) string { return u.Masked(KeepAmount | KeepDate) }, `
		my zip is 94117, I'll pay $50 on March 20 => my zip is [number], I'll pay $50 on March 20
		born May 14 1990 => born [number]
		born 5/14/90 => born [number]
		pay $50 with 4532 0151 1283 0366 => pay $[number] with [number]`)
}

func TestDigitCount(t *testing.T) {
	check(t, func(u Utterance) string { return fmt.Sprint(u.DigitCount(), u.OnlyDigits()) }, `
		um, four five double three => 4 true
		4532 0151 => 8 true
		pay 500 => 3 false
		to => 1 true
		hello => 0 false
		um => 0 false`)
}
