// Package display turns values into text for people. Text from a cluster is untrusted, and stays
// text in a terminal, a log, a document or a printed command.
package display

import (
	"fmt"
	"regexp"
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

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]*$`)

// Command joins words into a command that a shell splits into those very words.
// Of a flag, only the value is quoted.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		flag, value, valued := strings.Cut(word, "=")
		if valued && strings.HasPrefix(flag, "--") && plainWord.MatchString(flag) {
			quoted[i], word = flag+"=", value
		}
		quoted[i] += quote(word)
		if quoted[i] == "" {
			quoted[i] = "''"
		}
	}
	return strings.Join(quoted, " ")
}

// quote keeps a word on one line, with nothing in it that a terminal obeys.
func quote(word string) string {
	switch {
	case plainWord.MatchString(word):
		return word
	case Text(word) == word:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}

	// A shell that lacks $'...' takes this for one word too, which names nothing.
	var escaped strings.Builder
	for _, b := range []byte(word) {
		switch {
		case b == 0: // no argument can have one, and a shell would cut the word short there
			escaped.WriteString(`\\0`)
		case b < ' ' || b > '~' || b == '\'' || b == '\\':
			fmt.Fprintf(&escaped, `\%03o`, b)
		default:
			escaped.WriteByte(b)
		}
	}
	return "$'" + escaped.String() + "'"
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

// FirstFew names up to so many things, and counts the rest.
func FirstFew(names []string, few int) string {
	if len(names) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
	}
	return strings.Join(names, ", ")
}
