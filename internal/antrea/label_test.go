package antrea_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

var goodLabels = map[string]antrea.Label{
	"ns:kubernetes.io/metadata.name=a&pod:app=web": {
		Namespace: labels.Set{"kubernetes.io/metadata.name": "a"},
		Pod:       labels.Set{"app": "web"},
	},
	"ns:a=1,b=2&pod:C_c=x-Y.z,d=": {
		Namespace: labels.Set{"a": "1", "b": "2"},
		Pod:       labels.Set{"C_c": "x-Y.z", "d": ""},
	},
	"ns:a=1&pod:":       {Namespace: labels.Set{"a": "1"}, Pod: labels.Set{}},
	"ns:a=1&pod:<none>": {Namespace: labels.Set{"a": "1"}, Pod: labels.Set{}},
	"ns:&pod:pod=ns":    {Namespace: labels.Set{}, Pod: labels.Set{"pod": "ns"}},
}

var badLabels = []string{
	"", "app=web", "ns:a=1", "a=1&pod:b=2", "pod:b=2&ns:a=1",
	"ns:a&pod:", "ns:=1&pod:", "ns:a=1,&pod:", "ns:a=1,a=2&pod:",
	"ns:a=1&pod:b==2", "ns:a=1&pod:b!=2", "ns:a=1&pod:b=2&pod:c=3", "ns:a=1&pod:b=2&sa:c=3", "ns:a=1&pod:<none>,b=2",
	"ns:a=1&pod: b=2", "ns:a=1&pod:b=2\n", "ns:a=1&pod:b=é",
}

func TestParseLabel(t *testing.T) {
	for text, want := range goodLabels {
		got, err := antrea.ParseLabel(text)
		assert.NoError(t, err)
		assert.Equal(t, want, got, text)
	}
	for _, text := range badLabels {
		_, err := antrea.ParseLabel(text)
		assert.ErrorContains(t, err, "does not have the form ns:<labels>&pod:<labels>", text)
	}
}

func TestPodsNamedBy(t *testing.T) {
	for text, want := range map[string]mirror.Key{
		"ns:kubernetes.io/metadata.name=a&pod:app=web":         {Namespace: "a", Name: "app=web"},
		"ns:a=1,kubernetes.io/metadata.name=b,z=2&pod:c=3,d=4": {Namespace: "b", Name: "c=3,d=4"},
		"ns:kubernetes.io/metadata.name=a&pod:":                {Namespace: "a"},
		"ns:&pod:kubernetes.io/metadata.name=a":                {Name: "kubernetes.io/metadata.name=a"},
		"nonsense":                                             {},
	} {
		assert.Equal(t, want, antrea.PodsNamedBy(text), text)
	}
}

// The parser may drop nothing from what it accepts, and must agree with
// apimachinery wherever that accepts the text too.
func FuzzParseLabel(f *testing.F) {
	for text := range goodLabels {
		f.Add(text)
	}
	for _, text := range badLabels {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		label, err := antrea.ParseLabel(text)
		if err != nil {
			assert.Zero(t, label)
			return
		}
		namespace, pod, _ := strings.Cut(strings.ReplaceAll(text[len("ns:"):], "<none>", ""), "&pod:")
		for part, got := range map[string]labels.Set{namespace: label.Namespace, pod: label.Pod} {
			assert.ElementsMatch(t, strings.Split(part, ","), strings.Split(got.String(), ","))
			if want, err := labels.ConvertSelectorToLabelsMap(part); err == nil {
				assert.Equal(t, want, got)
			}
		}
	})
}

// Any labels that an API server accepts must come back as they were.
func FuzzLabelRoundTrip(f *testing.F) {
	f.Add("kubernetes.io/metadata.name", "shop", "app", "web")
	f.Add("a", "", "a.b/C_d-0", "Z.9_-z")
	f.Add("ns", "pod", "", "")
	f.Fuzz(func(t *testing.T, key1, value1, key2, value2 string) {
		valid := func(key, value string) labels.Set {
			if len(validation.IsQualifiedName(key))+len(validation.IsValidLabelValue(value)) > 0 {
				return labels.Set{}
			}
			return labels.Set{key: value}
		}
		want := antrea.Label{
			Namespace: valid(key1, value1),
			Pod:       labels.Merge(valid(key1, value1), valid(key2, value2)),
		}
		spellings := []func(map[string]string) string{
			labels.FormatLabels,
			func(set map[string]string) string { return labels.Set(set).String() },
		}
		for _, spell := range spellings {
			got, err := antrea.ParseLabel("ns:" + spell(want.Namespace) + "&pod:" + spell(want.Pod))
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	})
}
