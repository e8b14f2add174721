package antrea

import (
	"cmp"
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"
	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// The ConfigMap with the settings of antrea-agent and antrea-controller, and its keys.
const (
	ConfigName     = "antrea-config"
	AgentFile      = "antrea-agent.conf"
	ControllerFile = "antrea-controller.conf"
)

// WireGuardMode is the value of AgentConfig.Encryption that turns WireGuard on.
const WireGuardMode = "wireguard"

// Config is what antrea-config says about traffic and policy between clusters.
type Config struct {
	kube.Meta
	Agent      AgentConfig
	Controller ControllerConfig
	// Problem is why the rest is unknown.
	Problem error
	// hasAgentFile tells this ConfigMap from Antrea's others.
	hasAgentFile bool
}

// AgentConfig is the settings of antrea-agent, with their defaults filled in and in lower case.
type AgentConfig struct {
	FeatureGate, Gateway, Stretched, PodToPod bool
	// Namespace is where the agent looks for Gateways and ClusterInfoImports.
	Namespace                         string
	TunnelType, EncapMode, Encryption string
}

// ControllerConfig is the settings of antrea-controller.
type ControllerConfig struct {
	FeatureGate, Stretched bool
}

// ConfigIn is the ConfigMap antrea-config in a namespace.
func ConfigIn(member *kube.Cluster, namespace string) mirror.Of[*Config] {
	configs := ConfigsIn(member, namespace)
	configs.Selector = ""
	configs.Filter = nil
	configs.Only = ConfigName
	return configs
}

// ConfigsIn is Antrea's ConfigMaps that have an agent's settings, whatever their names.
func ConfigsIn(member *kube.Cluster, namespace string) mirror.Of[*Config] {
	collection := kube.Collection{
		Resource:  kube.Core("ConfigMap", "configmaps"),
		Cluster:   member,
		Namespace: namespace,
		Selector:  "app=antrea",
	}
	return mirror.Define(collection, trimConfig).Where(func(c *Config) bool { return c.hasAgentFile })
}

// configYAML has the fields of both files.
type configYAML struct {
	FeatureGates map[string]bool `yaml:"featureGates"`
	TunnelType   string          `yaml:"tunnelType"`
	EncapMode    string          `yaml:"trafficEncapMode"`
	Multicluster struct {
		// Enable is the name that EnableGateway had first. Releases up to v1.15 take both.
		Enable        bool   `yaml:"enable"`
		EnableGateway bool   `yaml:"enableGateway"`
		Namespace     string `yaml:"namespace"`
		Stretched     bool   `yaml:"enableStretchedNetworkPolicy"`
		PodToPod      bool   `yaml:"enablePodToPodConnectivity"`
		Encryption    string `yaml:"trafficEncryptionMode"`
	} `yaml:"multicluster"`
}

func (file *configYAML) hasFeatureGate() bool {
	if on, isSet := file.FeatureGates["Multicluster"]; isSet {
		return on
	}
	return file.FeatureGates["AllAlpha"]
}

func trimConfig(full *corev1.ConfigMap) *Config {
	agent, agentErr := parseConfig(full, AgentFile)
	controller, controllerErr := parseConfig(full, ControllerFile)
	_, hasAgentFile := full.Data[AgentFile]
	return &Config{
		Meta: kube.MetaOf(&full.ObjectMeta),
		Agent: AgentConfig{
			FeatureGate: agent.hasFeatureGate(),
			Gateway:     agent.Multicluster.EnableGateway || agent.Multicluster.Enable,
			Stretched:   agent.Multicluster.Stretched,
			PodToPod:    agent.Multicluster.PodToPod,
			Namespace:   cmp.Or(agent.Multicluster.Namespace, full.Namespace),
			TunnelType:  cmp.Or(strings.ToLower(agent.TunnelType), "geneve"),
			EncapMode:   cmp.Or(strings.ToLower(agent.EncapMode), "encap"),
			Encryption:  cmp.Or(strings.ToLower(agent.Multicluster.Encryption), "none"),
		},
		Controller: ControllerConfig{
			FeatureGate: controller.hasFeatureGate(),
			Stretched:   controller.Multicluster.Stretched,
		},
		Problem:      cmp.Or(agentErr, controllerErr),
		hasAgentFile: hasAgentFile,
	}
}

// parseConfig uses the decoder that Antrea does, so it too ignores unknown keys and refuses repeated ones.
func parseConfig(full *corev1.ConfigMap, key string) (file configYAML, _ error) {
	text, present := full.Data[key]
	if !present {
		return file, fmt.Errorf("it has no key %s", key)
	}
	if err := yaml.Unmarshal([]byte(text), &file); err != nil {
		return file, fmt.Errorf("its %s does not parse: %s", key, strings.Join(strings.Fields(err.Error()), " "))
	}
	return file, nil
}
