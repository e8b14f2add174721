package antrea

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// SettingsName names the ConfigMap with the settings of Antrea's controller.
const SettingsName = "antrea-mc-controller-config"

const settingsKey = "controller_manager_config.yaml"

// The values of the setting endpointIPType.
const (
	ClusterIP = "ClusterIP"
	PodIP     = "PodIP"
)

// Settings is what decides which objects a member's controller writes. The
// controller reads them once, so it may be running with older ones.
type Settings struct {
	kube.Meta
	// PodIPs is set where Endpoints exports have the Pods' addresses, not the ClusterIP.
	PodIPs    bool
	Stretched bool
	PodCIDRs  []string
	// ServiceCIDR is empty where the controller finds that out by itself.
	ServiceCIDR string
	// Problem is why the rest is unknown.
	Problem error
}

// EndpointIPType is the value of that setting.
func (s *Settings) EndpointIPType() string {
	if s.PodIPs {
		return PodIP
	}
	return ClusterIP
}

// SettingsIn is the one ConfigMap of settings in Antrea's namespace.
func SettingsIn(member *kube.Cluster, namespace string) mirror.Of[*Settings] {
	collection := kube.Collection{
		Resource:  kube.Core("ConfigMap", "configmaps"),
		Cluster:   member,
		Namespace: namespace,
		Only:      SettingsName,
	}
	return mirror.Define(collection, trimSettings)
}

type settingsJSON struct {
	EndpointIPType string   `json:"endpointIPType"`
	Stretched      bool     `json:"enableStretchedNetworkPolicy"`
	PodCIDRs       []string `json:"podCIDRs"`
	ServiceCIDR    string   `json:"serviceCIDR"`
}

func trimSettings(full *corev1.ConfigMap) *Settings {
	file, err := parseSettings(full)
	return &Settings{
		Meta:        kube.MetaOf(&full.ObjectMeta),
		PodIPs:      file.EndpointIPType == PodIP,
		Stretched:   file.Stretched,
		PodCIDRs:    slices.DeleteFunc(file.PodCIDRs, func(cidr string) bool { return cidr == "" }),
		ServiceCIDR: file.ServiceCIDR,
		Problem:     err,
	}
}

func parseSettings(full *corev1.ConfigMap) (file settingsJSON, _ error) {
	text, present := full.Data[settingsKey]
	if !present {
		return file, fmt.Errorf("it has no key %s", settingsKey)
	}
	asJSON, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return file, err
	}
	// Antrea ignores a key that is in the wrong case, and so does this decoder. encoding/json would take it.
	if err := json.Unmarshal(asJSON, &file); err != nil {
		return file, err
	}
	if !slices.Contains([]string{"", ClusterIP, PodIP}, file.EndpointIPType) {
		return file, fmt.Errorf("its endpointIPType is %q, not ClusterIP or PodIP", file.EndpointIPType)
	}
	return file, nil
}
