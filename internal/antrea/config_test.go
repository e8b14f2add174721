package antrea

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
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
	off := AgentConfig{Namespace: "kube-system", TunnelType: "geneve", EncapMode: "encap", Encryption: "none"}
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
		"commented out":     {"featureGates:\n#  Multicluster: true\nmulticluster:\n#  enableGateway: true\n", off},
	} {
		config := configOf(c.file)
		assert.NoError(t, config.Problem, name)
		assert.Equal(t, c.want, config.Agent, name)
	}
}

func TestAgentSettingsThatAntreaRefusesAreNamed(t *testing.T) {
	files := []string{"a: [", "multicluster: {enableGateway: maybe}", "tunnelType: a\ntunnelType: b", "\ta: b"}
	for _, file := range files {
		assert.ErrorContains(t, configOf(file).Problem, "antrea-agent.conf does not parse", file)
	}
}
