package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// Refusals names each field of decoded JSON whose value is not in its enum. Field is the name of the whole.
// The server may refuse the value for other reasons too.
func (s *Schema) Refusals(field string, value any) (refusals []string) {
	if s == nil {
		return nil
	}
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			refusals = append(refusals, s.Properties[name].Refusals(field+"."+name, value[name])...)
		}
		return refusals
	case []any:
		for i, item := range value {
			refusals = append(refusals, s.Items.Refusals(fmt.Sprintf("%s[%d]", field, i), item)...)
		}
		return refusals
	}

	isValue := func(allowed any) bool { return reflect.DeepEqual(allowed, value) }
	if value == nil || len(s.Enum) == 0 || slices.ContainsFunc(s.Enum, isValue) {
		return nil
	}
	actual, _ := json.Marshal(value) // both were decoded from JSON
	allowed, _ := json.Marshal(s.Enum)
	return []string{fmt.Sprintf("%s is %s, and not one of %s", field, actual, allowed)}
}
