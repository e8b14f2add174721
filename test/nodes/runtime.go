package nodes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// startRuntime starts containerd, and gives it the images.
func (n *Node) startRuntime(ctx context.Context) error {
	containerd := n.Command("containerd", "--config", n.path("containerd.toml"))
	if err := n.Launch(containerd, n.options.Log("containerd")); err != nil {
		return err
	}
	answers := func(context.Context) error { return runInTurn(n.Command("ctr", "version")) }
	if err := await(ctx, "containerd", answers); err != nil {
		return err
	}
	for _, image := range n.options.Images {
		load := n.Command("ctr", "-n", "k8s.io", "images", "import", "--index-name", image.Name, image.Archive)
		if err := runInTurn(load); err != nil {
			return err
		}
	}
	return nil
}

const neverPull = `spec:
  reinvocationPolicy: Never
  matchConstraints:
    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
  mutations:
    - patchType: JSONPatch
      jsonPatch: {expression: '[JSONPatch{op: "add", path: "/spec/containers/0/imagePullPolicy", value: "Never"}]'}`

// forbidPulls has every Pod use the image that the Node has, since there is no registry.
// An admission policy does that, so that a test can install a chart or a manifest as it stands.
func (n *Node) forbidPulls(ctx context.Context) error {
	const admission = "admissionregistration.k8s.io/v1beta1"
	for _, object := range []sandbox.Object{
		sandbox.New(admission, "MutatingAdmissionPolicy", "", "never-pull", neverPull),
		sandbox.New(admission, "MutatingAdmissionPolicyBinding", "", "never-pull", "spec: {policyName: never-pull}"),
	} {
		if err := n.cluster.Add(ctx, object); err != nil {
			return err
		}
	}
	return await(ctx, "the policy against pulls", func(ctx context.Context) error {
		pod := sandbox.Pod("default", "trial")
		if err := n.cluster.Add(ctx, pod, client.DryRunAll); err != nil {
			return err
		}
		if !strings.Contains(sandbox.JSON(pod, "spec.containers"), `"imagePullPolicy":"Never"`) {
			return errors.New("it is not in force")
		}
		return nil
	})
}

// PID returns the ID of the process in a running Pod's first container, as the test sees it.
func (n *Node) PID(pod corev1.Pod) (int, error) {
	if len(pod.Status.ContainerStatuses) == 0 {
		return 0, fmt.Errorf("the Pod %s has no container yet", pod.Name)
	}
	container := strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
	const pidFile = "/proc/%d/root/run/containerd/io.containerd.runtime.v2.task/k8s.io/%s/init.pid"
	text, err := os.ReadFile(fmt.Sprintf(pidFile, n.pid, container))
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(string(text))
}
