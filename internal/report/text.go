package report

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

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

// EscapeJSON spells out the unprintable characters that JSON lets pass but a
// terminal obeys and a YAML parser refuses. The document's meaning is unchanged.
func EscapeJSON(document []byte) []byte {
	return rawControl.ReplaceAllFunc(document, func(character []byte) []byte {
		r, _ := utf8.DecodeRune(character)
		return fmt.Appendf(nil, `\u%04x`, r)
	})
}

var rawControl = regexp.MustCompile(`[\x7f-\x9f\x{2028}-\x{202e}\x{2066}-\x{2069}\x{feff}\x{fffe}\x{ffff}]`)

// Span words a length of time as kubectl words an age.
func Span(d time.Duration) string { return duration.HumanDuration(max(d, 0)) }

// Count words a number of things whose plural ends in s.
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}
