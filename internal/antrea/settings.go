package antrea

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// SettingsName names the ConfigMap with the settings of Antrea's controller.
const SettingsName = "antrea-mc-controller-config"

const settingsKey = "controller_manager_config.yaml"

// Settings is what decides which objects a member's controller writes. The
// controller reads them once, so it may be running with older ones.
type Settings struct {
	kube.Meta
	// PodIPs is set where Endpoints exports have the Pods' addresses, not the ClusterIP.
	PodIPs    bool
	Stretched bool
	PodCIDRs  []string
	// Problem is why the rest is unknown.
	Problem error
}

// SettingsIn is the one ConfigMap of settings in Antrea's namespace.
func SettingsIn(member *kube.Cluster, namespace string) mirror.Of[*Settings] {
	return mirror.Define(kube.Collection{Resource: kube.Core("ConfigMap", "configmaps"), Cluster: member, Namespace: namespace, Only: SettingsName}, trimSettings)
}

func trimSettings(full *corev1.ConfigMap) *Settings {
	var file struct {
		EndpointIPType string   `json:"endpointIPType"`
		Stretched      bool     `json:"enableStretchedNetworkPolicy"`
		PodCIDRs       []string `json:"podCIDRs"`
	}
	text, present := full.Data[settingsKey]
	err := yaml.Unmarshal([]byte(text), &file)
	switch {
	case !present:
		err = fmt.Errorf("it has no key %s", settingsKey)
	case err == nil && !slices.Contains([]string{"", "ClusterIP", "PodIP"}, file.EndpointIPType):
		err = fmt.Errorf("its endpointIPType is %q, not ClusterIP or PodIP", file.EndpointIPType)
	}
	return &Settings{
		Meta: kube.MetaOf(&full.ObjectMeta), Problem: err, PodIPs: file.EndpointIPType == "PodIP", Stretched: file.Stretched,
		PodCIDRs: slices.DeleteFunc(file.PodCIDRs, func(cidr string) bool { return cidr == "" }),
	}
}
