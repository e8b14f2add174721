// Package sandbox runs real control planes on loopback, for the tests, the
// benchmark and the demo. It shares no code with mcgc, so that it can judge it.
package sandbox

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// Cluster is a kube-apiserver and its etcd.
type Cluster struct {
	// Client acts as the user "admin", who stands in for Antrea and the members.
	client.WithWatch
	Config *rest.Config
	// Operator is the user "operator", who may do anything too, and runs mcgc.
	Operator *rest.Config
	// Kubeconfig is a file with the Operator's credentials.
	Kubeconfig  string
	ServiceCIDR string

	environment *envtest.Environment
}

// Path returns the absolute path of a file of the project.
func Path(elements ...string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", filepath.Join(elements...))
}

// CRDs is where the CRDs to test on are: in ANTREA_CRD_DIR, or the project's own.
func CRDs() string { return cmp.Or(os.Getenv("ANTREA_CRD_DIR"), Path("examples", "crds.yaml")) }

// Plane says what kind of control plane to start.
type Plane struct {
	// CRDs is a file or a directory.
	CRDs string
	// OwnCRDs gives clusters, by name, other CRDs than those.
	OwnCRDs map[string]string
	// ServiceCIDRs gives clusters, by name, other ClusterIPs than 10.96.0.0/16.
	ServiceCIDRs map[string]string
	// DualStack gives Services IPv6 addresses too, if they ask for them.
	DualStack bool
	// PackagedEtcd takes the old etcd that comes with the API server, which saves compiling a current one.
	PackagedEtcd bool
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
	assets, err := locateServers()
	if err != nil {
		return nil, fmt.Errorf("cannot get kube-apiserver and etcd: %w; install micromamba, or set KUBEBUILDER_ASSETS", err)
	}
	etcd := filepath.Join(assets, "etcd")
	if !p.PackagedEtcd {
		if etcd, err = locateEtcd(); err != nil {
			return nil, fmt.Errorf("cannot compile etcd: %w", err)
		}
	}

	clusters := map[string]*Cluster{}
	var starting errgroup.Group
	for _, name := range names {
		cluster := &Cluster{ServiceCIDR: cmp.Or(p.ServiceCIDRs[name], "10.96.0.0/16")}
		clusters[name] = cluster
		own := p
		own.CRDs = cmp.Or(p.OwnCRDs[name], p.CRDs)
		starting.Go(func() error { return cluster.start(assets, etcd, own, filepath.Join(dir, name+".kubeconfig")) })
	}
	if err := starting.Wait(); err != nil {
		for _, cluster := range clusters {
			cluster.Stop()
		}
		return nil, err
	}
	return clusters, nil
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

// startingNow limits the control planes that start at once. envtest gives one step
// a fixed 5 s, which a server misses if a crowd of others has the CPU.
var startingNow = make(chan struct{}, max(runtime.NumCPU(), 2))

func (c *Cluster) start(assets, etcd string, plane Plane, kubeconfig string) (err error) {
	startingNow <- struct{}{}
	defer func() { <-startingNow }()
	c.environment = &envtest.Environment{
		BinaryAssetsDirectory: assets, CRDDirectoryPaths: []string{plane.CRDs}, ErrorIfCRDPathMissing: true,
		UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute, ControlPlaneStopTimeout: 2 * time.Minute,
		CRDInstallOptions: envtest.CRDInstallOptions{MaxTime: time.Minute},
		ControlPlane:      envtest.ControlPlane{Etcd: &envtest.Etcd{Path: etcd, DataDir: kubeconfig + ".etcd"}},
	}
	server := c.environment.ControlPlane.GetAPIServer()
	server.CertDir = kubeconfig + ".certs" // its own would not outlast a restart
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
	if endsWatchesAtShutdown(assets) {
		server.Configure().Set(shutdownFlag, "1s")
	}
	if c.Config, err = c.environment.Start(); err != nil {
		return err
	}
	c.Config.QPS, c.Config.WarningHandler = -1, rest.NoWarnings{}
	if err := c.Rediscover(); err != nil {
		return err
	}
	operator, err := c.environment.AddUser(envtest.User{Name: "operator", Groups: []string{"system:masters"}}, nil)
	if err != nil {
		return err
	}
	c.Operator, c.Kubeconfig = operator.Config(), kubeconfig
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
	help, _ := exec.Command(filepath.Join(assets, "kube-apiserver"), "--help").Output() // a server that cannot run fails at its start
	return bytes.Contains(help, []byte(shutdownFlag))
}

// Rediscover makes the client forget which versions are served.
func (c *Cluster) Rediscover() (err error) {
	c.WithWatch, err = client.NewWithWatch(c.Config, client.Options{})
	return err
}

// Stop ends the cluster's processes.
func (c *Cluster) Stop() {
	if err := c.environment.Stop(); err != nil {
		fmt.Fprintln(os.Stderr, "cannot stop a control plane:", err)
	}
}

// WhileDown stops the API server, calls a function, and starts the server again.
func (c *Cluster) WhileDown(do func()) error {
	server := c.environment.ControlPlane.GetAPIServer()
	if err := server.Stop(); err != nil {
		return err
	}
	do()
	return server.Start()
}

// Snapshot saves all that etcd holds, and returns the function that takes the
// cluster back to it, resource versions included. Both restart the API server.
func (c *Cluster) Snapshot() (restore func() error, err error) {
	etcd := c.environment.ControlPlane.Etcd
	data, snapshot := etcd.DataDir, etcd.DataDir+".snapshot"
	replace := func(to, from string) (err error) {
		restartErr := c.WhileDown(func() {
			err = errors.Join(etcd.Stop(), os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)), etcd.Start())
		})
		return errors.Join(err, restartErr)
	}
	return func() error { return replace(data, snapshot) }, replace(snapshot, data)
}

// KubectlPath is where kubectl is.
func (c *Cluster) KubectlPath() string { return c.environment.ControlPlane.KubectlPath }

// Kubectl returns a kubectl command for the cluster.
func (c *Cluster) Kubectl(ctx context.Context, arguments ...string) *exec.Cmd {
	cache := filepath.Join(filepath.Dir(c.Kubeconfig), "kubectl-cache")
	return exec.CommandContext(ctx, c.KubectlPath(), append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", cache}, arguments...)...)
}

// WriteKubeconfig writes a kubeconfig with one context, named "sandbox".
func WriteKubeconfig(path string, config *rest.Config) error {
	return WriteContexts(path, "sandbox", map[string]*rest.Config{"sandbox": config})
}

// WriteContexts writes a kubeconfig with a context for each name.
func WriteContexts(path, current string, contexts map[string]*rest.Config) error {
	file := clientcmdapi.NewConfig()
	file.CurrentContext = current
	for name, config := range contexts {
		file.Clusters[name] = &clientcmdapi.Cluster{Server: config.Host, CertificateAuthorityData: config.CAData}
		file.AuthInfos[name] = &clientcmdapi.AuthInfo{ClientCertificateData: config.CertData, ClientKeyData: config.KeyData, Token: config.BearerToken}
		file.Contexts[name] = &clientcmdapi.Context{Cluster: name, AuthInfo: name}
	}
	return clientcmd.WriteToFile(*file, path)
}

// Build compiles mcgc into dir, with the race detector if the caller has it, and
// returns the binary's path.
func Build(dir string) (string, error) {
	var flags []string
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags = append(flags, "-race")
	}
	binary := filepath.Join(dir, "mcgc")
	build := exec.Command("go", append(append([]string{"build", "-o", binary}, flags...), "./cmd/mcgc")...)
	build.Dir, build.Stderr = Path(), os.Stderr
	return binary, build.Run()
}
