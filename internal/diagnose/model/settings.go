package model

import "github.com/multicluster-gc/mcgc/internal/antrea"

// StretchedKey is the setting, in each of Antrea's files, that a rule with the scope ClusterSet needs.
const StretchedKey = "enableStretchedNetworkPolicy"

// ConfigFile is one of Antrea's files of settings, which is a key of a ConfigMap.
type ConfigFile struct{ Namespace, ConfigMap, Key string }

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
