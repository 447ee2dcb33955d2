package turn

import (
	"strings"
	"time"
)

// DefaultPatience is how long a silence lasts before it is reported.
const DefaultPatience = 6 * time.Second

// Entry returns the answer in a run of keys. Where a fixed number of keys is
// wanted, * starts the entry again; elsewhere it may be a decimal point, and
// stays. A * with nothing after it is returned alone.
func Entry(keys string, want int) string {
	star := strings.LastIndexByte(keys, '*')
	if want == 0 || star < 0 {
		return keys
	}
	return keys[min(star+1, len(keys)-1):]
}
