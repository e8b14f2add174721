// Package recorded serves, from memory, healthy ClusterSets as Antrea's real controller has written them.
// A test can change any field of any object, and have mcgc check the result in a few milliseconds.
//
// To record them anew, as for a new release of Antrea: go test ./test/antrea -real -run TestRecord -record
package recorded

import (
	"context"
	"os"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// The recordings, by their endpointIPType. In each, east and west export shop/web, east exports shop/pay, and the
// policy lockdown applies to a ClusterGroup, and has an ingress rule with the scope ClusterSet. Kubernetes has
// mirrored the imported Endpoints. The policy's status is the test's, since antrea-controller did not run.
const (
	ClusterIP = "ClusterIP"
	PodIP     = "PodIP"
)

// Dir is the folder of a recording. It has a file for each cluster.
func Dir(recording string) string {
	return sandbox.Path("test", "recorded", "testdata", strings.ToLower(recording))
}

// Save writes a cluster's objects to a file, without its credentials.
func Save(ctx context.Context, cluster *sandbox.Cluster, path string) error {
	more := []schema.GroupKind{{Kind: "Namespace"}, {Kind: "Node"}, {Kind: "ServiceAccount"}, sandbox.Groups}
	var documents []string
	for _, kind := range slices.Concat(sandbox.Kinds, more) {
		objects, err := cluster.All(ctx, kind)
		if err != nil && !meta.IsNoMatchError(err) { // the leader serves no ClusterGroups
			return err
		}
		for _, object := range slices.DeleteFunc(objects, isUnrelated) {
			shorten(object)
			text, err := yaml.Marshal(object)
			if err != nil {
				return err
			}
			documents = append(documents, string(text))
		}
	}
	return os.WriteFile(path, []byte(strings.Join(documents, "---\n")), 0o600)
}

func isUnrelated(object sandbox.Object) bool {
	name := object.GetName()
	switch object.GetKind() {
	case "Event", "Lease":
		return true
	case "ConfigMap":
		return !strings.HasSuffix(name, "config")
	case "Pod":
		return object.GetNamespace() == sandbox.LeaderNamespace
	case "Namespace":
		return slices.Contains([]string{"default", "kube-public", "kube-node-lease"}, name)
	}
	return object.GetNamespace() == "default"
}

// shorten drops the credentials, and what mcgc does not read of managedFields and of a Pod.
func shorten(object sandbox.Object) {
	switch object.GetKind() {
	case "Secret":
		delete(object.Object, "data")
	case "Pod":
		delete(object.Object, "spec")
		delete(object.Object, "status")
	case "MemberClusterAnnounce":
		return // its entries say when the heartbeat was stored
	}
	entries := object.GetManagedFields()
	for i := range entries {
		owned := "{}"
		if strings.Contains(string(entries[i].FieldsV1.GetRawBytes()), `"f:spec"`) {
			owned = `{"f:spec":{}}`
		}
		entries[i].FieldsV1.SetRawString(owned)
	}
	object.SetManagedFields(entries)
}
