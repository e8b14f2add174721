package antrea

import (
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

// Config is what antrea-config says about traffic and policy between clusters.
type Config struct {
	kube.Meta
	// Each of these is nil if its file is missing or does not parse. Its error then says why.
	Agent                   *AgentConfig
	Controller              *ControllerConfig
	AgentErr, ControllerErr error

	// hasAgentFile tells this ConfigMap from Antrea's others.
	hasAgentFile bool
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

// featureGates is that key of either file.
type featureGates map[string]bool

func (gates featureGates) hasMulticluster() bool {
	if on, isSet := gates["Multicluster"]; isSet {
		return on
	}
	return gates["AllAlpha"]
}

type controllerYAML struct {
	FeatureGates featureGates `yaml:"featureGates"`
	Multicluster struct {
		Stretched bool `yaml:"enableStretchedNetworkPolicy"`
	} `yaml:"multicluster"`
}

func trimConfig(full *corev1.ConfigMap) *Config {
	config := &Config{Meta: kube.MetaOf(&full.ObjectMeta)}
	_, config.hasAgentFile = full.Data[AgentFile]

	agent, err := readFile[agentYAML](full, AgentFile, refuseRepeats)
	config.AgentErr = err
	if err == nil {
		config.Agent = agent.withDefaults(full.Namespace)
	}

	controller, err := readFile[controllerYAML](full, ControllerFile, refuseRepeats)
	config.ControllerErr = err
	if err == nil {
		config.Controller = &ControllerConfig{
			FeatureGate: controller.FeatureGates.hasMulticluster(),
			Stretched:   controller.Multicluster.Stretched,
		}
	}
	return config
}
