package antrea

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Label is a parsed label string, the identity of a set of Pods.
type Label struct {
	Namespace, Pod labels.Set
}

// ParseLabel reads "ns:<labels>&pod:<labels>" in the spelling of any release.
func ParseLabel(text string) (Label, error) {
	rest, prefixed := strings.CutPrefix(text, "ns:")
	namespacePart, podPart, divided := strings.Cut(rest, "&pod:")
	namespace, namespaceOK := parseLabelSet(namespacePart)
	pod, podOK := parseLabelSet(podPart)
	if !prefixed || !divided || !namespaceOK || !podOK {
		return Label{}, fmt.Errorf("its label string %q does not have the form ns:<labels>&pod:<labels>", text)
	}
	return Label{Namespace: namespace, Pod: pod}, nil
}

// PodsNamedBy guesses, with no parsing, which key the Pods with that label string provide.
// The guess is right if Namespace.LabelOf gives the same string back.
func PodsNamedBy(text string) mirror.Key {
	namespacePart, podPart, _ := strings.Cut(text, "&pod:")
	_, fromName, _ := strings.Cut(namespacePart, corev1.LabelMetadataName+"=")
	name, _, _ := strings.Cut(fromName, ",")
	return mirror.Key{Namespace: name, Name: podPart}
}

// parseLabelSet checks the form by hand, because apimachinery's parser runs several regular expressions per label.
func parseLabelSet(text string) (labels.Set, bool) {
	set := labels.Set{}
	if text == "" || text == "<none>" { // the latter before v1.14
		return set, true
	}
	for pair := range strings.SplitSeq(text, ",") {
		key, value, paired := strings.Cut(pair, "=")
		if !paired || key == "" || set.Has(key) || strings.ContainsFunc(key+value, invalidInLabel) {
			return nil, false
		}
		set[key] = value
	}
	return set, true
}

func invalidInLabel(r rune) bool {
	alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
	return !alphanumeric && !strings.ContainsRune("-_./", r)
}
