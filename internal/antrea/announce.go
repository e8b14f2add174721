package antrea

import (
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// AnnounceKind is the kind of an announce.
const AnnounceKind = "MemberClusterAnnounce"

const heartbeatAnnotation = "touch-ts"

// mcgc's own annotations on an announce. A restore of the leader takes the counter back, and so shows itself.
const (
	counterMark = "mcgc/policy-counter"
	// raisedByMark has the UID of the ClusterSet of the cluster that last raised the counter.
	raisedByMark = "mcgc/policy-counter-by"
)

// Announce is a MemberClusterAnnounce: a member's heartbeat on the leader.
type Announce struct {
	kube.Meta
	ClusterID string
	// Created and Written are by the API server's clock.
	Created, Written time.Time
	// Touched is the heartbeat by the member's clock; zero if missing or unreadable.
	Touched time.Time
	// TouchRecorded is when the API server stored the heartbeat; zero if unknown.
	TouchRecorded time.Time
	// Read is when this version first came in, by mcgc's own clock.
	Read time.Time
	// Counter is raised by the member's mcgc whenever that has seen a new policy or version.
	Counter  int64
	RaisedBy types.UID
}

// CounterChange is the merge patch that sets an announce's counter.
func CounterChange(counter int64, by types.UID) json.Marshaler {
	var change struct {
		Metadata metadataChange `json:"metadata"`
	}
	change.Metadata.Annotations = map[string]*string{
		counterMark:  new(strconv.FormatInt(counter, 10)),
		raisedByMark: new(string(by)),
	}
	return encodeLazily(change)
}

// Announced is the key that a member's announces provide until they are deleted.
func Announced(clusterID string) mirror.Key { return internalKey("announced", clusterID) }

// Keys returns what the announce provides.
func (a *Announce) Keys() []mirror.Key {
	if a.Terminating() {
		return nil
	}
	return []mirror.Key{Announced(a.ClusterID)}
}

// IndexKeys lets a member's announces be found until they are deleted.
func (a *Announce) IndexKeys() []mirror.Key { return a.Keys() }

// AnnounceFinalizer is the finalizer that Antrea puts on a member's announce.
func AnnounceFinalizer(clusterID string) string {
	return "memberclusterannounce.finalizer.antrea.io/" + clusterID
}

type announceJSON struct {
	Metadata  metav1.ObjectMeta `json:"metadata"`
	ClusterID string            `json:"clusterID"`
}

// Announces is the announces in the leader's namespace.
func Announces(leader *kube.Cluster, namespace string) mirror.Of[*Announce] {
	return mirror.Define(kube.Collection{
		Resource: multicluster(AnnounceKind, "memberclusterannounces"), Cluster: leader, Namespace: namespace,
		Urgent: true, // a member that returns waits for its exports
	}, trimAnnounce)
}

// AnnounceName is the name that a member gives its announce.
func AnnounceName(clusterID string) string { return "member-announce-from-" + clusterID }

// OneAnnounce is the announce of that name. Its heartbeats are not worth a sweep.
func OneAnnounce(leader *kube.Cluster, namespace, name string) mirror.Of[*Announce] {
	announces := Announces(leader, namespace)
	announces.Only = name
	announces.KeysOnly = true
	announces.Urgent = false
	return announces
}

func trimAnnounce(full *announceJSON) *Announce {
	announce := &Announce{
		Meta:      kube.MetaOf(&full.Metadata),
		ClusterID: full.ClusterID,
		Read:      time.Now(),
		Created:   full.Metadata.CreationTimestamp.Time,
		Written:   lastWrite(&full.Metadata),
		Touched:   parseHeartbeat(full.Metadata.Annotations[heartbeatAnnotation]),
		RaisedBy:  types.UID(full.Metadata.Annotations[raisedByMark]),
	}
	// One that does not parse counts as zero. Its 32 bits leave room to raise any.
	announce.Counter, _ = strconv.ParseInt(full.Metadata.Annotations[counterMark], 10, 32)
	for _, entry := range full.Metadata.ManagedFields {
		if entry.Time != nil && entry.Time.After(announce.TouchRecorded) && ownsHeartbeat(entry) {
			announce.TouchRecorded = entry.Time.Time
		}
	}
	return announce
}

func ownsHeartbeat(entry metav1.ManagedFieldsEntry) bool {
	var owned struct {
		Metadata struct {
			Annotations map[string]struct{} `json:"f:annotations"`
		} `json:"f:metadata"`
	}
	if entry.FieldsV1 == nil || fastjson.Unmarshal(entry.FieldsV1.GetRawBytes(), &owned) != nil {
		return false
	}
	_, owns := owned.Metadata.Annotations["f:"+heartbeatAnnotation]
	return owns
}

// parseHeartbeat reads RFC 3339, or the time.String form that v1.7 wrote.
func parseHeartbeat(value string) time.Time {
	if at, err := time.Parse(time.RFC3339, value); err == nil {
		return at
	}
	// The zone's name and the monotonic reading follow the offset, and add nothing.
	if parts := strings.Fields(value); len(parts) >= 3 {
		if at, err := time.Parse("2006-01-02 15:04:05 -0700", strings.Join(parts[:3], " ")); err == nil {
			return at
		}
	}
	return time.Time{}
}
