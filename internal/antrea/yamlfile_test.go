package antrea

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

func settingsOf(text string) (settingsYAML, error) {
	return parseSettings(&corev1.ConfigMap{Data: map[string]string{SettingsFile: text}})
}

// laughs has nine aliases on each of so many levels.
func laughs(levels int) string {
	text := "a0: &a0 [x]\n"
	for i := 1; i <= levels; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d,", i-1), 9))
	}
	return text
}

func TestFilesThatSwellAreRefused(t *testing.T) {
	for name, text := range map[string]string{
		"many aliases":    "a: &a " + strings.Repeat("x", 60_000) + "\nb: [" + strings.Repeat("*a,", 20_000) + "]",
		"nested aliases":  laughs(30),
		"an alias cycle":  "a: &a [*a]",
		"one key, often":  strings.Repeat("tunnelType: geneve\n", 3000),
		"simply too long": strings.Repeat("# a comment\n", 30_000),
	} {
		_, settingsErr := settingsOf(text)
		for _, err := range []error{settingsErr, configOf(text).AgentErr} {
			assert.ErrorIs(t, err, errFileTooLarge, name)
			assert.Nil(t, Invalid(err), "%s: Antrea may well start with it", name)
		}
	}
}

func TestTheControllersSettingsReadAsAntreaReadsThem(t *testing.T) {
	for name, text := range map[string]string{
		"plain":              "endpointIPType: PodIP",
		"quoted":             `"endpointIPType": 'PodIP' # not ClusterIP`,
		"as JSON":            `{"endpointIPType": "PodIP"}`,
		"the last key wins":  "endpointIPType: ClusterIP\nendpointIPType: PodIP",
		"a key in caps":      "endpointIPType: PodIP\nEndpointIPType: ClusterIP",
		"from Windows":       "\ufeff---\r\nendpointIPType: PodIP\r\n",
		"Antrea's own blank": "endpointIPType: PodIP\nserviceCIDR: \"\"\npodCIDRs:\n  - \"\"",
	} {
		file, err := settingsOf(text)
		require.NoError(t, err, name)
		assert.Equal(t, PodIP, file.EndpointIPType, name)
	}
	for text, want := range map[string]string{
		"endpointIPType: podIP":  `endpointIPType "podIP"`,
		"serviceCIDR: 10.96.0.0": `serviceCIDR "10.96.0.0"`,
		"podCIDRs: [10.0.0/8]":   `"10.0.0/8" in podCIDRs`,
		"podCIDRs: 10.0.0.0/8":   "line 1",
	} {
		_, err := settingsOf(text)
		assert.NotNil(t, Invalid(err), text)
		assert.ErrorContains(t, err, want)
	}
}

// Whatever a file has, it is read, or refused in one short sentence that names it.
func FuzzYAMLFile(f *testing.F) {
	f.Add("featureGates: {Multicluster: true}\nmulticluster:\n  enableGateway: true\n  wireGuard: {port: 1}\n")
	f.Add("endpointIPType: PodIP\npodCIDRs: [10.0.0.0/8]\nserviceCIDR: 10.96.0.0/12")
	f.Add("b: &b {enable: true}\nmulticluster: {<<: [*b, *b]}\n? [a]\n: !!binary aGk=")
	f.Add(laughs(3))
	f.Fuzz(func(t *testing.T, text string) {
		config := configOf(text)
		require.NotEqual(t, config.Agent == nil, config.AgentErr == nil)
		_, settingsErr := settingsOf(text)

		refusals := map[string]error{AgentFile: config.AgentErr, SettingsFile: settingsErr}
		if config.Agent != nil && config.Agent.Refusal() != nil {
			refusals[AgentFile] = config.Agent.Refusal()
		}
		for file, err := range refusals {
			if err != nil {
				assert.ErrorContains(t, err, file)
				assert.Less(t, len(err.Error()), 1000)
			}
		}
	})
}
