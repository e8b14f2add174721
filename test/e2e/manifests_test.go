package e2e

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// manifest has the fields that the tests read, of any kind in manifests/.
type manifest struct {
	Kind  string
	Rules []rbacv1.PolicyRule
	Spec  struct {
		Template    corev1.PodTemplateSpec
		JobTemplate struct {
			Spec struct{ Template corev1.PodTemplateSpec }
		}
	}
}

// install applies a directory of manifests. It returns the arguments of its
// workload, with a kubeconfig that has only that workload's ServiceAccount token.
func (w *world) install(cluster *Cluster, dir string) []string {
	t := w.t
	var applied struct{ Items []manifest }
	printed := w.kubectl(cluster, "apply", "-k", Path("manifests", dir), "-o=json", "--warnings-as-errors")
	require.NoError(t, json.Unmarshal([]byte(printed), &applied))
	t.Cleanup(func() { w.uninstall(cluster, dir, "app.kubernetes.io/name=mcgc") })

	var pod corev1.PodSpec
	for _, item := range applied.Items {
		for _, rule := range item.Rules {
			assert.NotContains(t, slices.Concat(rule.APIGroups, rule.Resources, rule.Verbs), "*")
		}
		assert.False(t, cluster == leader && item.Kind == "ClusterRole" && strings.Contains(dir, "leader"))
		for _, template := range []corev1.PodSpec{item.Spec.Template.Spec, item.Spec.JobTemplate.Spec.Template.Spec} {
			if len(template.Containers) > 0 {
				pod = template
			}
		}
	}
	container := pod.Containers[0]
	assert.True(t, *pod.SecurityContext.RunAsNonRoot && *container.SecurityContext.ReadOnlyRootFilesystem)
	assert.Len(t, container.Resources.Requests, 2)

	account, err := cluster.Token(ctx, stateNamespace, pod.ServiceAccountName)
	require.NoError(t, err)
	return append(container.Args, "--kubeconfig="+w.kubeconfig(w.withToken(cluster, account.BearerToken)))
}

func (w *world) uninstall(cluster *Cluster, dir, selector string) {
	w.kubectl(cluster, "delete", "-k", Path("manifests", dir), "-l", selector, "--ignore-not-found")
}

func TestMemberManifestsSuffice(t *testing.T) {
	w := mixedMember(t)
	p := w.controller(member, w.install(member, "member")...)
	w.awaitClean()
	p.awaitGoodSweep()
	p.stop()
	assert.NotContains(t, p.stderr.String(), "forbidden")
	assert.Equal(t, []string{"Lease mcgc-system/mcgc-member-kube-system"}, Names(w.all(member, leases)))
	assert.Equal(t, []string{"Swept"}, w.eventReasons(member))
}

var leases = schema.GroupKind{Group: "coordination.k8s.io", Kind: "Lease"}

func TestLeaderManifestsSuffice(t *testing.T) {
	w, exports := silentEast(t)
	w.garbage(Import("Endpoints", "b", "old"))
	antrea := w.antrea()
	p := w.controller(leader, append(w.install(leader, "leader"), fiveMinutes)...)
	w.awaitClean()
	w.awaitEastGone()
	w.live(NewAnnounce("east"))
	w.awaitUnparked()
	w.checkBack(exports...)

	w.ok(antrea.Uninstall(ctx))
	north := Announce("north", time.Hour)
	w.garbage(north)
	w.await("mcgc to remove the finalizer", func() bool { return w.current(north) == nil })
	p.stop()
	assert.NotContains(t, p.stderr.String(), "forbidden")
	assert.Len(t, w.all(leader, leases), 1)
}

func TestJobsAndOverlays(t *testing.T) {
	for dir, c := range map[string]struct {
		code    int
		deletes bool
	}{"ROLE/job": {0, true}, "overlays/audit/ROLE": {4, false}, "overlays/report-only/ROLE": {0, false}} {
		for role, cluster := range map[string]*Cluster{"leader": leader, "member": member} {
			dir := strings.Replace(dir, "ROLE", role, 1)
			t.Run(dir, func(t *testing.T) {
				w := newMember(t)
				w.live(NewAnnounce("east"), PolicyExport("", "lockdown"), PolicyImport("lockdown"), Policy("lockdown"))
				w.garbage(map[string]Object{"leader": Announce("north", 48*time.Hour), "member": Policy("old")}[role])

				if arguments := w.install(cluster, dir); slices.Contains(arguments, "--once") {
					w.run(c.code, cluster, append(arguments, "--grace=100ms")...)
				} else {
					p := w.controller(cluster, arguments...)
					p.awaitMetric(1, "mcgc_objects", `outcome="would-delete"`)
					p.stop()
				}
				if c.deletes {
					w.checkClean()
				} else {
					assert.Empty(t, w.requests((*Call).Writes))
				}
			})
		}
	}
}

func TestRemovingOneRoleLeavesTheOtherAndWhatIsParked(t *testing.T) {
	w, _ := silentEast(t)
	w.once(0, leader, fiveMinutes)
	w.expect(true, w.shards()...)
	w.install(leader, "leader")
	w.install(leader, "member")

	w.uninstall(leader, "leader", "app.kubernetes.io/component=leader")
	deployments := w.all(leader, schema.GroupKind{Group: "apps", Kind: "Deployment"})
	assert.Equal(t, []string{"Deployment mcgc-system/mcgc-member"}, Names(deployments))
	var namespace corev1.Namespace
	w.ok(leader.Get(ctx, client.ObjectKey{Name: stateNamespace}, &namespace))
	assert.Nil(t, namespace.DeletionTimestamp)
}
