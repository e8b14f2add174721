package nodes

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Options says what Node to start.
type Options struct {
	Name string
	// Dir is made for the Node's settings.
	Dir string
	// Images must have WorkloadImage among them. A Node pulls nothing.
	Images []Image
	// Log returns where a program's output goes.
	Log func(program string) io.Writer
}

// Node is the only Node of a cluster.
type Node struct {
	*Host

	cluster *sandbox.Cluster
	options Options
}

// Plane adds what a cluster needs to have a Node.
func Plane(plane sandbox.Plane) sandbox.Plane {
	plane.AddressForNodes = bridgeAddress
	plane.MutatingPolicies = true
	return plane
}

// Start returns once the Node can run Pods. The cluster must have been started with Plane.
func Start(ctx context.Context, cluster *sandbox.Cluster, options Options) (*Node, error) {
	host, err := StartHost(options.Name)
	if err != nil {
		return nil, err
	}
	n := &Node{Host: host, cluster: cluster, options: options}
	if err := n.start(ctx); err != nil {
		n.Stop()
		return nil, fmt.Errorf("cannot start the Node %s: %w", n.Name, err)
	}
	return n, nil
}

func (n *Node) start(ctx context.Context) error {
	if err := n.writeSettings(); err != nil {
		return err
	}
	if err := runInTurn(exec.Command("ip", "route", "add", n.podCIDR(), "via", n.Address)); err != nil {
		return err
	}
	if err := n.startControlPlane(); err != nil {
		return err
	}
	if err := n.startRuntime(ctx); err != nil {
		return err
	}
	if err := n.startAgents(); err != nil {
		return err
	}
	if err := n.forbidPulls(ctx); err != nil {
		return err
	}
	return await(ctx, "the Node to take Pods", n.takesPods)
}

func (n *Node) podCIDR() string { return fmt.Sprintf("10.%d.0.0/24", n.number) }

// path is that of a file among the Node's settings.
func (n *Node) path(name string) string { return filepath.Join(n.options.Dir, name) }

// controllers are those that the tests need. The rest would only take CPU.
var controllers = []string{
	"deployment",
	"replicaset",
	"job",
	"endpointslice",
	"endpointslicemirroring",
	"garbagecollector",
	"nodelifecycle",
	"root-ca-cert-publisher",
	"serviceaccount",
	"serviceaccount-token",
}

// startControlPlane starts the controller manager and the scheduler, beside the API server.
func (n *Node) startControlPlane() error {
	if err := os.WriteFile(n.path("ca.crt"), n.cluster.Config.CAData, 0o600); err != nil {
		return err
	}
	manager, err := n.cluster.ControllerManager(controllers...)
	if err != nil {
		return err
	}
	manager.Args = append(manager.Args,
		"--root-ca-file="+n.path("ca.crt"),
		// An unplugged Node stands for a dead cluster, whose control plane would not notice anything.
		"--node-monitor-grace-period=1h",
	)
	if err := n.Launch(manager, n.options.Log("kube-controller-manager")); err != nil {
		return err
	}
	scheduler := exec.Command(n.cluster.Program("kube-scheduler"),
		"--kubeconfig="+n.cluster.Kubeconfig,
		"--leader-elect=false",
		"--secure-port=0",
	)
	return n.Launch(scheduler, n.options.Log("kube-scheduler"))
}

// startAgents starts the kubelet and kube-proxy.
func (n *Node) startAgents() error {
	kubelet := n.Command(n.cluster.Program("kubelet"),
		"--kubeconfig="+n.cluster.Kubeconfig,
		"--config="+n.path("kubelet.yaml"),
		"--node-ip="+n.Address,
	)
	if err := n.Launch(kubelet, n.options.Log("kubelet")); err != nil {
		return err
	}
	proxy := n.Command(n.cluster.Program("kube-proxy"),
		"--kubeconfig="+n.cluster.Kubeconfig,
		"--proxy-mode=iptables",
		"--feature-gates=KubeletInUserNamespace=true",
		// Zero leaves the kernel's settings as they are.
		"--conntrack-max-per-core=0",
		"--conntrack-tcp-timeout-established=0",
		"--conntrack-tcp-timeout-close-wait=0",
	)
	return n.Launch(proxy, n.options.Log("kube-proxy"))
}

// takesPods returns what still keeps Pods off the Node. A new Node has a taint until it is ready.
func (n *Node) takesPods(ctx context.Context) error {
	var node corev1.Node
	if err := n.cluster.Get(ctx, client.ObjectKey{Name: n.Name}, &node); err != nil {
		return err
	}
	if len(node.Spec.Taints) > 0 {
		return fmt.Errorf("it has the taints %v", node.Spec.Taints)
	}
	return nil
}

// await tries until there is no error. The limit only ends a start that has failed.
func await(ctx context.Context, what string, try func(context.Context) error) error {
	var last error
	succeeds := func(ctx context.Context) (bool, error) {
		last = try(ctx)
		return last == nil, nil
	}
	if err := wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, 2*time.Minute, true, succeeds); err != nil {
		return fmt.Errorf("gave up waiting for %s: %w", what, last)
	}
	return nil
}
