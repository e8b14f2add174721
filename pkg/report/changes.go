package report

import "fmt"

const (
	// For people, changes are cut to this many lines, and each value to this many characters.
	shownChanges = 5
	shownRunes   = 80
)

// Change is one field that is not as it should be.
type Change struct {
	Field string `json:"field"`
	// Actual and Wanted are JSON, or the word absent.
	Actual string `json:"actual"`
	Wanted string `json:"wanted"`
}

func (c Change) String() string {
	return fmt.Sprintf("%s: %s, should be %s", c.Field, shorten(c.Actual), shorten(c.Wanted))
}

// Changes is the fields in which an object differs from what it should be.
type Changes []Change

// Lines words the first few changes, and counts the rest.
func (c Changes) Lines() (lines []string) {
	for _, change := range c[:min(len(c), shownChanges)] {
		lines = append(lines, change.String())
	}
	if more := len(c) - shownChanges; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return lines
}

func shorten(value string) string {
	if runes := []rune(value); len(runes) > shownRunes {
		return string(runes[:shownRunes]) + "..."
	}
	return value
}
