package model

import (
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// StretchedKey is the setting, in each of Antrea's files, that a rule with the scope ClusterSet needs.
const StretchedKey = "enableStretchedNetworkPolicy"

// ConfigFile is one of Antrea's files of settings, which is a key of a ConfigMap.
type ConfigFile struct{ Namespace, ConfigMap, Key string }

// Program names the one that reads the file.
func (f ConfigFile) Program() string {
	if f.Key == antrea.SettingsFile {
		return "antrea-mc-controller"
	}
	return strings.TrimSuffix(f.Key, ".conf")
}

// SettingsIn returns the file of the antrea-mc-controller in that namespace.
func SettingsIn(namespace string) ConfigFile {
	return ConfigFile{namespace, antrea.SettingsName, antrea.SettingsFile}
}

// FileOf returns antrea.AgentFile or antrea.ControllerFile of a member's antrea-config.
func FileOf(config *antrea.Config, key string) ConfigFile {
	return ConfigFile{config.Namespace, config.Name, key}
}

// Namespace is Antrea's on the member. For one without a context, it is the usual one.
func (m *Member) Namespace() string {
	if m.Cluster == nil {
		return antrea.MemberNamespace
	}
	return m.Cluster.Namespace
}

// Agent returns the settings of antrea-agent. They are nil if unknown, or if the agent does not start with them.
func (c *MemberCluster) Agent() *antrea.AgentConfig {
	config := c.Setup.Config
	if config == nil || config.Agent == nil || config.Agent.Refusal() != nil {
		return nil
	}
	return config.Agent
}
