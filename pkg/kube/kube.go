// Package kube connects to API servers, and describes the collections of objects
// that rules read. Its types are aliases: follow one for its fields and methods.
package kube

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/kube"
)

type (
	// Cluster is one API server, reached with one set of credentials.
	Cluster = kube.Cluster
	// Resource is a kind of API object: its Kind, Group, Plural and Versions.
	Resource = kube.Resource
	// Advice is what a Resource's errors tell an operator to do.
	Advice = kube.Advice
	// Collection is the objects of one Resource in one Cluster, and maybe one Namespace.
	Collection = kube.Collection
	// Object is a record of the few fields that a rule reads of an API object.
	// Any struct that embeds Meta is one. It must not change once it is made.
	Object = kube.Object
	// Meta says which object a record stands for: its Namespace, Name, UID and ResourceVersion.
	Meta = kube.Meta
)

// KeepMark protects an object when it is "true", as a label or an annotation.
const KeepMark = kube.KeepMark

// Connect prepares a client, and sends no request. The name, such as "leader", and
// the words for where the credentials came from are for reports and errors.
func Connect(name, credentials string, config *rest.Config) (*Cluster, error) {
	return kube.Connect(name, credentials, config)
}

// Core names a resource of the core API group.
func Core(kind, plural string) Resource { return kube.Core(kind, plural) }

// MetaOf trims an object's metadata.
func MetaOf(full *metav1.ObjectMeta) Meta { return kube.MetaOf(full) }
