package sandbox

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoControllerManager means that the API server came without kube-controller-manager, as from setup-envtest.
var ErrNoControllerManager = errors.New("there is no kube-controller-manager beside kube-apiserver")

// Program is the path that one of Kubernetes' programs has, if it came with the API server.
func (c *Cluster) Program(name string) string {
	return filepath.Join(c.environment.BinaryAssetsDirectory, name)
}

// ControllerManager returns a command that runs some of Kubernetes' own controllers, such as
// "serviceaccount-token". It opens no port.
func (c *Cluster) ControllerManager(names ...string) (*exec.Cmd, error) {
	program, err := exec.LookPath(c.Program("kube-controller-manager"))
	if err != nil {
		return nil, ErrNoControllerManager
	}
	certificates := c.environment.ControlPlane.GetAPIServer().CertDir
	return exec.Command(program,
		"--kubeconfig="+c.Kubeconfig,
		"--controllers="+strings.Join(names, ","),
		"--service-account-private-key-file="+filepath.Join(certificates, "sa-signer.key"),
		"--leader-elect=false",
		"--secure-port=0",
	), nil
}

// RunControllers starts the command of ControllerManager.
func (c *Cluster) RunControllers(names ...string) (stop func(), err error) {
	command, err := c.ControllerManager(names...)
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it reports the kill
	}, nil
}
