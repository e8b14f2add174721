//go:build traffic

package traffic

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/nodes"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const shop = clusterset.Namespace

// world is a ClusterSet with real Nodes. Both members serve web with two Pods, which answer with their
// member's name. An admin exports the policy lockdown. East has the client.
type world struct {
	*clusterset.Set
	// clientAddress is that of the Pod which sends the requests.
	clientAddress string
}

// startWorld returns once both members answer the client. mcgc is not installed yet.
func startWorld(t *testing.T) *world {
	suite := clusterset.Suite{
		Mcgc:     built("mcgc"),
		Plane:    sandbox.Current(),
		Settings: "endpointIPType: PodIP",
		Images: []nodes.Image{
			{Name: registry + "/mcgc:latest", Archive: built("mcgc.tar")},
			{Name: registry + "/mcgc:old", Archive: built("old/mcgc.tar")},
			{Name: nodes.WorkloadImage, Archive: built("workload.tar")},
		},
	}
	antrea := "Antrea's stand-in"
	if os.Getenv("ANTREA_MC_CONTROLLER") != "" {
		var err error
		suite.Releases, err = clusterset.ReleasesFromEnvironment()
		require.NoError(t, err)
		antrea = "the real Antrea"
	}
	t.Logf("beside %s, under PodIP, with kube-proxy's iptables as the data plane", antrea)

	w := &world{Set: suite.Start(t)}
	w.East.Create(workload("client", "client", 1))
	w.Policy("lockdown")
	w.serve("web", 2)
	w.awaitRollout(t, w.East.Site, shop, "client")
	w.clientAddress = pods(t, w.East.Site, shop, client.MatchingLabels{"app": "client"})[0].Status.PodIP
	w.awaitServed(t, "web")
	for _, member := range w.members() {
		member.AwaitPresent(sandbox.Policy("lockdown"))
	}
	return w
}

func (w *world) members() []*clusterset.Member { return []*clusterset.Member{w.East, w.West} }

// workload is a Deployment whose Pods give that answer. An update takes no Pod away before another is ready.
// A Pod answers all through its grace period, which is long enough for the other member to hear that it is leaving.
func workload(name, answer string, replicas int) sandbox.Object {
	return sandbox.New("apps/v1", "Deployment", shop, name, fmt.Sprintf(`spec:
  replicas: %d
  strategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
  selector: {matchLabels: {app: %s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec:
      terminationGracePeriodSeconds: 8
      containers:
        - name: main
          image: %s
          args: [%s]
          readinessProbe: {httpGet: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}`,
		replicas, name, nodes.WorkloadImage, answer))
}

// serve has both members export a Service with that many Pods.
func (w *world) serve(name string, replicas int) {
	spec := fmt.Sprintf("spec: {selector: {app: %s}, ports: [{port: 80, targetPort: 8080}]}", name)
	for _, member := range w.members() {
		member.Create(
			workload(name, member.Name, replicas),
			sandbox.New("v1", "Service", shop, name, spec),
			sandbox.ServiceExport(shop, name),
		)
	}
}

// awaitServed waits until east imports every Pod of the Service, and both members answer.
func (w *world) awaitServed(t *testing.T, name string) {
	t.Helper()
	var addresses []string
	for _, member := range w.members() {
		w.awaitRollout(t, member.Site, shop, name)
		addresses = append(addresses, podAddresses(t, member, name)...)
	}
	w.awaitAddresses(name, addresses)
	requests := w.send(t, name)
	defer requests.stop()
	requests.awaitAnswersFrom("east", "west")
}

// exportOf returns a member's Endpoints export as the leader has it now, or nil.
// It leaves out the status and its traces, since the leader's Antrea writes that at a time of its own.
func (w *world) exportOf(member *clusterset.Member, service string) sandbox.Object {
	export := w.Leader.Find(sandbox.Export(member.Name, "Endpoints", shop, service))
	if export != nil {
		delete(export.Object, "status")
		export.SetManagedFields(nil)
		export.SetResourceVersion("")
	}
	return export
}

func (w *world) awaitAddresses(service string, addresses []string) {
	slices.Sort(addresses)
	w.East.AwaitTraffic(service, addresses...)
}

func podAddresses(t *testing.T, member *clusterset.Member, app string) []string {
	t.Helper()
	var addresses []string
	for _, pod := range pods(t, member.Site, shop, client.MatchingLabels{"app": app}) {
		addresses = append(addresses, pod.Status.PodIP)
	}
	return addresses
}

// pods lists the Pods that have the labels, less those that are being deleted.
func pods(t *testing.T, site *clusterset.Site, namespace string, labels client.MatchingLabels) []corev1.Pod {
	t.Helper()
	var list corev1.PodList
	require.NoError(t, site.List(t.Context(), &list, client.InNamespace(namespace), labels))
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

// awaitRollout waits until a Deployment has all its Pods ready, and none of an older template.
func (w *world) awaitRollout(t *testing.T, site *clusterset.Site, namespace, name string) {
	t.Helper()
	w.Await(fmt.Sprintf("the rollout of %s on %s", name, site.Name), func() bool {
		var deployment appsv1.Deployment
		require.NoError(t, site.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: name}, &deployment))
		wanted := *deployment.Spec.Replicas
		status := deployment.Status
		isCurrent := status.ObservedGeneration == deployment.Generation
		allAreNew := status.Replicas == wanted && status.UpdatedReplicas == wanted
		return isCurrent && allAreNew && status.ReadyReplicas == wanted
	})
}
