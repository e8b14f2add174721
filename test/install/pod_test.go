//go:build install && linux

package install_test

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func (c cluster) antreaNamespace() string {
	return map[string]string{"leader": sandbox.LeaderNamespace, "member": sandbox.MemberNamespace}[c.role]
}

// Both ways install into gc, which is not the default of --state-namespace.

func installWithHelm(t *testing.T, c cluster) {
	t.Helper()
	command := "helm install mcgc charts/mcgc -n gc --create-namespace" +
		" --set image.repository=example.com/mcgc,role=" + c.role +
		" --set 'extraArgs={--grace=1s},backupVolume.emptyDir.sizeLimit=1Gi'"
	operator(t, c.Kubeconfig).script(t, command)
}

func installWithKustomize(t *testing.T, c cluster) {
	t.Helper()
	const quick = `patches:
  - target: {kind: Deployment}
    patch: '[{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--grace=1s"}]'`
	dir := publish(t).kustomization(t, sample(t, c.role, c.antreaNamespace())+quick)
	operator(t, c.Kubeconfig).script(t, "kubectl apply --warnings-as-errors -k "+dir)
}

func TestTheImageRunsAsAPod(t *testing.T) {
	built := buildImage(t)
	t.Parallel() // only now: compiling beside the Pods could cost them their Leases

	t.Run("has public CA roots", func(t *testing.T) {
		var names []string
		bundle := read(t, built.root, "etc/ssl/certs/ca-certificates.crt")
		for block, rest := pem.Decode(bundle); block != nil; block, rest = pem.Decode(rest) {
			root, err := x509.ParseCertificate(block.Bytes)
			require.NoError(t, err)
			names = append(names, root.Subject.CommonName)
		}
		assert.Subset(t, names, []string{"ISRG Root X1", "Amazon Root CA 1"})
	})

	for way, install := range map[string]func(*testing.T, cluster){
		"helm":      installWithHelm,
		"kustomize": installWithKustomize,
	} {
		t.Run(way, func(t *testing.T) {
			t.Parallel()
			set := startClusterSet(t)
			var pods []*pod
			for _, c := range []cluster{set.leader, set.member} {
				install(t, c)
				p := startPod(t, built, c, set.leader, c.deployment(t, "gc", "mcgc-"+c.role))
				p.assertRuns(t)
				p.assertConfined(t)
				p.rotateToken(t)
				pods = append(pods, p)
			}
			// client-go keeps a token for up to a minute, and a kubelet leaves the old one valid for longer.
			reread := time.After(time.Minute)

			for _, p := range pods {
				p.awaitGarbageGone(t, p.cluster.examples...)
			}
			set.assertSwept(t)
			var parked corev1.ConfigMapList
			isParked := client.HasLabels{"mcgc/parked-from"}
			require.NoError(t, set.leader.List(t.Context(), &parked, client.InNamespace("gc"), isParked))
			assert.Len(t, parked.Items, 1, "the evicted member's exports")

			<-reread
			for _, p := range pods {
				require.NoError(t, p.cluster.Delete(t.Context(), p.tokens[0].bound))
			}
			for _, p := range pods {
				p.assertOutlivesFirstToken(t)
			}
			set.assertSwept(t)
			for _, p := range pods {
				p.assertBackedUp(t)
				p.terminate(t)
				assert.Empty(t, *p.lease(t).HolderIdentity, "the next Pod need not wait for the Lease")
			}
		})
	}
}

func (p *pod) lease(t *testing.T) coordinationv1.LeaseSpec {
	t.Helper()
	var lease coordinationv1.Lease
	key := client.ObjectKey{Namespace: p.Namespace, Name: "mcgc-" + p.cluster.role + "-" + p.cluster.antreaNamespace()}
	require.NoError(t, client.IgnoreNotFound(p.cluster.Get(t.Context(), key, &lease)))
	return lease.Spec
}

func (p *pod) assertRuns(t *testing.T) {
	t.Helper()
	container := p.Spec.Containers[0]
	await(t, p.Name+" to pass its probes", func() bool {
		return p.passes(container.LivenessProbe) && p.passes(container.ReadinessProbe)
	})
	await(t, p.Name+" to take the Lease", func() bool {
		holder := p.lease(t).HolderIdentity
		return holder != nil && strings.HasPrefix(*holder, p.Name+"_")
	})
	await(t, p.Name+" to report a good sweep", func() bool {
		return sandbox.Metric("http://"+p.addresses["metrics"]+"/metrics", "mcgc_last_good_sweep_timestamp_seconds") > 0
	})
}

// assertConfined checks the test's own runtime: without these limits, the rest would prove little.
func (p *pod) assertConfined(t *testing.T) {
	t.Helper()
	process := fmt.Sprint("/proc/", p.pid)
	status := string(read(t, process, "status"))
	assert.Regexp(t, `(?m)^Name:\tmcgc$`, status)
	assert.Regexp(t, `(?m)^Uid:\t[1-9]`, status)
	assert.Regexp(t, `(?m)^CapEff:\t0+$`, status)
	assert.Regexp(t, `(?m)^NoNewPrivs:\t1$`, status)
	assert.Regexp(t, `(?m)^\S+ / \S+ ro,`, string(read(t, process, "mounts")))
}

func (p *pod) awaitGarbageGone(t *testing.T, objects ...sandbox.Object) {
	t.Helper()
	for _, object := range objects {
		if object.GetLabels()["example"] == "garbage" {
			await(t, sandbox.Name(object)+" to go", func() bool { return !p.cluster.has(t, object) })
		}
	}
}

// assertOutlivesFirstToken waits until the server refuses that token,
// and then needs both the Lease and a sweep to go on.
func (p *pod) assertOutlivesFirstToken(t *testing.T) {
	t.Helper()
	config := rest.AnonymousClientConfig(p.cluster.Config)
	config.BearerToken = p.tokens[0].text
	revoked, err := kubernetes.NewForConfig(config)
	require.NoError(t, err)
	await(t, "the first token to be refused", func() bool {
		_, err := revoked.CoreV1().ConfigMaps(p.Namespace).Get(t.Context(), "any", metav1.GetOptions{})
		return apierrors.IsUnauthorized(err)
	})

	refused := time.Now()
	garbageByRole := map[string]sandbox.Object{
		"leader": sandbox.InfoImport("late"),
		"member": sandbox.Policy("late"),
	}
	late := garbageByRole[p.cluster.role]
	p.cluster.add(t, sandbox.Labelled(late, "example", "garbage"))
	p.awaitGarbageGone(t, late)
	await(t, p.Name+" to renew the Lease", func() bool { return p.lease(t).RenewTime.After(refused) })
	assert.NotContains(t, p.log.String(), "Unauthorized")
}

func (p *pod) assertBackedUp(t *testing.T) {
	t.Helper()
	for _, volume := range p.Spec.Volumes {
		saved, err := filepath.Glob(filepath.Join(p.dir, volume.Name, "*late*.yaml"))
		require.NoError(t, err)
		assert.Len(t, saved, 1)
	}
}
