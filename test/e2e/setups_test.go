package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func (w *world) editKubeconfig(cluster *Cluster, edit func(*clientcmdapi.Cluster, *clientcmdapi.AuthInfo)) {
	config, err := clientcmd.LoadFromFile(w.kubeconfigs[cluster])
	require.NoError(w.t, err)
	edit(config.Clusters["sandbox"], config.AuthInfos["sandbox"])
	require.NoError(w.t, clientcmd.WriteToFile(*config, w.kubeconfigs[cluster]))
}

// requireToken makes the member's proxy expect exactly that token, and forward the request as the operator.
func (w *world) requireToken(token string) {
	w.intercept(func(call *Call) {
		if call.Cluster == member {
			assert.Equal(w.t, "Bearer "+token, call.Request.Header.Get("Authorization"))
			call.Request.Header.Del("Authorization")
		}
	})
}

func TestEmptyCAMeansTheSystemsRoots(t *testing.T) {
	w := newWorld(t)
	config := w.withToken(leader, eastToken)
	roots := filepath.Join(t.TempDir(), "roots.pem")
	require.NoError(t, os.WriteFile(roots, config.CAData, 0o600))
	config.CAData = nil
	require.NoError(t, member.Join(ctx, "east", config))
	w.garbage(Policy("old"))

	assert.Contains(t, w.once(1, member).Errors[0].Message, "is not trusted")
	w.checkUntouched()
	p := w.prepare(member, onceFlags(member)...)
	p.command.Env = append(p.command.Env, "SSL_CERT_FILE="+roots)
	assert.Zero(t, p.start().wait())
	w.checkClean()
}

func TestOIDCKubeconfig(t *testing.T) {
	w := newMember(t)
	w.garbage(Policy("old"))
	claims := fmt.Appendf(nil, `{"exp":%d}`, time.Now().Add(time.Hour).Unix())
	token := "e30." + base64.RawURLEncoding.EncodeToString(claims) + ".c2ln"
	w.editKubeconfig(member, func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		user.AuthProvider = &clientcmdapi.AuthProviderConfig{Name: "oidc", Config: map[string]string{
			"idp-issuer-url": "https://127.0.0.1:1",
			"client-id":      "kubectl",
			"id-token":       token,
		}}
	})
	w.requireToken(token)
	w.once(0, member)
	w.checkClean()
}

// With -full, the login takes longer than a server is given.
func TestFaultPersonIsSlowToLogIn(t *testing.T) {
	w := newMember(t)
	w.garbage(Policy("old"))
	w.editKubeconfig(member, func(_ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		user.Exec = plugin(fmt.Sprintf("sleep %d; %s", sized(0, 40), printCredential), "slow")
	})
	w.requireToken("person")
	w.once(0, member)
	w.checkClean()
}

func TestFaultOneKindIsSlow(t *testing.T) {
	if !*full {
		t.Skip("it waits for a request's time limit; run it with -full")
	}
	w := newMember(t)
	w.live(LabelExport("east", Label("a", "")))
	w.garbage(Policy("old"), Export("east", "Service", "a", "gone"))
	w.intercept(func(call *Call) {
		if call.Is("list", "pods") {
			call.Hang()
		}
	})
	swept := w.once(1, member)
	require.Len(t, swept.Errors, 1)
	assert.Equal(t, []string{"label-export"}, swept.Errors[0].Rules)
	assert.NotContains(t, swept.Errors[0].Message, "cannot reach")
	w.checkClean()
}

func TestServerWithAPathPrefix(t *testing.T) {
	const prefix = "/k8s/clusters/c-1"
	w := newMember(t)
	w.garbage(Policy("old"))
	w.editKubeconfig(member, func(cluster *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo) { cluster.Server += prefix })
	w.intercept(func(call *Call) {
		if call.Cluster == member {
			assert.True(t, strings.HasPrefix(call.Request.URL.Path, prefix))
			call.Request.URL.Path = strings.TrimPrefix(call.Request.URL.Path, prefix)
		}
	})
	assert.Equal(t, w.proxies[member].Config.Host+prefix, w.once(0, member).Clusters[0].Server)
	w.checkClean()
}

func TestClosedPipeDoesNotKillASweep(t *testing.T) {
	w := mixedMember(t)
	reader, pipe, err := os.Pipe()
	require.NoError(t, err)
	defer pipe.Close()
	w.ok(reader.Close())
	p := w.prepare(member, onceFlags(member, "--concurrency=1")...)
	p.command.Stdout = pipe
	p.command.Stderr = pipe
	assert.Zero(t, p.start().wait())
	w.checkClean()
}

var terminatingNamespaces atomic.Int32

func TestStateNamespaceIsTerminating(t *testing.T) {
	w, _ := silentEast(t)
	namespace := Namespace(fmt.Sprint("going-", terminatingNamespaces.Add(1)))
	w.ok(leader.Add(ctx, namespace))
	w.ok(leader.Delete(ctx, namespace))
	message := w.once(1, leader, fiveMinutes, "--state-namespace="+namespace.GetName()).Findings[0].Message
	assert.Contains(t, message, namespace.GetName()+" on the leader cluster: that namespace is Terminating")
	assert.NotContains(t, message, "RBAC")
	w.checkUntouched()
}

func TestTerminalShowsEachFindingOnce(t *testing.T) {
	for _, cluster := range []*Cluster{member, leader} {
		t.Run(roleOf(cluster), func(t *testing.T) {
			var w *world
			if cluster == member {
				w = mixedMember(t)
			} else {
				w, _ = silentEast(t)
			}
			garbage, _ := w.standing(false)
			roleFlag := map[*Cluster]string{leader: fiveMinutes, member: "--settle=0"}[cluster]
			shown := w.onTerminal(0, "", cluster, roleOf(cluster), "--once", "--grace=300ms", roleFlag)
			for _, object := range garbage {
				kind, name, _ := strings.Cut(Name(object), " ")
				mention := regexp.MustCompile(`\b` + kind + `\b.*[ "]` + strings.ReplaceAll(name, "/", ".*") + `[ "]`)
				assert.Len(t, mention.FindAllString(shown, -1), 1, "%s in\n%s", Name(object), shown)
			}
		})
	}
}
