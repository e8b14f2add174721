package recorded

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	mirroringController = "endpointslicemirroring-controller.k8s.io"
	maxMirrored         = 1000
)

// Mirror does what Kubernetes would after a change to Endpoints: it makes their EndpointSlices again.
func (c *Cluster) Mirror() {
	c.Objects = slices.DeleteFunc(c.Objects, func(object sandbox.Object) bool {
		return object.GetLabels()[discoveryv1.LabelManagedBy] == mirroringController
	})
	for _, endpoints := range c.Objects {
		if endpoints.GetKind() == "Endpoints" && endpoints.GetLabels()[discoveryv1.LabelSkipMirror] != "true" {
			c.Add(slicesOf(endpoints)...)
		}
	}
}

func slicesOf(endpoints sandbox.Object) (made []sandbox.Object) {
	var subsets []corev1.EndpointSubset //nolint:staticcheck // Antrea still writes them
	if err := yaml.Unmarshal([]byte(sandbox.JSON(endpoints, "subsets")), &subsets); err != nil {
		panic(err)
	}
	notReady := map[string]bool{}
	for _, subset := range subsets {
		for _, address := range subset.NotReadyAddresses {
			notReady[address.IP] = true
		}
	}

	for i, subset := range subsets {
		ports, err := yaml.Marshal(subset.Ports)
		if err != nil {
			panic(err)
		}
		body := "addressType: IPv4\nports:\n" + string(ports) + "endpoints:\n"
		for _, address := range subset.Addresses[:min(len(subset.Addresses), maxMirrored)] {
			body += fmt.Sprintf("- {addresses: [%s], conditions: {ready: %t}}\n", address.IP, !notReady[address.IP])
		}
		name := fmt.Sprint(endpoints.GetName(), "-", i)
		slice := sandbox.New("discovery.k8s.io/v1", "EndpointSlice", endpoints.GetNamespace(), name, body)
		slice.SetLabels(endpoints.GetLabels())
		sandbox.Labelled(slice, discoveryv1.LabelServiceName, endpoints.GetName())
		made = append(made, sandbox.Labelled(slice, discoveryv1.LabelManagedBy, mirroringController))
	}
	return made
}
