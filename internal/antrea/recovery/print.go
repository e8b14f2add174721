package recovery

import (
	"encoding/json"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// Warning is what to tell whoever applies the exports, or is empty.
func (r *Recovery) Warning() string {
	if r.LeaderErr == nil {
		return ""
	}
	return "The leader could not be read, so these are all of this member's policies. " +
		"Apply them only to a leader that has no policy exports. The cause: " + r.LeaderErr.Error() + "."
}

// YAML is for kubectl apply. Each export begins a document, so the output can be appended to a file.
func (r *Recovery) YAML() (string, error) {
	var text strings.Builder
	comment := func(line string) { text.WriteString("# " + display.Text(line) + "\n") }
	if warning := r.Warning(); warning != "" {
		comment(warning)
	}
	for _, entry := range r.Entries {
		document, err := entry.document()
		if err != nil {
			return "", err
		}
		text.WriteString("---\n")
		for _, sentence := range entry.Why {
			comment(sentence)
		}
		if !entry.Doubtful {
			text.WriteString(document)
			continue
		}
		for line := range strings.Lines(document) {
			comment(strings.TrimSuffix(line, "\n"))
		}
	}
	return text.String(), nil
}

func (e Entry) document() (string, error) {
	asJSON, err := json.Marshal(e.Export)
	if err != nil {
		return "", err
	}
	asYAML, err := display.YAML(asJSON)
	return string(asYAML), err
}
