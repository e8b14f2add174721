package antrea

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// The controllers of Kubernetes that make EndpointSlices, as the label managed-by names them.
const (
	selectorController  = "endpointslice-controller.k8s.io"
	mirroringController = "endpointslicemirroring-controller.k8s.io"
)

// Slice is an EndpointSlice.
type Slice struct {
	kube.Meta
	Service string
	// Subset has the addresses that Antrea takes for ready.
	Subset
	// Proxied has those that the proxies use, if the Service is named as imported.
	Proxied []Address
	// Changed is the time of its last write, by the server's clock.
	Changed time.Time
	// BySelector and IsMirrored are set if Kubernetes has made it, of the Service's selector or of its Endpoints.
	BySelector, IsMirrored bool
}

// Keys returns what the slice provides.
func (s *Slice) Keys() (keys []mirror.Key) {
	if len(s.Ready) > 0 {
		keys = append(keys, ServiceKey(s.Namespace, s.Service))
	}
	if s.BySelector || s.IsMirrored {
		keys = append(keys, MadeByKubernetes)
	}
	return keys
}

var (
	// MadeByKubernetes is the key that the slices of Kubernetes' own controllers provide.
	MadeByKubernetes = internalKey("made by Kubernetes", "")
	// OfAnyImport is the index key of the slices that have something Proxied.
	OfAnyImport = internalKey("of an import", "")
	// SelectedForImport is the index key of those of them that are BySelector.
	SelectedForImport = internalKey("selected for an import", "")
)

// IndexKeys lets a Service's slices be found.
func (s *Slice) IndexKeys() (keys []mirror.Key) {
	if len(s.Ready) > 0 {
		keys = append(keys, ServiceKey(s.Namespace, s.Service))
	}
	if len(s.Proxied) > 0 {
		keys = append(keys, OfAnyImport)
	}
	if len(s.Proxied) > 0 && s.BySelector {
		keys = append(keys, SelectedForImport)
	}
	return keys
}

type sliceJSON struct {
	Metadata    labelledJSON            `json:"metadata"`
	AddressType discoveryv1.AddressType `json:"addressType"`
	Endpoints   []endpointJSON          `json:"endpoints"`
	Ports       Ports                   `json:"ports"`
}

type endpointJSON struct {
	Addresses  []string `json:"addresses"`
	Conditions struct {
		Ready *bool `json:"ready"`
	} `json:"conditions"`
}

// ReadySlices is the IPv4 EndpointSlices that have a ready endpoint.
func ReadySlices(member *kube.Cluster) mirror.Of[*Slice] {
	resource := kube.Resource{
		Kind:     "EndpointSlice",
		Group:    discoveryv1.GroupName,
		Plural:   "endpointslices",
		Versions: []string{"v1", "v1beta1"},
	}
	return mirror.Define(kube.Collection{Resource: resource, Cluster: member}, trimSlice).
		Where(func(s *Slice) bool { return len(s.Ready)+len(s.Proxied) > 0 })
}

func trimSlice(full *sliceJSON) *Slice {
	labels := full.Metadata.Labels
	slice := &Slice{
		Meta:       full.Metadata.meta(),
		Service:    labels[discoveryv1.LabelServiceName],
		Subset:     Subset{Ports: full.Ports},
		Changed:    full.Metadata.changed(),
		BySelector: labels[discoveryv1.LabelManagedBy] == selectorController,
		IsMirrored: labels[discoveryv1.LabelManagedBy] == mirroringController,
	}
	if full.AddressType != discoveryv1.AddressTypeIPv4 {
		return slice
	}

	_, isHidden := labels[corev1.IsHeadlessService]
	isProxiedImport := strings.HasPrefix(slice.Service, ImportedPrefix) && !isHidden
	for _, endpoint := range full.Endpoints {
		// If it is unset, Antrea takes that for false, and the proxies for true.
		ready := endpoint.Conditions.Ready
		for _, ip := range endpoint.Addresses {
			if ready != nil && *ready {
				slice.Ready = append(slice.Ready, Address{ip})
			}
			if isProxiedImport && (ready == nil || *ready) {
				slice.Proxied = append(slice.Proxied, Address{ip})
			}
		}
	}
	return slice
}

// MaxMirrored is how many addresses of a subset Kubernetes puts into EndpointSlices.
const MaxMirrored = 1000

// Mirroring is what keeps Endpoints, or some of their addresses, from the proxies.
type Mirroring struct {
	// Label and Annotation are the keys of those that do so, or are empty.
	Label, Annotation string
	// IsCutShort is set if a subset has over MaxMirrored addresses.
	IsCutShort bool
}

func mirroringOf(meta *metav1.ObjectMeta, subsets Subsets) (m Mirroring) {
	switch {
	case meta.Labels[discoveryv1.LabelSkipMirror] == "true":
		m.Label = discoveryv1.LabelSkipMirror
	case metav1.HasLabel(*meta, corev1.IsHeadlessService): // the slices inherit it, and the proxies ignore them
		m.Label = corev1.IsHeadlessService
	}
	if metav1.HasAnnotation(*meta, resourcelock.LeaderElectionRecordAnnotationKey) {
		m.Annotation = resourcelock.LeaderElectionRecordAnnotationKey
	}
	m.IsCutShort = slices.ContainsFunc(subsets, func(subset Subset) bool {
		return len(subset.Ready)+len(subset.NotReady) > MaxMirrored
	})
	return m
}
