//go:build traffic

package traffic

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const accountFolder = "/var/run/secrets/kubernetes.io/serviceaccount"

// A kubelet renews a token after eight minutes at the soonest. So these Pods have theirs from a Secret,
// which the kubelet puts in the same place, in the same way.
func (w *world) testTokenRotation(t *testing.T) {
	w.uninstall(t, w.Sites()...)
	roles := w.bothRoles(otherNamespace)
	firstTokens := map[mcgc]string{}
	for _, role := range roles {
		w.applyKustomization(t, role.site, role.site.Role())
		firstTokens[role] = role.issueToken("first")
		role.mountToken(firstTokens[role])
	}
	for _, role := range roles {
		pid := role.pid(t)
		second := role.issueToken("second")
		role.kubectl(fmt.Sprintf(`patch secret account -p '{"stringData": {"token": %q}}'`, second))
		w.Await("the new token to be mounted", func() bool {
			return readOfProcess(t, pid, "root"+accountFolder+"/token") == second
		})
	}

	// client-go keeps a token for up to a minute, and a kubelet leaves the old one valid for longer.
	time.Sleep(time.Minute)
	for _, role := range roles {
		role.kubectl("delete secret first")
	}
	for _, role := range roles {
		role.awaitRefused(t, firstTokens[role])
	}

	refused := time.Now()
	w.plant("token", w.Leader, w.East.Site).awaitCollected(t)
	for _, role := range roles {
		w.Await("the Lease to be renewed", func() bool { return role.lease(t).RenewTime.After(refused) })
		assert.NotContains(t, role.log(t), "Unauthorized")
		assert.Zero(t, role.awaitHolder(t).Status.ContainerStatuses[0].RestartCount)
	}
}

// issueToken returns a token of mcgc's ServiceAccount, which is valid as long as the Secret of that name exists.
func (m mcgc) issueToken(secret string) string {
	m.site.Create(sandbox.New("v1", "Secret", m.namespace, secret, ""))
	token := m.kubectl("create token " + m.name + " --bound-object-kind=Secret --bound-object-name=" + secret)
	return strings.TrimSpace(token)
}

// mountToken has the Deployment take its credentials from the Secret account.
func (m mcgc) mountToken(token string) {
	ca := base64.StdEncoding.EncodeToString(m.site.Config.CAData)
	content := fmt.Sprintf("{stringData: {token: %s, namespace: %s}, data: {ca.crt: %s}}", token, m.namespace, ca)
	m.site.Create(sandbox.With(sandbox.New("v1", "Secret", m.namespace, "account", ""), content))
	m.kubectl(fmt.Sprintf(`patch deployment %s -p 'spec: {template: {spec: {
  volumes: [{name: account, secret: {secretName: account}}],
  containers: [{name: mcgc, volumeMounts: [{name: account, mountPath: %s}]}]}}}'`, m.name, accountFolder))
}

func (m mcgc) awaitRefused(t *testing.T, token string) {
	t.Helper()
	config := rest.AnonymousClientConfig(m.site.Config)
	config.BearerToken = token
	cluster, err := kubernetes.NewForConfig(config)
	require.NoError(t, err)
	m.world.Await("the first token to be refused", func() bool {
		_, err := cluster.CoreV1().ConfigMaps(m.namespace).Get(t.Context(), "any", metav1.GetOptions{})
		return apierrors.IsUnauthorized(err)
	})
}
