//go:build traffic

package traffic

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// The new Pods get a backup volume, which they can write only if the chart has set their group.
func (w *world) testRollout(t *testing.T) {
	requests := w.send(t, "web")
	roles := w.bothRoles(readmeNamespace)
	var oldPods []string
	for _, role := range roles {
		oldPods = append(oldPods, role.awaitHolder(t).Name)
		upgrade(role.site, "backupVolume.emptyDir.sizeLimit=1Gi")
	}
	for _, role := range roles {
		assert.NotContains(t, oldPods, role.awaitHolder(t).Name)
	}

	planted := w.plant("rollout", w.Leader, w.East.Site)
	planted.awaitCollected(t)
	for _, role := range roles {
		saved, err := filepath.Glob(fmt.Sprintf("/proc/%d/root/backup/*rollout*.yaml", role.pid(t)))
		require.NoError(t, err)
		assert.Len(t, saved, len(planted.objects[role.site]), "the backups on %s", role.site.Name)
	}
	assertServedBy(t, requests.stop(), "east", "west")
}

func (w *world) testHolderIsKilled(t *testing.T) {
	requests := w.send(t, "web")
	roles := w.bothRoles(readmeNamespace)
	for _, role := range roles {
		upgrade(role.site, "replicas=2")
	}
	var killed []string
	for _, role := range roles {
		holder := role.awaitHolder(t)
		process, err := os.FindProcess(role.pid(t))
		require.NoError(t, err)
		require.NoError(t, process.Kill())
		// Left alone, the Pod would restart, and might win the Lease back.
		require.NoError(t, role.site.Delete(t.Context(), &holder))
		require.Contains(t, *role.lease(t).HolderIdentity, holder.Name, "it had no time to release the Lease")
		killed = append(killed, holder.Name)
	}

	planted := w.plant("takeover", w.Leader, w.East.Site)
	planted.awaitCollected(t)
	for _, role := range roles {
		holder := role.awaitHolder(t)
		assert.NotContains(t, killed, holder.Name)
		planted.assertDeletedIn(t, role.site, role.log(t))
		for _, pod := range role.pods(t) {
			if pod.Name != holder.Name {
				assert.NotContains(t, role.kubectl("logs "+pod.Name), `"Deleted"`, "a replica that stands by")
			}
		}
	}
	assertServedBy(t, requests.stop(), "east", "west")
}

var errorLine = regexp.MustCompile(`(?m)^E\d{4} .*`)

func (w *world) testCleanStop(t *testing.T) {
	for _, role := range w.bothRoles(readmeNamespace) {
		// A replica that stands by could take the Lease in the moment before it is stopped too.
		role.kubectl("scale --replicas=1 deployment/" + role.name)
		pod := role.awaitHolder(t)
		log := role.follow(t, pod)
		// The finalizer keeps the Pod, so that its exit code can be read.
		role.kubectl(`patch -p '{"metadata": {"finalizers": ["example.com/test"]}}' pod ` + pod.Name)
		role.kubectl("scale --replicas=0 deployment/" + role.name)

		w.Await(pod.Name+" to exit", func() bool {
			require.NoError(t, role.site.Get(t.Context(), client.ObjectKeyFromObject(&pod), &pod))
			return pod.Status.ContainerStatuses[0].State.Terminated != nil
		})
		assert.Zero(t, pod.Status.ContainerStatuses[0].State.Terminated.ExitCode)
		assert.Empty(t, *role.lease(t).HolderIdentity, "the next Pod need not wait for the Lease")
		text, err := io.ReadAll(log)
		require.NoError(t, err)
		require.NotEmpty(t, text)
		assert.Empty(t, errorLine.FindAllString(string(text), -1), "errors on %s", role.site.Name)
		role.kubectl(`patch -p '{"metadata": {"finalizers": null}}' pod ` + pod.Name)
	}
}

// follow returns a Pod's log, which ends when its container does. The kubelet removes its own copy then.
func (m mcgc) follow(t *testing.T, pod corev1.Pod) io.Reader {
	t.Helper()
	cluster, err := kubernetes.NewForConfig(m.site.Config)
	require.NoError(t, err)
	request := cluster.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Follow: true})
	log, err := request.Stream(t.Context())
	require.NoError(t, err)
	t.Cleanup(func() { _ = log.Close() })
	return log
}
