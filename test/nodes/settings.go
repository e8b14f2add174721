package nodes

import (
	"fmt"
	"os"
)

// cniPlugins is where Debian's containernetworking-plugins has its programs.
const cniPlugins = "/usr/lib/cni"

const containerdSettings = `version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = %q
  disable_cgroup = true
  disable_apparmor = true
  restrict_oom_score_adj = true
[plugins."io.containerd.grpc.v1.cri".cni]
  bin_dir = %q
  conf_dir = %q
`

const cniSettings = `{
  "cniVersion": "1.0.0",
  "name": "pods",
  "plugins": [{
    "type": "ptp",
    "ipam": {"type": "host-local", "subnet": %q, "routes": [{"dst": "0.0.0.0/0"}]}
  }]
}`

const kubeletSettings = `apiVersion: kubelet.config.k8s.io/v1beta1
kind: KubeletConfiguration
featureGates:
  KubeletInUserNamespace: true
  KubeletCrashLoopBackOffMax: true
cgroupsPerQOS: false
enforceNodeAllocatable: []
localStorageCapacityIsolation: false
failSwapOn: false
volumePluginDir: /var/lib/kubelet/volume-plugins
resolvConf: ""
# The API server has no certificate to show when it asks for a log. Only the test can reach this port.
authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}
authorization: {mode: AlwaysAllow}
# These two spare the tests some minutes of waiting, for a restart and for a Secret that has changed.
crashLoopBackOff: {maxContainerRestartPeriod: 10s}
syncFrequency: 5s
`

func (n *Node) writeSettings() error {
	if err := os.MkdirAll(n.path("cni"), 0o700); err != nil {
		return err
	}
	for name, content := range map[string]string{
		"containerd.toml":   fmt.Sprintf(containerdSettings, WorkloadImage, cniPlugins, n.path("cni")),
		"cni/pods.conflist": fmt.Sprintf(cniSettings, n.podCIDR()),
		"kubelet.yaml":      kubeletSettings,
	} {
		if err := os.WriteFile(n.path(name), []byte(content), 0o600); err != nil {
			return err
		}
	}
	return nil
}
