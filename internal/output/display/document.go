package display

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	yamlv3 "go.yaml.in/yaml/v3"
	"sigs.k8s.io/yaml"
)

// EscapeJSON spells out the unprintable characters that JSON lets pass, and a
// terminal obeys. The document's meaning is unchanged.
func EscapeJSON(document []byte) []byte {
	return spellOut(document, func(escaped []byte, r rune) []byte {
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
		return escaped
	})
}

// YAML converts a JSON document, and spells out its unprintable characters.
func YAML(document []byte) ([]byte, error) {
	text, err := yaml.JSONToYAML(spellOut(document, yamlEscape))
	if err != nil || !bytes.ContainsFunc(text, isHidden) {
		return text, err
	}

	// YAML takes U+202E and its like for printable, and has escapes only within double quotes.
	var root yamlv3.Node
	if err := yamlv3.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	quoteHidden(&root)
	var quoted bytes.Buffer
	encoder := yamlv3.NewEncoder(&quoted)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err = encoder.Encode(&root)
	return spellOut(quoted.Bytes(), yamlEscape), err
}

func quoteHidden(node *yamlv3.Node) {
	if strings.ContainsFunc(node.Value, isHidden) {
		node.Style = yamlv3.DoubleQuotedStyle
	}
	for _, child := range node.Content {
		quoteHidden(child)
	}
}

func yamlEscape(escaped []byte, r rune) []byte {
	if r > 0xffff {
		return fmt.Appendf(escaped, `\U%08x`, r)
	}
	return fmt.Appendf(escaped, `\u%04x`, r)
}

// isHidden leaves out the ASCII control characters, which encoders escape by themselves.
func isHidden(r rune) bool { return r > '~' && !strconv.IsPrint(r) }

func spellOut(document []byte, escape func([]byte, rune) []byte) []byte {
	escaped := make([]byte, 0, len(document))
	for _, r := range string(document) {
		if isHidden(r) {
			escaped = escape(escaped, r)
		} else {
			escaped = append(escaped, string(r)...)
		}
	}
	return escaped
}
