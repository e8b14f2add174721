//go:build install && linux

package install_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const accountPath = "/var/run/secrets/kubernetes.io/serviceaccount"

// pod does for one Pod what a kubelet would, with bubblewrap as the runtime.
type pod struct {
	corev1.Pod
	cluster cluster
	// dir has the Pod's volumes and sockets.
	dir string
	log *sandbox.Output
	// addresses says where the test reaches each port, by its name.
	addresses map[string]string
	tokens    []token

	pid     int
	exited  chan struct{}
	outcome error
}

// startPod runs the Pod of a Deployment. It can reach its own cluster, and the leader.
func startPod(t *testing.T, built image, home, leader cluster, deployment appsv1.Deployment) *pod {
	t.Helper()
	p := &pod{
		Pod:       home.admit(t, deployment),
		cluster:   home,
		dir:       publicDir(t),
		log:       &sandbox.Output{},
		addresses: map[string]string{},
		exited:    make(chan struct{}),
	}
	require.NoError(t, os.Mkdir(filepath.Join(p.dir, "account"), 0o755))
	p.project(t, "ca.crt", string(home.Config.CAData))
	p.project(t, "namespace", p.Namespace)
	p.rotateToken(t)
	p.start(t, podNetwork{
		Relays:    p.connect(t, home, leader),
		Container: p.command(t, built),
		UID:       built.uid,
		GID:       built.gid,
	})
	return p
}

// project replaces a file of the ServiceAccount's volume in one step.
func (p *pod) project(t *testing.T, name, content string) {
	t.Helper()
	draft := filepath.Join(p.dir, "draft")
	require.NoError(t, os.WriteFile(draft, []byte(content), 0o600))
	require.NoError(t, os.Chmod(draft, 0o644))
	require.NoError(t, os.Rename(draft, filepath.Join(p.dir, "account", name)))
}

// token is valid for as long as the Secret that it is bound to exists.
type token struct {
	text  string
	bound *corev1.Secret
}

// rotateToken mounts a new token, and leaves the earlier one valid.
func (p *pod) rotateToken(t *testing.T) {
	t.Helper()
	bound := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, GenerateName: "bound-"}}
	require.NoError(t, p.cluster.Create(t.Context(), bound))
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
		BoundObjectRef: &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Secret", Name: bound.Name},
	}}
	account := &corev1.ServiceAccount{
		ObjectMeta: metav1.ObjectMeta{Namespace: p.Namespace, Name: p.Spec.ServiceAccountName},
	}
	require.NoError(t, p.cluster.SubResource("token").Create(t.Context(), account, request))
	p.project(t, "token", request.Status.Token)
	p.tokens = append(p.tokens, token{request.Status.Token, bound})
}

func (c cluster) address(t *testing.T) string {
	t.Helper()
	server, err := url.Parse(c.Config.Host)
	require.NoError(t, err)
	return server.Host
}

// connect starts the relays on this side of the Pod's network, and returns those of the other.
func (p *pod) connect(t *testing.T, home, leader cluster) (inside []relay) {
	t.Helper()
	for i, address := range slices.Compact([]string{home.address(t), leader.address(t)}) {
		server := endpoint{"tcp", address}
		socket := endpoint{"unix", filepath.Join(p.dir, fmt.Sprint("server-", i))}
		p.relay(t, relay{From: socket, To: server})
		inside = append(inside, relay{From: server, To: socket})
	}
	for _, port := range p.Spec.Containers[0].Ports {
		socket := endpoint{"unix", filepath.Join(p.dir, port.Name)}
		p.addresses[port.Name] = p.relay(t, relay{From: endpoint{"tcp", "127.0.0.1:0"}, To: socket})
		// This is not 127.0.0.1, because a kubelet sends its probes to the Pod's own address.
		containerPort := endpoint{"tcp", fmt.Sprint("127.0.0.2:", port.ContainerPort)}
		inside = append(inside, relay{From: socket, To: containerPort})
	}
	return inside
}

func (p *pod) relay(t *testing.T, r relay) (address string) {
	t.Helper()
	listener, err := r.start()
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

// command turns the container's spec into bubblewrap's arguments.
func (p *pod) command(t *testing.T, built image) []string {
	t.Helper()
	container := p.Spec.Containers[0]
	require.True(t, *p.Spec.SecurityContext.RunAsNonRoot && *container.SecurityContext.ReadOnlyRootFilesystem)
	require.Equal(t, []corev1.Capability{"ALL"}, container.SecurityContext.Capabilities.Drop)
	host, port, err := net.SplitHostPort(p.cluster.address(t))
	require.NoError(t, err)
	command := []string{
		"bwrap",
		"--info-fd", "3",
		"--die-with-parent",
		"--unshare-user",
		"--uid", fmt.Sprint(built.uid),
		"--gid", fmt.Sprint(built.gid),
		"--unshare-pid",
		"--as-pid-1",
		"--unshare-ipc",
		"--unshare-uts",
		"--hostname", p.Name,
		"--cap-drop", "ALL",
		"--ro-bind", built.root, "/",
		"--chdir", "/",
		"--clearenv",
		"--setenv", "KUBERNETES_SERVICE_HOST", host,
		"--setenv", "KUBERNETES_SERVICE_PORT", port,
	}
	mount := func(arguments ...string) {
		require.NoError(t, os.MkdirAll(filepath.Join(built.root, arguments[len(arguments)-1]), 0o755))
		command = append(command, arguments...)
	}
	mount("--proc", "/proc")
	mount("--dev", "/dev")
	mount("--ro-bind", filepath.Join(p.dir, "account"), accountPath)
	for _, volume := range container.VolumeMounts {
		empty := filepath.Join(p.dir, volume.Name)
		require.NoError(t, errors.Join(os.Mkdir(empty, 0o700), os.Chmod(empty, 0o777)))
		mount("--bind", empty, volume.MountPath)
	}

	require.Equal(t, built.entrypoint[0], container.Command[0])
	words := slices.Concat(container.Command, container.Args)
	for _, variable := range container.Env {
		require.Equal(t, "metadata.namespace", variable.ValueFrom.FieldRef.FieldPath, "no other source is supported")
		command = append(command, "--setenv", variable.Name, p.Namespace)
		for i := range words {
			words[i] = strings.ReplaceAll(words[i], "$("+variable.Name+")", p.Namespace)
		}
	}
	return slices.Concat(command, []string{"--"}, words)
}

func (p *pod) start(t *testing.T, network podNetwork) {
	t.Helper()
	self, err := os.Executable()
	require.NoError(t, err)
	text, err := json.Marshal(network)
	require.NoError(t, err)
	info, report, err := os.Pipe()
	require.NoError(t, err)
	defer info.Close()

	command := exec.Command("bwrap", "--die-with-parent", "--unshare-net", "--dev-bind", "/", "/", self)
	command.Env = append(os.Environ(), podNetworkVariable+"="+string(text))
	command.Stdout = p.log
	command.Stderr = p.log
	command.ExtraFiles = []*os.File{report} // This is file descriptor 3, which --info-fd names.
	command.WaitDelay = time.Second
	require.NoError(t, errors.Join(command.Start(), report.Close()))
	go func() {
		p.outcome = command.Wait()
		close(p.exited)
	}()
	t.Cleanup(func() {
		_ = command.Process.Kill()
		<-p.exited
		if t.Failed() {
			t.Logf("%s:\n%s", p.Name, p.log)
		}
	})

	var started struct {
		PID int `json:"child-pid"`
	}
	require.NoError(t, json.NewDecoder(info).Decode(&started), "bubblewrap needs user namespaces")
	require.Positive(t, started.PID)
	p.pid = started.PID
}

func (p *pod) passes(probe *corev1.Probe) bool {
	return sandbox.Fetch("http://"+p.addresses[probe.HTTPGet.Port.String()]+probe.HTTPGet.Path) != ""
}

// terminate fails if a kubelet would have had to kill the container, or if it exits with an error.
func (p *pod) terminate(t *testing.T) {
	t.Helper()
	sent := time.Now()
	require.NoError(t, syscall.Kill(p.pid, syscall.SIGTERM))
	select {
	case <-p.exited:
		require.NoError(t, p.outcome)
		t.Logf("%s exited %s after SIGTERM", p.Name, time.Since(sent).Round(time.Millisecond))
	case <-time.After(time.Duration(*p.Spec.TerminationGracePeriodSeconds) * time.Second):
		require.Fail(t, p.Name+" outlasted its grace period")
	}
}
