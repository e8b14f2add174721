//go:build install

package install_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// installed names all that either way to install has left in the cluster.
func (c cluster) installed(t *testing.T) []string {
	t.Helper()
	var objects []sandbox.Object
	ours := client.MatchingLabels{"app.kubernetes.io/name": "mcgc"}
	for _, kind := range []string{
		"Deployment.apps",
		"CronJob.batch",
		"ServiceAccount",
		"Role" + rbac,
		"RoleBinding" + rbac,
		"ClusterRole" + rbac,
		"ClusterRoleBinding" + rbac,
	} {
		some, err := c.All(t.Context(), schema.ParseGroupKind(kind), ours)
		require.NoError(t, err)
		objects = append(objects, some...)
	}
	return sandbox.Names(objects)
}

const rbac = ".rbac.authorization.k8s.io"

// park puts the released sample of parked exports in mcgc-system, and returns a check that it is still as it was.
func (c cluster) park(t *testing.T) (assertUntouched func()) {
	t.Helper()
	shards, err := sandbox.Decode(read(t, sandbox.Path("internal", "state", "park", "testdata", "v1.yaml")))
	require.NoError(t, err)
	shard := sandbox.In("mcgc-system", shards[0])
	c.add(t, shard)
	return func() {
		t.Helper()
		current, err := c.Current(t.Context(), shard)
		require.NoError(t, err)
		assert.Equal(t, shard, current)
		// No controller here would empty a namespace that is deleted.
		var namespace corev1.Namespace
		require.NoError(t, c.Get(t.Context(), client.ObjectKey{Name: "mcgc-system"}, &namespace))
		assert.Nil(t, namespace.DeletionTimestamp)
	}
}

// The steps are one story on one cluster, which is both a leader and a member.
func TestHelmReleases(t *testing.T) {
	t.Parallel()
	c := startCluster(t)
	admin := operator(t, c.Kubeconfig)
	step := func(name string, run func(*testing.T)) { require.True(t, t.Run(name, run)) }
	install, upgrade := documented(t, "Helm")[0], documented(t, "Helm")[1]
	const member, server = "mcgc-system:mcgc-member", "https://127.0.0.1:1"
	set := sandbox.ClusterSet(sandbox.MemberNamespace, "east", server, leaderSecret)

	step("without a member's ClusterSet the chart says what to set", func(t *testing.T) {
		c.add(t, sandbox.ClusterSet(sandbox.LeaderNamespace, "hub", "", ""))
		assert.Contains(t, admin.refusal(t, install), strings.TrimSpace(documented(t, "The leader's Secret")[0]))

		elsewhere := sandbox.ClusterSet("default", "east", server, "other-token")
		c.add(t, elsewhere)
		assert.Contains(t, admin.refusal(t, install), "set antreaNamespace to default")
		require.NoError(t, c.Delete(t.Context(), elsewhere))
		assert.Empty(t, c.installed(t))
	})

	step("the rights follow the ClusterSet and the values", func(t *testing.T) {
		c.add(t, set)
		assert.Equal(t, leaderSecret, admin.script(t, documented(t, "The leader's Secret")[0]))
		admin.script(t, install)
		c.awaitAccess(t, member, getSecret(leaderSecret))
		assert.False(t, c.allows(t, member, getSecret("leader-token")))
		assert.False(t, c.allows(t, member, access{Verb: "delete", Resource: "services"}))

		patch := `{"spec": {"leaders": [{"server": "` + server + `", "secret": "next-token"}]}}`
		require.NoError(t, c.Merge(t.Context(), set, patch))
		admin.script(t, upgrade)
		c.awaitAccess(t, member, access{Verb: "delete", Resource: "services"})
		c.awaitAccess(t, member, getSecret("next-token"))
		assert.False(t, c.allows(t, member, getSecret(leaderSecret)))
	})

	assertParked := c.park(t)
	step("uninstalling leaves only what is parked", func(t *testing.T) {
		admin.script(t, documented(t, "Uninstall")[1])
		assert.Empty(t, c.installed(t))
		assertParked()
	})

	step("a member and two leaders share a namespace", func(t *testing.T) {
		c.add(t, sandbox.Namespace("antrea-blue"))
		admin.script(t, documented(t, "Several in one cluster")[0])
		const leader, blue = "mcgc-system:mcgc-leader", "mcgc-system:mcgc-leader-blue"
		c.awaitAccess(t, leader, evictIn(sandbox.LeaderNamespace))
		c.awaitAccess(t, blue, evictIn("antrea-blue"))
		assert.False(t, c.allows(t, leader, evictIn("antrea-blue")))
		assert.False(t, c.allows(t, blue, evictIn(sandbox.LeaderNamespace)))

		others := slices.DeleteFunc(c.installed(t), func(name string) bool { return strings.HasSuffix(name, "-blue") })
		admin.script(t, "helm uninstall mcgc-leader-blue -n mcgc-system")
		assert.Equal(t, others, c.installed(t))
		admin.script(t, "helm uninstall mcgc-leader mcgc-member -n mcgc-system")
		assertParked()
	})

	step("moving from kustomize keeps what is parked, and the other role", func(t *testing.T) {
		admin.script(t, "for dir in leader overlays/audit/leader overlays/repair; do "+
			"kubectl apply -k manifests/$dir; done")
		before := c.deployment(t, "mcgc-member")
		move := documented(t, "Move from kustomize")[0]
		admin.script(t, move)
		assert.Equal(t, before, c.deployment(t, "mcgc-member"))

		helmed := c.deployment(t, "mcgc-leader")
		admin.script(t, strings.ReplaceAll(move, "leader", "member"))
		assert.Equal(t, helmed, c.deployment(t, "mcgc-leader"))
		admin.script(t, "helm uninstall mcgc-leader mcgc-member -n mcgc-system")
		assert.Empty(t, c.installed(t))
		assertParked()
	})

	step("the host's network needs a namespace that admits it", func(t *testing.T) {
		const onHost = "helm install mcgc charts/mcgc -n mcgc-system -f test/install/testdata/values.yaml " +
			"--set monitoring.enabled=false,antreaNamespace=antrea-blue"
		_, fix, found := strings.Cut(admin.refusal(t, onHost), "rules out hostNetwork. This lifts that: ")
		require.True(t, found)
		assert.Empty(t, c.installed(t))
		admin.script(t, fix+"\n"+onHost)
		c.admit(t, c.deployment(t, "mcgc-leader"))
	})

	step("a member can live in Antrea's namespace, and a leader cannot", func(t *testing.T) {
		admin.script(t, "helm install inside charts/mcgc -n kube-system --set role=member,image.repository=mcgc")
		c.awaitAccess(t, "kube-system:inside-member", getSecret("next-token"))
		renewLease := access{Verb: "update", Group: "coordination.k8s.io", Resource: "leases", Namespace: "kube-system"}
		c.awaitAccess(t, "kube-system:inside-member", renewLease)

		before := c.installed(t)
		complaint := admin.refusal(t, "helm install mcgc charts/mcgc -n antrea-multicluster --set "+asLeader)
		assert.Contains(t, complaint, "webhook refuses evictions")
		assert.Equal(t, before, c.installed(t))
	})
}

// admit returns a Deployment's Pod as the API server would store it.
func (c cluster) admit(t *testing.T, deployment appsv1.Deployment) corev1.Pod {
	t.Helper()
	pod := corev1.Pod{ObjectMeta: deployment.Spec.Template.ObjectMeta, Spec: deployment.Spec.Template.Spec}
	pod.Namespace, pod.Name = deployment.Namespace, deployment.Name
	if name := pod.Spec.PriorityClassName; name != "" {
		c.add(t, sandbox.New("scheduling.k8s.io/v1", "PriorityClass", "", name, "value: 1"))
	}
	// Admission learns of a label or a class a moment after it is made.
	var refusal error
	defer func() { assert.NoError(t, refusal) }()
	await(t, "the Pod to be admitted", func() bool {
		refusal = c.Create(t.Context(), &pod, client.DryRunAll)
		return refusal == nil
	})
	return pod
}
