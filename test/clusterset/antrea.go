package clusterset

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
	"github.com/multicluster-gc/mcgc/test/standin"
)

func (s *Site) standIn() (stop func(), err error) {
	if s.role == "leader" {
		controller := &standin.Leader{Merges: true}
		return controller.Crash, controller.Start(s.set.ctx, s.Cluster)
	}
	ctx, cancel := context.WithCancel(s.set.ctx)
	var controller wait.Group
	controller.Start(func() { standin.RunMember(ctx, s.Cluster) })
	return func() {
		cancel()
		controller.Wait()
	}, nil
}

// prepareAntrea sets up what the real controller needs, and returns what starts it.
func (s *Site) prepareAntrea() func() (stop func(), err error) {
	set := s.set
	s.Create(sandbox.New("v1", "ServiceAccount", s.namespace, controllerName, ""),
		sandbox.New("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "", controllerName, fmt.Sprintf(
			"roleRef: {kind: ClusterRole, name: cluster-admin}\nsubjects: [{kind: ServiceAccount, namespace: %s, name: %s}]", s.namespace, controllerName)))
	kubeconfig := s.kubeconfigOf(s.namespace, controllerName)

	webhook, err := sandbox.FreeAddress()
	set.ok(err)
	host, port, err := net.SplitHostPort(webhook)
	set.ok(err)
	config := filepath.Join(set.dir, s.Name+".antrea.yaml")
	set.ok(os.WriteFile(config, fmt.Appendf(nil, `apiVersion: %s/v1alpha1
kind: MultiClusterConfig
health: {healthProbeBindAddress: "127.0.0.1:0"}
metrics: {bindAddress: "0"}
webhook: {host: %s, port: %s}
serviceCIDR: %s
%s
`, sandbox.Group, host, port, s.ServiceCIDR, set.Settings), 0o600))

	if s.role == "leader" { // the controller fills in its CA
		const kind = "-multicluster-crd-antrea-io-v1alpha1-"
		s.Create(
			sandbox.LeaderWebhook("Validating", "announces", "https://"+webhook+"/validate"+kind+"memberclusterannounce", nil, "memberclusterannounces"),
			sandbox.LeaderWebhook("Validating", "exports", "https://"+webhook+"/validate"+kind+"resourceexport", nil, "resourceexports"),
			sandbox.LeaderWebhook("Mutating", "exports", "https://"+webhook+"/mutate"+kind+"resourceexport", nil, "resourceexports"))
	}
	log := set.newLog("antrea on " + s.Name)
	return func() (func(), error) {
		// Each controller writes its certificate to the same path under /var/run.
		command := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", `mount -t tmpfs tmpfs /var/run && exec "$@"`, "sh",
			set.Antrea, s.role, "--config="+config)
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + kubeconfig, "POD_NAMESPACE=" + s.namespace}
		command.Stdout, command.Stderr = log, log
		if err := command.Start(); err != nil {
			return nil, err
		}
		stop := func() {
			_ = command.Process.Kill()
			_ = command.Wait() // it reports the kill
		}
		if err := awaitTLS(set.ctx, webhook); err != nil {
			stop()
			return nil, fmt.Errorf("%s did not open its webhook: %w; it needs unshare and user namespaces", set.Antrea, err)
		}
		return stop, nil
	}
}

func awaitTLS(ctx context.Context, address string) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, func(context.Context) (bool, error) {
		connection, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true}) // nothing is sent
		return err == nil && connection.Close() == nil, nil
	})
}

// kubeconfigOf returns a kubeconfig that has only a ServiceAccount's token.
func (s *Site) kubeconfigOf(namespace, account string) string {
	credentials, err := s.Token(s.set.ctx, namespace, account)
	s.set.ok(err)
	path := filepath.Join(s.set.dir, s.Name+"."+account+".kubeconfig")
	s.set.ok(sandbox.WriteKubeconfig(path, credentials))
	return path
}
