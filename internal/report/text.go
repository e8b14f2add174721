package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

// Text makes a cluster's text safe for a terminal or a log: whatever is not a
// printable character is spelled out as an escape.
func Text(untrusted string) string {
	var safe strings.Builder
	for _, r := range untrusted {
		if strconv.IsPrint(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return safe.String()
}

// Span words a length of time as kubectl words an age.
func Span(d time.Duration) string { return duration.HumanDuration(max(d, 0)) }

// Count words a number of things whose plural ends in s.
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
