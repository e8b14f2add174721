package clusterset

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
	"github.com/multicluster-gc/mcgc/test/standin"
)

func (s *Site) startStandIn() (stop func(), err error) {
	if s.role == "leader" {
		controller := &standin.Leader{Merges: true}
		return controller.Crash, controller.Start(s.set.ctx, s.Cluster)
	}
	text, err := s.currentSettings()
	if err != nil {
		return nil, err
	}
	settings, err := standin.ParseSettings(text)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(s.set.ctx)
	var controller wait.Group
	controller.Start(func() { standin.RunMember(ctx, s.Cluster, settings) })
	return func() {
		cancel()
		controller.Wait()
	}, nil
}

// prepareAntrea sets up what the real controller needs, and returns what starts it.
func (s *Site) prepareAntrea() func() (stop func(), err error) {
	set := s.set
	binding := fmt.Sprintf(`roleRef: {kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: %s, name: %s}]`, s.namespace, controllerName)
	s.Create(
		sandbox.New("v1", "ServiceAccount", s.namespace, controllerName, ""),
		sandbox.New("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "", controllerName, binding),
	)
	kubeconfig := s.serviceAccountKubeconfig(s.namespace, controllerName)

	webhook, err := sandbox.FreeAddress()
	set.ok(err)
	host, port, err := net.SplitHostPort(webhook)
	set.ok(err)
	if s.role == "leader" {
		s.createWebhooks("https://" + webhook)
	}

	log := set.newLog("antrea on " + s.Name)
	config := filepath.Join(set.dir, s.Name+".antrea.yaml")
	return func() (func(), error) {
		settings, err := s.currentSettings()
		if err != nil {
			return nil, err
		}
		if !strings.Contains(settings, "serviceCIDR:") {
			settings += "\nserviceCIDR: " + s.ServiceCIDR
		}
		file := fmt.Appendf(nil, configFile, sandbox.Group, host, port, settings)
		if err := os.WriteFile(config, file, 0o600); err != nil {
			return nil, err
		}
		// Every controller writes its certificate to the same path under /var/run, so each gets its own mount there.
		command := exec.Command("unshare", "--map-root-user", "--mount",
			"sh", "-c", `mount -t tmpfs tmpfs /var/run && exec "$@"`, "sh",
			set.Releases[s.Name].Controller, s.role, "--config="+config)
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "KUBECONFIG=" + kubeconfig, "POD_NAMESPACE=" + s.namespace}
		return s.launch(command, webhook, log)
	}
}

const configFile = `apiVersion: %s/v1alpha1
kind: MultiClusterConfig
health: {healthProbeBindAddress: "127.0.0.1:0"}
metrics: {bindAddress: "0"}
webhook: {host: %s, port: %s}
%s
`

// currentSettings is what a new Pod would find in its ConfigMap.
func (s *Site) currentSettings() (string, error) {
	configMap, err := s.Current(s.set.ctx, sandbox.In(s.namespace, sandbox.Settings("")))
	if configMap == nil {
		return s.set.Settings, err
	}
	return sandbox.Field(configMap, "data", "controller_manager_config.yaml"), nil
}

// createWebhooks configures the webhooks that the leader's release serves. The controller fills in their CA.
func (s *Site) createWebhooks(url string) {
	const groupVersion = "-multicluster-crd-antrea-io-v1alpha1-"
	validateAnnounce := url + "/validate" + groupVersion + "memberclusterannounce"
	validateExport := url + sandbox.ExportWebhookPath
	mutateExport := url + "/mutate" + groupVersion + "resourceexport"

	announces := sandbox.LeaderWebhook("Validating", "announces", validateAnnounce, nil, "memberclusterannounces")
	if s.set.BindsIDs() {
		s.Create(sandbox.LeaderWebhook("Validating", "exports", validateExport, nil, "resourceexports"))
	} else {
		announces = sandbox.WithoutDeletes(announces)
	}
	s.Create(announces, sandbox.LeaderWebhook("Mutating", "exports", mutateExport, nil, "resourceexports"))
}

// launch starts the controller, and returns once it serves its webhook.
// If the controller ever exits without being stopped, the test fails at once.
func (s *Site) launch(command *exec.Cmd, webhook string, log *sandbox.Output) (stop func(), err error) {
	command.Stdout = log
	command.Stderr = log
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("%w; the real controller needs unshare and user namespaces", err)
	}
	running, ended := context.WithCancel(s.set.ctx)
	var stopping atomic.Bool
	go func() {
		defer ended()
		err := command.Wait()
		if !stopping.Load() {
			s.set.rootT.Errorf("Antrea's controller on %s has exited (%v):\n%s", s.Name, err, logTail(log))
		}
	}()
	stop = func() {
		stopping.Store(true)
		_ = command.Process.Kill() // it may have exited
		<-running.Done()
	}
	if err := awaitTLS(running, webhook); err != nil {
		stop()
		return nil, fmt.Errorf("the controller on %s did not open its webhook: %w", s.Name, err)
	}
	return stop, nil
}

func awaitTLS(ctx context.Context, address string) error {
	acceptsTLS := func(context.Context) (bool, error) {
		// The certificate needs no check, because nothing is sent.
		connection, err := tls.Dial("tcp", address, &tls.Config{InsecureSkipVerify: true})
		if err != nil {
			return false, nil
		}
		return connection.Close() == nil, nil
	}
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, 2*time.Minute, true, acceptsTLS)
}

// serviceAccountKubeconfig returns a kubeconfig that has only a ServiceAccount's token.
func (s *Site) serviceAccountKubeconfig(namespace, account string) string {
	credentials, err := s.Token(s.set.ctx, namespace, account)
	s.set.ok(err)
	path := filepath.Join(s.set.dir, s.Name+"."+account+".kubeconfig")
	s.set.ok(sandbox.WriteKubeconfig(path, credentials))
	return path
}
