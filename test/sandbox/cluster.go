// Package sandbox runs real control planes on loopback, for the tests, the
// benchmark and the demo. It shares no code with mcgc, so it cannot share a bug with it.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"k8s.io/client-go/rest"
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
	data := etcd.DataDir
	snapshot := etcd.DataDir + ".snapshot"
	replace := func(to, from string) (err error) {
		restartErr := c.WhileDown(func() {
			err = errors.Join(etcd.Stop(), os.RemoveAll(to), os.CopyFS(to, os.DirFS(from)), etcd.Start())
		})
		return errors.Join(err, restartErr)
	}
	restore = func() error { return replace(data, snapshot) }
	return restore, replace(snapshot, data)
}

// KubectlPath is where kubectl is.
func (c *Cluster) KubectlPath() string { return c.environment.ControlPlane.KubectlPath }

// Kubectl returns a kubectl command for the cluster.
func (c *Cluster) Kubectl(ctx context.Context, arguments ...string) *exec.Cmd {
	cache := filepath.Join(filepath.Dir(c.Kubeconfig), "kubectl-cache")
	arguments = append([]string{"--kubeconfig", c.Kubeconfig, "--cache-dir", cache}, arguments...)
	return exec.CommandContext(ctx, c.KubectlPath(), arguments...)
}
