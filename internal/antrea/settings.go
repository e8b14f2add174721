package antrea

import (
	"fmt"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// SettingsName names the ConfigMap with the settings of Antrea's controller.
const SettingsName = "antrea-mc-controller-config"

// SettingsFile is the key of that ConfigMap.
const SettingsFile = "controller_manager_config.yaml"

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

// ReadSettings returns the settings that the view has of SettingsIn, or else why they are unknown.
func ReadSettings(view mirror.View, in mirror.Of[*Settings]) (*Settings, error) {
	if err := view.Err(in.Collection); err != nil {
		return nil, err
	}
	settings, exists := in.Named(view, in.Namespace, SettingsName)
	if !exists {
		return nil, fmt.Errorf("namespace %s has no ConfigMap %s", in.Namespace, SettingsName)
	}
	if settings.Problem != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", settings, settings.Problem)
	}
	return settings, nil
}

type settingsYAML struct {
	EndpointIPType string   `yaml:"endpointIPType"`
	Stretched      bool     `yaml:"enableStretchedNetworkPolicy"`
	PodCIDRs       []string `yaml:"podCIDRs"`
	ServiceCIDR    string   `yaml:"serviceCIDR"`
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

func parseSettings(full *corev1.ConfigMap) (settingsYAML, error) {
	file, err := readFile[settingsYAML](full, SettingsFile, lastRepeatWins)
	if err != nil {
		return file, err
	}
	if fault := file.fault(); fault != "" {
		return file, &InvalidFile{SettingsFile, fault}
	}
	return file, nil
}

// fault says why the controller does not start with these settings, or is empty.
func (file *settingsYAML) fault() string {
	isNoCIDR := func(text string) bool {
		_, err := netip.ParsePrefix(text)
		return text != "" && err != nil
	}
	switch at := slices.IndexFunc(file.PodCIDRs, isNoCIDR); {
	case !slices.Contains([]string{"", ClusterIP, PodIP}, file.EndpointIPType):
		return fmt.Sprintf("has endpointIPType %.60q, which is not ClusterIP or PodIP", file.EndpointIPType)
	case isNoCIDR(file.ServiceCIDR):
		return fmt.Sprintf("has serviceCIDR %.60q, which is no CIDR", file.ServiceCIDR)
	case at >= 0:
		return fmt.Sprintf("has %.60q in podCIDRs, which is no CIDR", file.PodCIDRs[at])
	}
	return ""
}
