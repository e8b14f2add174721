package clusterset

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/util/retry"

	"github.com/multicluster-gc/mcgc/test/nodes"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Site is one cluster of the ClusterSet.
type Site struct {
	*sandbox.Cluster
	Name string
	// Node is nil unless the Suite has Images.
	Node *nodes.Node

	set *Set
	// role and namespace are Antrea's, and mcgc's.
	role, namespace string
	kubelet
}

func (s *Set) newSite(name, role, namespace string, cluster *sandbox.Cluster) *Site {
	return &Site{Cluster: cluster, Name: name, set: s, role: role, namespace: namespace}
}

// Role is leader or member.
func (s *Site) Role() string { return s.role }

// AntreaNamespace is where Antrea's controller is.
func (s *Site) AntreaNamespace() string { return s.namespace }

// Create creates the objects, one after another.
func (s *Site) Create(objects ...sandbox.Object) {
	s.set.t.Helper()
	for _, object := range objects {
		s.set.ok(s.Add(s.set.ctx, object))
	}
}

// Remove deletes the objects, and does not wait for their finalizers.
func (s *Site) Remove(objects ...sandbox.Object) {
	s.set.t.Helper()
	for _, object := range objects {
		s.set.ok(s.Delete(s.set.ctx, object.DeepCopy()))
	}
}

// Find returns what now has the object's name, or nil.
// It asks again after a timeout, since a server that starts beside many others can leave a request unanswered.
func (s *Site) Find(object sandbox.Object) sandbox.Object {
	s.set.t.Helper()
	var current sandbox.Object
	err := retry.OnError(retry.DefaultRetry, apierrors.IsTimeout, func() (err error) {
		current, err = s.Current(s.set.ctx, object)
		return err
	})
	s.set.ok(err)
	return current
}

// AwaitPresent waits until each object exists.
func (s *Site) AwaitPresent(objects ...sandbox.Object) { s.await(true, objects) }

// AwaitAbsent waits until none of the objects exists.
func (s *Site) AwaitAbsent(objects ...sandbox.Object) { s.await(false, objects) }

func (s *Site) await(present bool, objects []sandbox.Object) {
	s.set.t.Helper()
	for _, object := range objects {
		what := fmt.Sprintf("%s on %s to be present=%t", sandbox.Name(object), s.Name, present)
		s.set.Await(what, func() bool {
			exists := s.Find(object) != nil
			return exists == present
		})
	}
}

// Objects lists the objects of a kind.
func (s *Site) Objects(kind schema.GroupKind) []sandbox.Object {
	s.set.t.Helper()
	objects, err := s.All(s.set.ctx, kind)
	s.set.ok(err)
	return objects
}

// Inventory has the name and UID of everything that Antrea made in the cluster.
func (s *Site) Inventory() []string {
	var inventory []string
	for _, sample := range []sandbox.Object{
		sandbox.NewAnnounce(""),
		sandbox.PolicyExport("", ""),
		sandbox.PolicyImport(""),
		sandbox.Service("", ""),
		sandbox.Endpoints("", ""),
		sandbox.ServiceImport("", ""),
		sandbox.Policy(""),
		sandbox.ClusterInfoImport(""),
		sandbox.LabelIdentity(""),
		sandbox.Gateway(""),
	} {
		for _, object := range s.Objects(sample.GroupVersionKind().GroupKind()) {
			// Antrea annotates the Services that it imports.
			isPlainService := object.GetKind() == "Service" && object.GetAnnotations() == nil
			if !isPlainService {
				inventory = append(inventory, sandbox.Name(object)+" "+string(object.GetUID()))
			}
		}
	}
	slices.Sort(inventory)
	return inventory
}

// Configure replaces the settings of Antrea's controller. That reads them at its next start.
func (s *Site) Configure(settings string) {
	s.Replace(sandbox.In(s.namespace, sandbox.Settings(settings)))
}

// Replace gives a ConfigMap that exists the data of this one.
func (s *Site) Replace(configMap sandbox.Object) {
	s.set.t.Helper()
	s.set.ok(s.Merge(s.set.ctx, configMap, `{"data":`+sandbox.JSON(configMap, "data")+`}`))
}

// ClusterSet returns the cluster's ClusterSet, or nil.
func (s *Site) ClusterSet() sandbox.Object { return s.Find(s.clusterSet("", "{}")) }

func (s *Site) clusterSet(id, leader string) sandbox.Object {
	return sandbox.New(sandbox.Group+"/v1alpha2", "ClusterSet", s.namespace, "set",
		fmt.Sprintf("spec: {clusterID: %q, namespace: %s, leaders: [%s]}", id, sandbox.LeaderNamespace, leader))
}

// RunKubernetes starts some of Kubernetes' own controllers on the site, or skips the test.
func (s *Site) RunKubernetes(controllers ...string) {
	stop, err := s.RunControllers(controllers...)
	if errors.Is(err, sandbox.ErrNoControllerManager) {
		s.set.t.Skip(err)
	}
	s.set.ok(err)
	s.set.t.Cleanup(stop)
}

// Revision returns that of the site's etcd. It takes a write.
func (s *Site) Revision() int {
	probe := sandbox.New("v1", "ConfigMap", "default", "revision", "")
	s.Create(probe)
	s.Remove(probe)
	revision, err := strconv.Atoi(probe.GetResourceVersion())
	s.set.ok(err)
	return revision
}

// BumpRevisionPast does for a restored etcd what Kubernetes advises: its revision is higher than any that a client
// has seen, and no watch can resume.
func (s *Site) BumpRevisionPast(revision int) {
	const margin = 50
	for current := 0; current < revision+margin; {
		current = s.Revision()
	}
	s.set.ok(s.WhileDown(func() {}))
}
