package antrea

import (
	"errors"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"
)

// This file reads the YAML files in Antrea's ConfigMaps.

// The limits of one file, with its aliases spelled out. Antrea's largest has 30 KiB, and under 400 keys and values.
const (
	maxFileBytes = 256 << 10
	maxFileNodes = 5000
)

var errFileTooLarge = fmt.Errorf("has over %d KiB, or over %d keys and values, counting its aliases",
	maxFileBytes>>10, maxFileNodes)

// InvalidFile is a file of settings with which its program does not start.
type InvalidFile struct {
	// Key is that of the file in its ConfigMap.
	Key string
	// Fault names the line or the setting. It follows the file's name in a sentence.
	Fault string
}

func (e *InvalidFile) Error() string { return "its " + e.Key + " " + e.Fault }

// Invalid returns the InvalidFile in an error, or nil if the file is only unknown.
func Invalid(err error) *InvalidFile {
	invalid, _ := errors.AsType[*InvalidFile](err)
	return invalid
}

// repeatedKeys is what a program does with a key that one mapping has twice.
type repeatedKeys int

const (
	refuseRepeats repeatedKeys = iota
	lastRepeatWins
)

// readFile decodes one file of a ConfigMap. Like Antrea, it ignores a key that is unknown or in the wrong case.
func readFile[T any](configMap *corev1.ConfigMap, key string, repeats repeatedKeys) (file T, _ error) {
	text, present := configMap.Data[key]
	if !present {
		return file, fmt.Errorf("it has no key %s", key)
	}
	err := decodeYAML(text, repeats, &file)
	switch {
	case errors.Is(err, errFileTooLarge):
		return file, fmt.Errorf("its %s %w", key, err)
	case err != nil:
		return file, &InvalidFile{key, "does not parse: " + firstFault(err)}
	}
	return file, nil
}

func decodeYAML[T any](text string, repeats repeatedKeys, into *T) error {
	if len(text) > maxFileBytes {
		return errFileTooLarge
	}
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return err
	}
	budget := fileBudget{bytes: maxFileBytes, nodes: maxFileNodes}
	if !budget.covers(&root) {
		return errFileTooLarge
	}
	// The library would report each pair of equal keys, which takes memory by the square of their number.
	if err := removeRepeats(&root, repeats); err != nil {
		return err
	}
	return root.Decode(into)
}

// fileBudget is what is left of the limits.
type fileBudget struct{ bytes, nodes int }

// covers spends the budget on the node, and stops as soon as it has run out.
func (b *fileBudget) covers(node *yaml.Node) bool {
	b.nodes--
	b.bytes -= len(node.Value)
	if b.nodes < 0 || b.bytes < 0 {
		return false
	}
	if node.Alias != nil {
		return b.covers(node.Alias)
	}
	for _, child := range node.Content {
		if !b.covers(child) {
			return false
		}
	}
	return true
}

func removeRepeats(node *yaml.Node, repeats repeatedKeys) error {
	if node.Kind == yaml.MappingNode {
		var kept []*yaml.Node
		placeOf := map[string]int{}
		for i := 0; i+1 < len(node.Content); i += 2 {
			key, value := node.Content[i], node.Content[i+1]
			place, isRepeat := placeOf[key.Value]
			switch {
			case !isRepeat:
				placeOf[key.Value] = len(kept)
				kept = append(kept, key, value)
			case repeats == lastRepeatWins:
				kept[place+1] = value
			default:
				return fmt.Errorf("line %d: the key %.60q is already on line %d", key.Line, key.Value, kept[place].Line)
			}
		}
		node.Content = kept
	}
	for _, child := range node.Content {
		if err := removeRepeats(child, repeats); err != nil {
			return err
		}
	}
	return nil
}

// firstFault is short, and begins with the line where the library knows it.
func firstFault(err error) string {
	message := strings.TrimPrefix(err.Error(), "yaml: ")
	if all, isList := errors.AsType[*yaml.TypeError](err); isList {
		message = all.Errors[0]
	}
	// The library names the Go type that a value does not fit, which means nothing to the reader.
	message, _, isWrongType := strings.Cut(message, " into ")
	if isWrongType {
		message = strings.Replace(message, "cannot unmarshal", "that setting does not take the", 1)
	}
	return fmt.Sprintf("%.200s", message)
}
