package standin

import "go.yaml.in/yaml/v3"

// Settings are those of Antrea's settings that a member's stand-in obeys.
type Settings struct {
	// EndpointIPType is PodIP to export the addresses of Pods. Otherwise, the ClusterIP is exported.
	EndpointIPType string `yaml:"endpointIPType"`
	// StretchedPolicy turns on the export of labels.
	StretchedPolicy bool `yaml:"enableStretchedNetworkPolicy"`
}

// ParseSettings reads a controller's YAML. As in Antrea, a key counts only in its exact case.
func ParseSettings(text string) (Settings, error) {
	var settings Settings
	err := yaml.Unmarshal([]byte(text), &settings)
	return settings, err
}
