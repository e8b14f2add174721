// Package orders stores an operator's orders to drain a member, and the times at which such orders ended.
// docs/members.md has the format.
package orders

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/multicluster-gc/mcgc/internal/state/store"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

const (
	version = "1"
	// namespaceLabel lets ClusterSets share the state namespace.
	namespaceLabel = "mcgc/orders-for"

	versionKey   = "version"
	actionKey    = "action"
	namespaceKey = "namespace"
	clusterIDKey = "clusterID"
)

// Action is what an operator has asked for.
type Action string

const (
	// Drain stands for as long as the member is to be drained.
	Drain Action = "drain"
	// Undrain records when a silent member was undrained. Its time to eviction counts from then.
	Undrain Action = "undrain"
)

// Order is one ConfigMap.
type Order struct {
	kube.Meta
	// Action is not to be trusted if there is a Problem. ClusterID is empty unless the ConfigMap's name confirms it.
	Action    Action
	ClusterID string
	// Given is when the server created the ConfigMap, in whole seconds.
	Given time.Time
	// Problem is why the order cannot be read.
	Problem error
}

// unreadable is the key that an order with a Problem provides.
var unreadable = mirror.Key{Kind: "unreadable"}

// Keys returns what the order provides.
func (o *Order) Keys() []mirror.Key {
	if o.Problem == nil {
		return nil
	}
	return []mirror.Key{unreadable}
}

// Store is the orders of one ClusterSet.
type Store struct {
	mirror.Of[*Order]
	// antreaNamespace is where the ClusterSet's exports are.
	antreaNamespace string
	state           *store.Store
}

// NewStore returns the store for Antrea's namespace.
func NewStore(state *store.Store, antreaNamespace string) *Store {
	s := &Store{antreaNamespace: antreaNamespace, state: state}
	configMaps := state.ConfigMaps()
	configMaps.Selector = namespaceLabel + "=" + antreaNamespace
	configMaps.Pressing = func(kube.Object) bool { return true }
	s.Of = mirror.Define(configMaps, s.decode)
	return s
}

// AreIn reports whether the collection is that of a Store.
func AreIn(collection *kube.Collection) bool {
	return strings.HasPrefix(collection.Selector, namespaceLabel+"=")
}

// nameOf is the same for everyone, so two operators who drain one member give one order.
// It has a hash, because a cluster ID need not be a valid name.
func (s *Store) nameOf(action Action, clusterID string) string {
	hash := sha256.Sum256([]byte(s.antreaNamespace + "/" + clusterID))
	return fmt.Sprintf("mcgc-%s-%x", action, hash[:10])
}

// Describe names the ConfigMap that has the member's order, or would have it.
func (s *Store) Describe(action Action, clusterID string) string {
	return "ConfigMap " + s.Namespace + "/" + s.nameOf(action, clusterID)
}

func (s *Store) decode(stored *corev1.ConfigMap) *Order {
	order := &Order{
		Meta:      kube.MetaOf(&stored.ObjectMeta),
		Action:    Action(stored.Data[actionKey]),
		ClusterID: stored.Data[clusterIDKey],
		Given:     stored.CreationTimestamp.Time,
	}
	var fault error
	switch found := stored.Data[versionKey]; {
	case found != version:
		fault = fmt.Errorf("it has format version %.20q, and this mcgc reads only version %s", found, version)
	case order.Action != Drain && order.Action != Undrain:
		fault = fmt.Errorf("it has the unknown action %.20q", order.Action)
	case stored.Data[namespaceKey] != s.antreaNamespace, stored.Name != s.nameOf(order.Action, order.ClusterID):
		fault = errors.New("its data does not go with its name")
	}
	if fault == nil {
		return order
	}

	whose := fmt.Sprintf("the order for member %.80q", order.ClusterID)
	ending := "mcgc undrain"
	if stored.Name != s.nameOf(Drain, order.ClusterID) && stored.Name != s.nameOf(Undrain, order.ClusterID) {
		order.ClusterID = "" // it may be the order of anyone else
		whose = "the order"
		ending = "mcgc undrain of its member, or by deleting it"
	}
	order.Problem = fmt.Errorf("cannot read %s in ConfigMap %s/%s: %w; "+
		"whoever is drained by order stays drained: upgrade mcgc, or end the order with %s",
		whose, stored.Namespace, stored.Name, fault, ending)
	return order
}

// Find returns the member's order with that action, even if it is damaged.
// It returns nil if there is none, or if the orders could not be read.
func (s *Store) Find(view mirror.View, action Action, clusterID string) *Order {
	if view.Err(s.Collection) != nil {
		return nil
	}
	order, _ := s.Named(view, s.Namespace, s.nameOf(action, clusterID))
	return order
}

// AreKnown reports whether every order could be read. Only then does a member that has none surely have none.
func (s *Store) AreKnown(view mirror.View) bool {
	return view.Err(s.Collection) == nil && !s.Has(view, unreadable)
}

// Give stores an order. If the member has one with that action already, that one stands, and keeps its age.
func (s *Store) Give(ctx context.Context, action Action, clusterID string) error {
	configMap := &corev1.ConfigMap{
		ObjectMeta: metav1.ObjectMeta{
			Name:   s.nameOf(action, clusterID),
			Labels: map[string]string{namespaceLabel: s.antreaNamespace},
		},
		Data: map[string]string{
			versionKey:   version,
			actionKey:    string(action),
			namespaceKey: s.antreaNamespace,
			clusterIDKey: clusterID,
		},
	}
	_, err := s.state.Create(ctx, configMap)
	if errors.Is(err, kube.ErrExists) {
		return nil
	}
	return err
}

// Drop deletes the order.
func (o *Order) Drop(ctx context.Context) error {
	return kube.Retry(ctx, func() error { return o.Delete(ctx) })
}

// Rank is an order's place among the others.
type Rank struct {
	Given time.Time
	// ResourceVersion is empty for an order that is only proposed.
	ResourceVersion string
	ClusterID       string
}

// IsOlderThan goes by the server's sequence of writes within one second, and then by the members' IDs.
// An edit of a ConfigMap therefore moves its order behind the others of its second. That can swap which of two
// members keeps a Service. It cannot drain both, since a drained export is no cover.
func (r Rank) IsOlderThan(other Rank) bool {
	bySequence, err := resourceversion.CompareResourceVersion(r.ResourceVersion, other.ResourceVersion)
	if err != nil {
		bySequence = 0
	}
	return cmp.Or(r.Given.Compare(other.Given), bySequence, cmp.Compare(r.ClusterID, other.ClusterID)) < 0
}
