// Package nodes gives a control plane of test/sandbox a real Node: a kubelet, containerd and kube-proxy,
// with the scheduler and the controller manager beside the API server.
//
// A kubelet changes kernel settings, cgroups and firewall rules. So the whole test runs in namespaces of
// its own, which Isolate makes, and nothing in this package starts outside them. Their network has a
// bridge, and no way out.
package nodes

import (
	"errors"
	"os"
)

// ErrRefused means that this machine, or this user, cannot have the namespaces.
var ErrRefused = errors.New("the kernel refuses the namespaces for real Nodes, which take Linux and root")

// isolatedVariable is set for the processes inside the namespaces.
const isolatedVariable = "MCGC_TEST_ISOLATED"

// Isolated reports whether this process was started by Isolate.
func Isolated() bool { return os.Getenv(isolatedVariable) != "" }
