// Package schema knows which fields a cluster's CRD keeps. The API server drops all others without a word.
package schema

import "maps"

// Schema is the part of an OpenAPI schema that decides which fields are kept, and which values.
type Schema struct {
	Properties   map[string]*Schema `json:"properties"`
	Items        *Schema            `json:"items"`
	KeepsUnknown bool               `json:"x-kubernetes-preserve-unknown-fields"`
	// Enum has the values that a field may have, if those are limited.
	Enum []any `json:"enum"`
	// AdditionalProperties is set for a map. It is a schema or a boolean.
	AdditionalProperties any `json:"additionalProperties"`
}

// Field returns the schema of one of an object's fields, and whether the field is kept.
// A nil schema keeps everything.
func (s *Schema) Field(name string) (field *Schema, kept bool) {
	if s == nil {
		return nil, true
	}
	if field, declared := s.Properties[name]; declared {
		return field, true
	}
	return nil, s.KeepsUnknown || s.AdditionalProperties != nil
}

// Item returns the schema of a list's items.
func (s *Schema) Item() *Schema {
	if s == nil {
		return nil
	}
	return s.Items
}

// Prune returns a copy of decoded JSON without the fields that the server would drop.
func (s *Schema) Prune(value any) any {
	switch value := value.(type) {
	case map[string]any:
		pruned := maps.Clone(value)
		for name, child := range value {
			if field, kept := s.Field(name); kept {
				pruned[name] = field.Prune(child)
			} else {
				delete(pruned, name)
			}
		}
		return pruned
	case []any:
		pruned := make([]any, len(value))
		for i, item := range value {
			pruned[i] = s.Item().Prune(item)
		}
		return pruned
	}
	return value
}
