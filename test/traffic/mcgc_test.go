//go:build traffic

package traffic

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/clusterset"
)

// mcgc is the Deployment of mcgc on one cluster.
type mcgc struct {
	world           *world
	site            *clusterset.Site
	namespace, name string
}

func (w *world) mcgcOn(site *clusterset.Site, namespace string) mcgc {
	return mcgc{world: w, site: site, namespace: namespace, name: "mcgc-" + site.Role()}
}

// bothRoles returns the leader's Deployment and east's.
func (w *world) bothRoles(namespace string) []mcgc {
	return []mcgc{w.mcgcOn(w.Leader, namespace), w.mcgcOn(w.East.Site, namespace)}
}

// kubectl runs that in the Deployment's namespace.
func (m mcgc) kubectl(arguments string) string {
	return m.site.Shell(0, "kubectl -n "+m.namespace+" "+arguments)
}

func (m mcgc) pods(t *testing.T) []corev1.Pod {
	t.Helper()
	return pods(t, m.site, m.namespace, client.MatchingLabels{"app.kubernetes.io/component": m.site.Role()})
}

func (m mcgc) lease(t *testing.T) coordinationv1.LeaseSpec {
	t.Helper()
	var lease coordinationv1.Lease
	key := client.ObjectKey{Namespace: m.namespace, Name: m.name + "-" + m.site.AntreaNamespace()}
	require.NoError(t, client.IgnoreNotFound(m.site.Get(t.Context(), key, &lease)))
	return lease.Spec
}

// awaitHolder waits until the rollout is over and one of its Pods has the Lease. It returns that Pod.
func (m mcgc) awaitHolder(t *testing.T) corev1.Pod {
	t.Helper()
	m.world.awaitRollout(t, m.site, m.namespace, m.name)
	var holder corev1.Pod
	m.world.Await("a Pod to take the Lease on "+m.site.Name, func() bool {
		name, _, _ := strings.Cut(ptr.Deref(m.lease(t).HolderIdentity, ""), "_")
		candidates := m.pods(t)
		index := slices.IndexFunc(candidates, func(pod corev1.Pod) bool { return pod.Name == name })
		if index < 0 {
			return false
		}
		holder = candidates[index]
		return true
	})
	return holder
}

// log is that of the Pod which has the Lease.
func (m mcgc) log(t *testing.T) string {
	t.Helper()
	return m.kubectl("logs " + m.awaitHolder(t).Name)
}

// pid is the ID of the process which has the Lease.
func (m mcgc) pid(t *testing.T) int {
	t.Helper()
	pid, err := m.site.Node.PID(m.awaitHolder(t))
	require.NoError(t, err)
	return pid
}
