package antrea

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func configOf(agentFile string) *Config {
	return trimConfig(&corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{Namespace: "kube-system"},
		Data:       map[string]string{AgentFile: agentFile, ControllerFile: ""},
	})
}

func TestAgentSettingsReadAsAntreaReadsThem(t *testing.T) {
	const file = "featureGates:\n  Multicluster: true\nmulticluster:\n  enableGateway: true\n"
	off := AgentConfig{
		Namespace:        "kube-system",
		ProxyFeatureGate: true,
		ProxyEnabled:     true,
		TunnelType:       "geneve",
		TunnelPort:       6081,
		EncapMode:        "encap",
		Encryption:       "none",
		LocalEncryption:  "none",
		WireGuardPort:    51821,
	}
	on := off
	on.FeatureGate = true
	on.Gateway = true

	for name, c := range map[string]struct {
		file string
		want AgentConfig
	}{
		"plain":             {file, on},
		"empty":             {"", off},
		"Windows line ends": {strings.ReplaceAll(file, "\n", "\r\n"), on},
		"a byte order mark": {"\ufeff" + file, on},
		"comments":          {"# first\n" + strings.ReplaceAll(file, "true", "true # on\n#  enable: false"), on},
		"another order":     {"multicluster: {enableGateway: true}\nfeatureGates: {Multicluster: true}", on},
		"unknown keys":      {"future: [1]\n" + file + "  later: {a: b}\n", on},
		"empty values":      {file + "  namespace: \"\"\n  trafficEncryptionMode:\ntunnelType: \"\"\n", on},
		"defaults in caps":  {file + "  trafficEncryptionMode: None\ntrafficEncapMode: Encap\n", on},
		"the older name":    {strings.Replace(file, "enableGateway", "enable", 1), on},
		"all alpha gates":   {strings.Replace(file, "Multicluster", "AllAlpha", 1), on},
		"keys in caps":      {strings.NewReplacer("enableG", "EnableG", "featureG", "FeatureG").Replace(file), off},
		"yes for true":      {strings.ReplaceAll(file, "true", "yes"), on},
		"an anchor":         {"featureGates: {Multicluster: &on true}\nmulticluster: {enableGateway: *on}", on},
		"a merge key":       {"b: &b {enable: true}\nmulticluster: {<<: *b}\nfeatureGates: {AllAlpha: true}", on},
		"document marks":    {"---\n" + file + "...\n", on},
		"port 0":            {file + "tunnelPort: 0\n", on},
		"commented out":     {"featureGates:\n#  Multicluster: true\nmulticluster:\n#  enableGateway: true\n", off},
	} {
		config := configOf(c.file)
		require.NoError(t, config.AgentErr, name)
		assert.Equal(t, c.want, *config.Agent, name)
		assert.Nil(t, config.Agent.Refusal(), name)
	}
}

func TestAFileThatDoesNotParseIsNamedWithItsLine(t *testing.T) {
	for file, want := range map[string]string{
		"a: b\nc: [":                             "line 2",
		"multicluster:\n\tenableGateway: true":   "line 2: found character that cannot start any token",
		"\nmulticluster: {enableGateway: maybe}": "line 2: that setting does not take the !!str `maybe`",
		"tunnelType: a\ntunnelType: b":           `line 2: the key "tunnelType" is already on line 1`,
	} {
		config := configOf(file)
		require.NotNil(t, Invalid(config.AgentErr), file)
		assert.ErrorContains(t, config.AgentErr, "its antrea-agent.conf does not parse: "+want)
		assert.NotNil(t, config.Controller, "the other file is still read")
	}
}

func TestSettingsWithWhichTheAgentDoesNotStart(t *testing.T) {
	const gateway = "featureGates: {Multicluster: true}\nmulticluster: {enableGateway: true%s}\n"
	plainGateway := fmt.Sprintf(gateway, "")
	withWireGuard := fmt.Sprintf(gateway, ", trafficEncryptionMode: wireGuard")
	for file, want := range map[string]string{
		"tunnelType: Geneve":         `tunnelType "Geneve"`,
		"tunnelPort: 70000":          "tunnelPort 70000",
		"trafficEncapMode: tunnel":   `trafficEncapMode "tunnel"`,
		"trafficEncryptionMode: tls": `trafficEncryptionMode "tls"`,
		"noSNAT: true":               "noSNAT",
		"trafficEncryptionMode: ipsec\ntrafficEncapMode: noEncap": "needs trafficEncapMode encap",
		plainGateway + "trafficEncryptionMode: wireGuard":         "wireGuard beside multicluster.enableGateway",
		withWireGuard + "trafficEncryptionMode: ipsec":            "needs trafficEncryptionMode none",

		"trafficEncryptionMode: wireGuard":            "",
		"noSNAT: true\ntrafficEncapMode: noEncap":     "",
		plainGateway + "trafficEncryptionMode: ipsec": "",
		withWireGuard: "",
	} {
		refusal := configOf(file).Agent.Refusal()
		if want == "" {
			assert.Nil(t, refusal, file)
		} else if assert.NotNil(t, refusal, file) {
			assert.Contains(t, refusal.Fault, want)
		}
	}
}
