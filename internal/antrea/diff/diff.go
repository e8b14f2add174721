// Package diff says in which fields two JSON documents differ.
package diff

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

// absent stands for the value of a field that one side lacks.
const absent = "absent"

// Change is one field that is not as it should be.
type Change = report.Change

// IsLack reports whether the actual document merely lacks the field.
func IsLack(c Change) bool { return c.Actual == absent }

// IsSurplus reports whether the actual document has a field that is not wanted.
func IsSurplus(c Change) bool { return c.Wanted == absent }

// Between compares the JSON of two values. Field is their name, with which every path begins.
func Between[T any](field string, actual, wanted T) []Change {
	return walk(field, decoded(actual), decoded(wanted))
}

// OfText is the change of one field whose two texts are known to differ. An empty text stands for an absent field.
func OfText(field, actual, wanted string) Change {
	word := func(value string) string {
		if value == "" {
			return absent
		}
		return text(value)
	}
	return Change{Field: field, Actual: word(actual), Wanted: word(wanted)}
}

// Summary words the first few changes on one line, and counts the rest.
func Summary(changes report.Changes) string { return strings.Join(changes.Lines(), "; ") }

// decoded returns the value as maps, lists and scalars, since the fields to compare are not known beforehand.
func decoded[T any](value T) (tree any) {
	text, _ := json.Marshal(value) // callers pass what they have decoded from JSON
	_ = json.Unmarshal(text, &tree)
	return tree
}

func walk(field string, actual, wanted any) (changes []Change) {
	actualFields, actualIsObject := actual.(map[string]any)
	wantedFields, wantedIsObject := wanted.(map[string]any)
	if actualIsObject && wantedIsObject {
		for _, name := range sets.List(sets.KeySet(actualFields).Union(sets.KeySet(wantedFields))) {
			changes = append(changes, walk(field+"."+name, actualFields[name], wantedFields[name])...)
		}
		return changes
	}

	actualItems, actualIsList := actual.([]any)
	wantedItems, wantedIsList := wanted.([]any)
	if actualIsList && wantedIsList {
		for i := range max(len(actualItems), len(wantedItems)) {
			item := fmt.Sprintf("%s[%d]", field, i)
			changes = append(changes, walk(item, itemAt(actualItems, i), itemAt(wantedItems, i))...)
		}
		return changes
	}

	if reflect.DeepEqual(actual, wanted) {
		return nil
	}
	return []Change{{Field: field, Actual: text(actual), Wanted: text(wanted)}}
}

func itemAt(items []any, i int) any {
	if i < len(items) {
		return items[i]
	}
	return nil
}

func text(value any) string {
	if value == nil {
		return absent
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return string(encoded)
}
