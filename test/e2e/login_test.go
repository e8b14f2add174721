package e2e

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

const printCredential = `echo '{"apiVersion":"client.authentication.k8s.io/v1","kind":"ExecCredential",` +
	`"status":{"token":"person"}}'`

// plugin runs a shell script, in which $0 is the name.
func plugin(script, name string) *clientcmdapi.ExecConfig {
	return &clientcmdapi.ExecConfig{
		APIVersion:      "client.authentication.k8s.io/v1",
		InteractiveMode: clientcmdapi.IfAvailableExecInteractiveMode,
		Command:         "/bin/sh",
		Env:             []clientcmdapi.ExecEnvVar{{Name: "PATH", Value: os.Getenv("PATH")}},
		Args:            []string{"-c", script, name},
	}
}

// editContexts changes each context's user and cluster, in the kubeconfig of useContexts.
func (w *world) editContexts(edit func(name string, _ *clientcmdapi.Cluster, _ *clientcmdapi.AuthInfo)) {
	config, err := clientcmd.LoadFromFile(w.kubeconfigs[member])
	require.NoError(w.t, err)
	for name := range config.Contexts {
		edit(name, config.Clusters[name], config.AuthInfos[name])
	}
	require.NoError(w.t, clientcmd.WriteToFile(*config, w.kubeconfigs[member]))
}

func TestLoginsAskOneAtATime(t *testing.T) {
	w := checkedWorld(t)
	const asks = `printf 'code for %s: ' "$0" >&2; sleep 0.3; read code; echo "$0 got $code" >&2; ` + printCredential
	w.editContexts(func(name string, _ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		user.Exec = plugin(asks, name)
	})
	w.intercept(func(call *Call) {
		if call.Request.Header.Get("Authorization") == "Bearer person" {
			call.Request.Header.Del("Authorization")
		}
	})

	shown := w.onTerminal(0, "111\n222\n", member, "check", "--contexts=hub,east", "--recheck=0")
	assert.Contains(t, shown, "code for hub: hub got 111\r\ncode for east: east got 222\r\n")
	assert.Equal(t, 2, strings.Count(shown, "code for"))
}

func TestACancelledLoginIsNotStartedAgain(t *testing.T) {
	w := checkedWorld(t)
	w.editContexts(func(_ string, _ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		user.Exec = plugin("echo asked >&2; exit 1", "shared")
	})
	for _, line := range []string{
		"check --all-contexts",
		"explain member east --all-contexts",
		"repair --all-contexts --yes",
		"status",
		"history",
		"drain east --all-contexts --yes",
		"evict east --yes",
		"--role=member --once",
	} {
		complaint := w.run(1, member, strings.Fields(line)...).stderr.String()
		assert.Equal(t, 1, strings.Count(complaint, "asked"), line)
		assert.Contains(t, complaint, "log in", line)
		assert.NotContains(t, complaint, "network", line)
	}
	assert.Empty(t, w.requests(anyCall))
}

func TestAKubeconfigMayBeAPipe(t *testing.T) {
	w := checkedWorld(t)
	w.keepBeating("east")
	for _, line := range []string{
		"status --recheck=0",
		"check --all-contexts --recheck=0",
		"repair --all-contexts --yes --recheck=0",
		"history --all-contexts",
		"undrain east --all-contexts",
		"--role=member --once --leader-context=hub",
	} {
		p := w.prepare(member, append(strings.Fields(line), "--kubeconfig=/dev/stdin")...)
		text, err := os.ReadFile(w.kubeconfigs[member])
		require.NoError(t, err)
		p.command.Stdin = bytes.NewReader(text)
		p.command.Env = []string{"HOME=" + t.TempDir(), "GORACE=atexit_sleep_ms=0"}
		assert.Zero(t, p.start().wait(), line)
	}
}

func TestAnErrorAboutAContextIsOneSentence(t *testing.T) {
	w := checkedWorld(t)
	portal := httptest.NewTLSServer(http.HandlerFunc(func(reply http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(reply, "<html>", strings.Repeat("<p>Please sign in.</p>\n", 100))
	}))
	defer portal.Close()
	closed := w.newProxy(member)
	closed.Close()
	working := w.proxies[member].Config
	w.useContexts(map[string]*rest.Config{
		"closed":    closed.Config,
		"portal":    {Host: portal.URL, TLSClientConfig: rest.TLSClientConfig{CAData: CertificateOf(portal)}},
		"untrusted": {Host: working.Host},
		"expired":   w.withToken(member, "expired"),
		"no-file":   working,
		"no-plugin": working,
	})
	w.editContexts(func(name string, _ *clientcmdapi.Cluster, user *clientcmdapi.AuthInfo) {
		switch name {
		case "no-file":
			user.ClientCertificate, user.ClientKey = "/absent.crt", "/absent.key"
		case "no-plugin":
			user.Exec = plugin("", "")
			user.Exec.Command = "absent-plugin"
		}
	})

	for name, cause := range map[string]string{
		"closed":    "connection refused",
		"portal":    "as an API server",
		"untrusted": "is not trusted",
		"expired":   "rejects the credentials",
		"no-file":   "no such file",
		"no-plugin": "absent-plugin not found",
	} {
		for _, command := range []string{"check", "status", "undrain east"} {
			p := w.run(1, member, append(strings.Fields(command), "--context="+name)...)
			complaint := strings.TrimSpace(p.stderr.String())
			assert.Equal(t, 1, strings.Count(p.stdout.String()+complaint, cause), "%s: %s", command, complaint)
			assert.NotRegexp(t, "cluster cluster|\n", complaint, command)
			assert.Less(t, len(complaint), 300, "%s: %s", command, complaint)
		}
	}
}
