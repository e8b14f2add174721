package recorded_test

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	"sigs.k8s.io/yaml"
)

// mutation is one change to a decoded document.
type mutation struct {
	// path names the field, with [] for a list's index. It ends in " removed" if the field is taken out.
	path string
	// result is the whole value after the change.
	result any
}

// mutationsOf changes each value in turn, and removes each field and each item of a list. It leaves the value alone.
func mutationsOf(path string, value any) (mutations []mutation) {
	switch value := value.(type) {
	case map[string]any:
		if len(value) == 0 { // as an empty selector, which selects everything
			return []mutation{{path, map[string]any{"matchLabels": map[string]any{"other": "other"}}}}
		}
		for _, key := range slices.Sorted(maps.Keys(value)) {
			without := maps.Clone(value)
			delete(without, key)
			mutations = append(mutations, mutation{path + "." + key + " removed", without})
			for _, inner := range mutationsOf(path+"."+key, value[key]) {
				changed := maps.Clone(value)
				changed[key] = inner.result
				mutations = append(mutations, mutation{inner.path, changed})
			}
		}
	case []any:
		for i, item := range value {
			mutations = append(mutations, mutation{path + "[] removed", slices.Delete(slices.Clone(value), i, i+1)})
			for _, inner := range mutationsOf(path+"[]", item) {
				changed := slices.Clone(value)
				changed[i] = inner.result
				mutations = append(mutations, mutation{inner.path, changed})
			}
		}
	case string:
		if strings.HasSuffix(path, ".conf") || strings.HasSuffix(path, ".yaml") {
			return mutationsOfFile(path, value)
		}
		return []mutation{{path, otherText(path, value)}}
	case bool:
		return []mutation{{path, !value}}
	case int64:
		return []mutation{{path, value + 1}}
	case float64:
		return []mutation{{path, value + 1}}
	}
	return mutations
}

// mutationsOfFile is for the settings in a ConfigMap.
func mutationsOfFile(path, text string) (mutations []mutation) {
	var settings any
	if err := yaml.Unmarshal([]byte(text), &settings); err != nil {
		panic(err)
	}
	for _, inner := range mutationsOf(path, settings) {
		changed, err := yaml.Marshal(inner.result)
		if err != nil {
			panic(err)
		}
		mutations = append(mutations, mutation{inner.path, string(changed)})
	}
	return mutations
}

// opposites has, for values that come from a short list, another from that list.
var opposites = map[string]string{
	"TCP": "UDP", "True": "False", "ClusterIP": "PodIP", "PodIP": "ClusterIP", "IPv4": "IPv6",
	"Cluster": "Local", "Drop": "Allow", "ClusterSetIP": "Headless",
}

// otherText returns another value of the same form. A URL gets a port that is no number, and so leads nowhere.
func otherText(path, text string) string {
	if strings.HasSuffix(path, "spec.type") && text == "ClusterIP" {
		return "ExternalName"
	}
	if opposite, has := opposites[text]; has {
		return opposite
	}
	if address, err := netip.ParseAddr(text); err == nil {
		return address.Next().String()
	}
	if _, err := netip.ParsePrefix(text); err == nil {
		return "10.200.0.0/16"
	}
	if at, err := time.Parse(time.RFC3339, text); err == nil {
		return at.Add(-time.Hour).Format(time.RFC3339)
	}
	if strings.HasPrefix(path, "Secret.data.") {
		return base64.StdEncoding.EncodeToString([]byte("other"))
	}
	return fmt.Sprint(text, "x")
}
