package sandbox

import (
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
)

// ErrNoControllerManager means that the API server came without kube-controller-manager, as from setup-envtest.
var ErrNoControllerManager = errors.New("there is no kube-controller-manager beside kube-apiserver")

// RunControllers starts some of Kubernetes' own controllers, such as "serviceaccount-token". It opens no port.
func (c *Cluster) RunControllers(names ...string) (stop func(), err error) {
	program, err := exec.LookPath(filepath.Join(c.environment.BinaryAssetsDirectory, "kube-controller-manager"))
	if err != nil {
		return nil, ErrNoControllerManager
	}
	certificates := c.environment.ControlPlane.GetAPIServer().CertDir
	command := exec.Command(program,
		"--kubeconfig="+c.Kubeconfig,
		"--controllers="+strings.Join(names, ","),
		"--service-account-private-key-file="+filepath.Join(certificates, "sa-signer.key"),
		"--leader-elect=false",
		"--secure-port=0",
	)
	if err := command.Start(); err != nil {
		return nil, err
	}
	return func() {
		_ = command.Process.Kill()
		_ = command.Wait() // it reports the kill
	}, nil
}
