package fake

import (
	"slices"
	"strings"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

// Object has the fields of every kind that mcgc reads. Its methods return
// changed copies, so that tests can share objects.
type Object struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	ClusterID   string                 `json:"clusterID,omitempty"`
	Reason      string                 `json:"reason,omitempty"`
	Claim       string                 `json:"name,omitempty"`
	Value       string                 `json:"value,omitempty"`
	AddressType string                 `json:"addressType,omitempty"`
	Endpoints   []discoveryv1.Endpoint `json:"endpoints,omitempty"`
	Ports       []Port                 `json:"ports,omitempty"`
	Subsets     []Subset               `json:"subsets,omitempty"`
	GatewayIP   string                 `json:"gatewayIP,omitempty"`
	ServiceCIDR string                 `json:"serviceCIDR,omitempty"`
	Spec        Spec                   `json:"spec,omitzero"`
	Status      struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status,omitzero"`
	Data       map[string]string `json:"data,omitempty"`
	BinaryData map[string][]byte `json:"binaryData,omitempty"`
}

// Spec is the spec of an export, an import, a ClusterSet or a Service.
type Spec struct {
	Type          string `json:"type,omitempty"`
	ClusterIP     string `json:"clusterIP,omitempty"`
	ClusterID     string `json:"clusterID,omitempty"`
	Kind          string `json:"kind,omitempty"`
	Namespace     string `json:"namespace,omitempty"`
	Name          string `json:"name,omitempty"`
	LabelIdentity struct {
		NormalizedLabel string `json:"normalizedLabel,omitempty"`
		Label           string `json:"label,omitempty"`
		ID              int    `json:"id,omitempty"`
	} `json:"labelIdentity,omitzero"`
	Leaders []Leader `json:"leaders,omitempty"`
	Content
}

// Leader says how a ClusterSet reaches its leader.
type Leader struct {
	Server string `json:"server"`
	Secret string `json:"secret"`
}

// Ago is a time before Epoch.
func Ago(age time.Duration) time.Time { return Epoch.Add(-age) }

// New returns an object that was made a year ago, and never written since.
func New(kind, namespace, name string) Object {
	return Object{
		TypeMeta: metav1.TypeMeta{Kind: kind},
		ObjectMeta: metav1.ObjectMeta{
			Namespace:         namespace,
			Name:              name,
			CreationTimestamp: metav1.NewTime(Epoch.AddDate(-1, 0, 0)),
		},
	}
}

// ID tells the object from all others in its cluster.
func (o Object) ID() string { return id(o.Kind, o.Namespace, o.Name) }

func id(kind, namespace, name string) string {
	return kind + " " + strings.TrimPrefix(namespace+"/"+name, "/")
}

// Named gives the object another name.
func (o Object) Named(name string) Object {
	o.Name = name
	return o
}

// Labelled adds a label.
func (o Object) Labelled(key, value string) Object {
	o.Labels = labels.Merge(o.Labels, labels.Set{key: value})
	return o
}

// Annotated adds an annotation.
func (o Object) Annotated(key, value string) Object {
	o.Annotations = labels.Merge(o.Annotations, labels.Set{key: value})
	return o
}

// Kept marks the object keep.
func (o Object) Kept() Object { return o.Labelled("mcgc/keep", "true") }

// Restored marks an export as put back.
func (o Object) Restored() Object { return o.Annotated("mcgc/restored", "true") }

// Finalized replaces the finalizers.
func (o Object) Finalized(finalizers ...string) Object {
	o.Finalizers = finalizers
	return o
}

// Terminating marks the object as deleted that long ago. It gets a finalizer if it has none.
func (o Object) Terminating(age time.Duration) Object {
	o.DeletionTimestamp = new(metav1.NewTime(Ago(age)))
	if len(o.Finalizers) == 0 {
		return o.Finalized("example.com/slow")
	}
	return o
}

// Created sets the object's age.
func (o Object) Created(age time.Duration) Object {
	o.CreationTimestamp = metav1.NewTime(Ago(age))
	return o
}

// Written records a write to the object, or to a subresource of it.
func (o Object) Written(age time.Duration, subresource string) Object {
	return o.withManagedFields(age, subresource, `{"f:spec":{}}`)
}

// Stamped sets the heartbeat by the member's clock.
func (o Object) Stamped(age time.Duration) Object {
	return o.Annotated("touch-ts", Ago(age).Format(time.RFC3339))
}

// Recorded sets the API server's time of the heartbeat.
func (o Object) Recorded(age time.Duration) Object {
	return o.withManagedFields(age, "", `{"f:metadata":{"f:annotations":{".":{},"f:touch-ts":{}}}}`)
}

func (o Object) withManagedFields(age time.Duration, subresource, fields string) Object {
	o.ManagedFields = append(slices.Clone(o.ManagedFields), metav1.ManagedFieldsEntry{
		Manager:     "antrea-mc-controller",
		Subresource: subresource,
		Time:        new(metav1.NewTime(Ago(age))),
		FieldsV1:    metav1.NewFieldsV1(fields),
	})
	return o
}
