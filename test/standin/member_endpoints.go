package standin

import (
	"fmt"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
)

// readySubsets returns, as YAML, the subsets that Antrea exports for a Service under PodIP.
// There is one for each ready endpoint, and it repeats the addresses before it in the same EndpointSlice.
func readySubsets(service types.NamespacedName, all []discoveryv1.EndpointSlice) []string {
	var subsets []string
	for _, slice := range all {
		ofService := slice.Namespace == service.Namespace && slice.Labels[discoveryv1.LabelServiceName] == service.Name
		if !ofService || slice.AddressType != discoveryv1.AddressTypeIPv4 {
			continue
		}
		var addresses []string
		for _, endpoint := range slice.Endpoints {
			if !ptr.Deref(endpoint.Conditions.Ready, false) {
				continue
			}
			for _, address := range endpoint.Addresses {
				addresses = append(addresses, "{ip: "+address+"}")
			}
			subset := fmt.Sprintf("{addresses: [%s], ports: [%s]}", strings.Join(addresses, ", "), portsOf(slice))
			subsets = append(subsets, subset)
		}
	}
	return subsets
}

func portsOf(slice discoveryv1.EndpointSlice) string {
	var ports []string
	for _, port := range slice.Ports {
		fields := fmt.Sprintf("port: %d, protocol: %s", ptr.Deref(port.Port, 0), *port.Protocol)
		if *port.Name != "" {
			fields += ", name: " + *port.Name
		}
		ports = append(ports, "{"+fields+"}")
	}
	return strings.Join(ports, ", ")
}
