package nodes

import (
	"fmt"
	"os/exec"
	"path/filepath"
)

// CheckPrograms names a program that Nodes need and this machine lacks. assets has the API server.
func CheckPrograms(assets string) error {
	for _, name := range []string{"kubelet", "kube-proxy", "kube-scheduler", "kube-controller-manager"} {
		if _, err := exec.LookPath(filepath.Join(assets, name)); err != nil {
			return fmt.Errorf("%w; install micromamba, or put that program in KUBEBUILDER_ASSETS", err)
		}
	}
	for program, debianPackage := range map[string]string{
		"containerd":        "containerd",
		"ctr":               "containerd",
		"runc":              "runc",
		cniPlugins + "/ptp": "containernetworking-plugins",
		"iptables":          "iptables",
		"conntrack":         "conntrack",
		"ip":                "iproute2",
	} {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%w; install Debian's package %s", err, debianPackage)
		}
	}
	return nil
}
