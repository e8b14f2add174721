// Package monitoring_test checks manifests/monitoring against promtool, the
// metrics that mcgc serves, the Deployments and the runbook.
package monitoring_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

const root = "../.."

type ruleFile struct {
	Groups []ruleGroup `json:"groups"`
}

type ruleGroup struct {
	Name  string `json:"name"`
	Rules []rule `json:"rules"`
}

type rule struct {
	Alert       string            `json:"alert"`
	Expr        string            `json:"expr"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// query is a PromQL expression, with the text that shows its labels.
type query struct {
	Owner string
	Expr  string `json:"expr"`
	Text  string `json:"legendFormat"`
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, path))
	require.NoError(t, err)
	return text
}

// run returns the standard output of a program that must succeed.
func run(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	var log bytes.Buffer
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Stderr = &log
	output, err := command.Output()
	require.NoError(t, err, "%s\n%s%s", command, output, &log)
	return strings.TrimSpace(string(output))
}

// ruleSpec returns the PrometheusRule's spec, which is a Prometheus rule file.
func ruleSpec(t *testing.T) []byte {
	t.Helper()
	var object struct {
		Spec json.RawMessage `json:"spec"`
	}
	require.NoError(t, yaml.Unmarshal(read(t, "manifests/monitoring/alerts.yaml"), &object))
	return object.Spec
}

func alerts(t *testing.T) []rule {
	t.Helper()
	var file ruleFile
	require.NoError(t, json.Unmarshal(ruleSpec(t), &file))
	var rules []rule
	for _, group := range file.Groups {
		rules = append(rules, group.Rules...)
	}
	require.NotEmpty(t, rules)
	return rules
}

func dashboardQueries(t *testing.T) []query {
	t.Helper()
	var dashboard struct {
		Panels []struct {
			Title   string  `json:"title"`
			Targets []query `json:"targets"`
		} `json:"panels"`
	}
	require.NoError(t, json.Unmarshal(read(t, "manifests/monitoring/dashboard.json"), &dashboard))
	var queries []query
	for _, panel := range dashboard.Panels {
		require.NotEmpty(t, panel.Targets, "panel %q has no query", panel.Title)
		for _, target := range panel.Targets {
			target.Owner = panel.Title
			queries = append(queries, target)
		}
	}
	require.NotEmpty(t, queries)
	return queries
}
