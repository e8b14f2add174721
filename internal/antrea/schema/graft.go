package schema

import (
	"maps"
	"reflect"
	"slices"
)

// Graft takes decoded JSON, and a later version of it that a server with this schema has stored.
// It returns the later one with the fields that the server drops taken from the original.
// It is not whole if one of those belongs to a list item that cannot be found again.
func (s *Schema) Graft(original, later any) (grafted any, whole bool) {
	originalFields, originalIsObject := original.(map[string]any)
	laterFields, laterIsObject := later.(map[string]any)
	if originalIsObject && laterIsObject {
		return s.graftFields(originalFields, laterFields)
	}
	originalItems, originalIsList := original.([]any)
	laterItems, laterIsList := later.([]any)
	if originalIsList && laterIsList {
		return s.Item().graftItems(originalItems, laterItems)
	}
	return later, true
}

func (s *Schema) graftFields(original, later map[string]any) (grafted map[string]any, whole bool) {
	grafted, whole = maps.Clone(later), true
	for name, value := range original {
		field, kept := s.Field(name)
		if !kept {
			grafted[name] = value
		} else if laterValue, stillThere := later[name]; stillThere {
			var fieldIsWhole bool
			grafted[name], fieldIsWhole = field.Graft(value, laterValue)
			whole = whole && fieldIsWhole
		}
	}
	return grafted, whole
}

// graftItems finds the items again by what they say, since their places may have changed.
func (s *Schema) graftItems(original, later []any) (grafted []any, whole bool) {
	grafted, whole = slices.Clone(later), true
	var free []int
	for place := range later {
		free = append(free, place)
	}
	// place gives each item the first free place that fits it, and returns the items that have none.
	place := func(items []any, fits func(item, candidate any) bool) (unplaced []any) {
		for _, item := range items {
			at := slices.IndexFunc(free, func(place int) bool { return fits(item, later[place]) })
			if at < 0 {
				unplaced = append(unplaced, item)
				continue
			}
			var itemIsWhole bool
			grafted[free[at]], itemIsWhole = s.Graft(item, later[free[at]])
			whole = whole && itemIsWhole
			free = slices.Delete(free, at, at+1)
		}
		return unplaced
	}

	unplaced := place(original, func(item, candidate any) bool { return reflect.DeepEqual(s.Prune(item), candidate) })
	unplaced = place(unplaced, haveSameName)
	unplaced = place(unplaced, func(item, candidate any) bool {
		return isUnchangedButForDefaults(s.Prune(item), candidate)
	})

	// An item that is not found was removed, unless another is there that it may have become.
	hasDroppedFields := func(item any) bool { return !reflect.DeepEqual(s.Prune(item), item) }
	if len(free) > 0 && slices.ContainsFunc(unplaced, hasDroppedFields) {
		whole = false
	}
	return grafted, whole
}

func haveSameName(item, candidate any) bool {
	itemFields, _ := item.(map[string]any)
	candidateFields, _ := candidate.(map[string]any)
	name, _ := itemFields["name"].(string)
	return name != "" && name == candidateFields["name"]
}

// isUnchangedButForDefaults allows for what a server or a webhook fills in, such as a name or a protocol.
// Those are plain values. A new object or list is someone's change.
func isUnchangedButForDefaults(earlier, later any) bool {
	switch earlier := earlier.(type) {
	case map[string]any:
		laterFields, isObject := later.(map[string]any)
		for name, value := range earlier {
			if !isUnchangedButForDefaults(value, laterFields[name]) {
				return false
			}
		}
		for name, value := range laterFields {
			if _, known := earlier[name]; !known && isObjectOrList(value) {
				return false
			}
		}
		return isObject
	case []any:
		laterItems, _ := later.([]any)
		return slices.EqualFunc(earlier, laterItems, isUnchangedButForDefaults)
	}
	return earlier == later
}

func isObjectOrList(value any) bool {
	_, isObject := value.(map[string]any)
	_, isList := value.([]any)
	return isObject || isList
}
