package published

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

var noon = time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)

func stored(t *testing.T, file string) *corev1.ConfigMap {
	text, err := os.ReadFile(filepath.Join("testdata", file))
	require.NoError(t, err)
	var configMap corev1.ConfigMap
	require.NoError(t, yaml.UnmarshalStrict(text, &configMap))
	return &configMap
}

func TestFormatWithoutStatusOpensWhole(t *testing.T) {
	assert.Equal(t, Settings{Version: "896cf35", Flags: map[string]string{
		"stale-after": "30m0s", "keep-members": "east,west", "park-for": "168h0m0s", "skip-rules": "",
		"max-delete-percent": "50", "grace": "30s", "drain-after": "0s",
	}}, decode(stored(t, "settings-only.yaml")))
}

func TestFormatWithStatusIsReadAndWritten(t *testing.T) {
	web := Object{Kind: "Endpoints", Namespace: "shop", Name: "antrea-mc-web"}
	settings := Settings{
		Version: "example",
		Flags:   map[string]string{"grace": "30s", "repair": "true"},
		Status: &Status{
			Time:              noon,
			Holds:             []Hold{{Name: "Contested", Message: "undone", Count: 1, Objects: []Object{web}}},
			Errors:            []string{"no leader"},
			FailingSince:      noon.Add(-5 * time.Minute),
			UsesLease:         true,
			ClockAheadSeconds: -7,
		},
	}
	want := stored(t, "with-status.yaml")
	assert.Equal(t, settings, decode(want))

	written, err := Place{Role: "member", Namespace: "kube-system"}.encode(settings)
	require.NoError(t, err)
	assert.JSONEq(t, want.Annotations[statusAnnotation], written.Annotations[statusAnnotation])
	written.Annotations = want.Annotations
	assert.Equal(t, want, written, "earlier releases take each key of the data for a flag")
}

func TestUnreadableStatusLeavesTheFlags(t *testing.T) {
	for text, isRead := range map[string]bool{
		"{": false, "null": false, "{}": false, `{"time": 5}`: false,
		`{"time": "2040-03-01T12:00:00Z", "ofALaterRelease": [1]}`: true,
	} {
		configMap := stored(t, "with-status.yaml")
		configMap.Annotations[statusAnnotation] = text
		settings := decode(configMap)
		assert.Equal(t, isRead, settings.Status != nil, text)
		assert.Equal(t, "true", settings.Flags["repair"], text)
	}
}

func TestStatusOfASweep(t *testing.T) {
	sweep := &report.Report{
		Holds: []report.Hold{
			{Name: stale.MassDeletion, Rule: "acnp", Objects: 10, Message: "first"},
			{Name: stale.MassDeletion, Rule: "service", Objects: 20, Message: "second"},
			{Name: stale.Contested, Objects: 1, Message: "undone"},
		},
		Errors: []report.Error{{Message: "no leader"}},
		Findings: []report.Finding{
			{Kind: "LabelIdentity", Name: "x", Outcome: report.Failed, Message: "refused"},
			{Kind: "Service", Namespace: "a", Name: "old", Outcome: report.Held, Reason: stale.MassDeletion},
			{Kind: "Service", Namespace: "a", Name: "web", Outcome: report.Held, Reason: stale.Contested},
		},
	}
	assert.Equal(t, []Hold{
		{Name: stale.MassDeletion, Count: 30, Message: "first"},
		{Name: stale.Contested, Count: 1, Message: "undone", Objects: []Object{{"Service", "a", "web"}}},
	}, holdsOf(sweep))
	assert.Equal(t, []string{"no leader", "LabelIdentity x: refused"}, errorsOf(sweep))
}

func TestLargestStatusFitsAnAnnotation(t *testing.T) {
	long := strings.Repeat("\x1b", 5000) // JSON takes six bytes for each
	sweep := &report.Report{Holds: []report.Hold{{Name: stale.Contested, Message: long}}}
	for i := range 1000 {
		sweep.Holds = append(sweep.Holds, report.Hold{Name: fmt.Sprint(i % 10), Message: long})
		sweep.Errors = append(sweep.Errors, report.Error{Message: long})
		sweep.Findings = append(sweep.Findings, report.Finding{Outcome: report.Failed, Message: long}, report.Finding{
			Kind: "ClusterNetworkPolicy", Namespace: strings.Repeat("n", 63), Name: fmt.Sprintf("%0253d", i),
			Outcome: report.Held, Reason: stale.Contested,
		})
	}
	written, err := Place{}.encode(Settings{Status: &Status{Holds: holdsOf(sweep), Errors: errorsOf(sweep)}})
	require.NoError(t, err)
	assert.NoError(t, validation.ValidateAnnotationsSize(written.Annotations))
}
