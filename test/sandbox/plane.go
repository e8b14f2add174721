package sandbox

import (
	"bytes"
	"cmp"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Plane says what kind of control plane to start.
type Plane struct {
	// CRDs is a file or a directory.
	CRDs string
	// OwnCRDs overrides CRDs for the clusters that it names.
	OwnCRDs map[string]string
	// ServiceCIDRs overrides the default, 10.96.0.0/16, for the clusters that it names.
	ServiceCIDRs map[string]string
	// DualStack gives Services IPv6 addresses too, if they ask for them.
	DualStack bool
	// PackagedEtcd takes the old etcd that comes with the API server, which saves compiling a current one.
	PackagedEtcd bool
	// MutatingPolicies serves MutatingAdmissionPolicy, as v1beta1. That takes Kubernetes 1.34 or later.
	MutatingPolicies bool
	// AddressForNodes is where Nodes and their Pods reach the API servers. Without it, those are on loopback.
	AddressForNodes string
}

// Current is the control plane of the tests and benchmarks.
func Current() Plane { return Plane{CRDs: CRDs()} }

// StartPair starts a leader and a member, and writes their kubeconfigs to dir.
func (p Plane) StartPair(dir string) (leader, member *Cluster, err error) {
	clusters, err := p.Start(dir, "leader", "member")
	return clusters["leader"], clusters["member"], err
}

// Start starts a cluster for each name, with its data and its kubeconfig in dir.
func (p Plane) Start(dir string, names ...string) (map[string]*Cluster, error) {
	assets, etcd, err := p.Programs()
	if err != nil {
		return nil, err
	}

	clusters := map[string]*Cluster{}
	var starting errgroup.Group
	for _, name := range names {
		cluster := &Cluster{ServiceCIDR: cmp.Or(p.ServiceCIDRs[name], "10.96.0.0/16")}
		clusters[name] = cluster
		plane := p
		plane.CRDs = cmp.Or(p.OwnCRDs[name], p.CRDs)
		kubeconfig := filepath.Join(dir, name+".kubeconfig")
		starting.Go(func() error { return cluster.start(assets, etcd, plane, kubeconfig) })
	}
	if err := starting.Wait(); err != nil {
		for _, cluster := range clusters {
			cluster.Stop()
		}
		return nil, err
	}
	return clusters, nil
}

// Programs returns the folder of Kubernetes' programs, and the path of etcd. It fetches or compiles what is missing.
func (p Plane) Programs() (assets, etcd string, err error) {
	assets, err = locateServers()
	if err != nil {
		return "", "", fmt.Errorf(
			"cannot get kube-apiserver and etcd: %w; install micromamba, or set KUBEBUILDER_ASSETS", err)
	}
	if p.PackagedEtcd {
		return assets, filepath.Join(assets, "etcd"), nil
	}
	etcd, err = locateEtcd()
	if err != nil {
		return "", "", fmt.Errorf("cannot compile etcd: %w", err)
	}
	return assets, etcd, nil
}

// Parallel tests share one fetch and one compile.
var locateServers, locateEtcd = locator("servers.sh"), locator("etcd.sh")

// locator runs a script in hack/ that prints a path, the first time that it is asked.
func locator(script string) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		find := exec.Command(Path("hack", script))
		find.Stderr = os.Stderr
		path, err := find.Output()
		return strings.TrimSpace(string(path)), err
	})
}

// startSlots limits the control planes that start at once. envtest gives one step
// a fixed 5 s, which a server misses if a crowd of others has the CPU.
var startSlots = make(chan struct{}, max(runtime.NumCPU(), 2))

func (c *Cluster) start(assets, etcd string, plane Plane, kubeconfig string) (err error) {
	startSlots <- struct{}{}
	defer func() { <-startSlots }()
	c.environment = &envtest.Environment{
		BinaryAssetsDirectory:    assets,
		CRDDirectoryPaths:        []string{plane.CRDs},
		ErrorIfCRDPathMissing:    true,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  2 * time.Minute,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: time.Minute},
		ControlPlane:             envtest.ControlPlane{Etcd: &envtest.Etcd{Path: etcd, DataDir: kubeconfig + ".etcd"}},
	}
	server := c.environment.ControlPlane.GetAPIServer()
	server.CertDir = kubeconfig + ".certs" // envtest's own directory would not outlast a restart.
	if err := os.Mkdir(server.CertDir, 0o700); err != nil {
		return err
	}
	if err := c.pickPorts(); err != nil {
		return err
	}
	ranges := c.ServiceCIDR
	if plane.DualStack {
		ranges += ",fd00:96::/112"
	}
	server.Configure().
		Set("service-cluster-ip-range", ranges).
		Set("endpoint-reconciler-type", "none").
		Set("advertise-address", "127.0.0.1")
	if plane.MutatingPolicies {
		server.Configure().
			Append("feature-gates", "MutatingAdmissionPolicy=true").
			Append("runtime-config", "admissionregistration.k8s.io/v1beta1=true")
	}
	if plane.AddressForNodes != "" {
		if err := c.serveNodes(plane.AddressForNodes); err != nil {
			return err
		}
	}
	if endsWatchesAtShutdown(assets) {
		server.Configure().Set(shutdownFlag, "1s")
	}
	c.Config, err = c.environment.Start()
	if err != nil {
		return err
	}
	c.Config.QPS = -1
	c.Config.WarningHandler = rest.NoWarnings{}
	if err := c.Rediscover(); err != nil {
		return err
	}
	operator, err := c.environment.AddUser(envtest.User{Name: "operator", Groups: []string{"system:masters"}}, nil)
	if err != nil {
		return err
	}
	c.Operator = operator.Config()
	c.Kubeconfig = kubeconfig
	return WriteKubeconfig(kubeconfig, c.Operator)
}

// pickPorts gives the servers ports that they can have again after a restart.
func (c *Cluster) pickPorts() error {
	etcd, err := FreeAddress()
	if err != nil {
		return err
	}
	c.environment.ControlPlane.Etcd.URL = &url.URL{Scheme: "http", Host: etcd}
	address, err := FreeAddress()
	if err != nil {
		return err
	}
	server := c.environment.ControlPlane.GetAPIServer()
	server.Address, server.Port, err = net.SplitHostPort(address)
	return err
}

// shutdownFlag keeps open watches from delaying a shutdown by a minute. Kubernetes has it from 1.27.
const shutdownFlag = "shutdown-watch-termination-grace-period"

func endsWatchesAtShutdown(assets string) bool {
	// The error can be ignored, because a server that cannot run fails when it is started.
	help, _ := exec.Command(filepath.Join(assets, "kube-apiserver"), "--help").Output()
	return bytes.Contains(help, []byte(shutdownFlag))
}
