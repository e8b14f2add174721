package clusterset

import (
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Controller is a running mcgc controller.
type Controller struct {
	Log *sandbox.Output

	set       *Set
	command   *exec.Cmd
	metrics   string
	site      *Site
	published sandbox.Object
}

// StartMcgc applies the manifests of the site's role, and runs their Deployment's
// arguments with its ServiceAccount's rights alone. Grace is 2 s, unless the flags say otherwise.
func (s *Site) StartMcgc(flags ...string) *Controller {
	s.Shell(0, "kubectl apply -k manifests/"+s.role)
	return s.startDeployment(flags).AwaitFirstSweep()
}

// StartStandby starts another Pod of the Deployment that runs, which waits for the Lease.
func (s *Site) StartStandby() *Controller { return s.startDeployment(nil) }

// StartRepair is StartMcgc with the component that lets the site's role repair.
func (s *Site) StartRepair(flags ...string) *Controller {
	overlay := "repair"
	if s.role == "leader" {
		overlay = "leader-repair"
	}
	s.Shell(0, "kubectl apply -k manifests/overlays/"+overlay)
	return s.startDeployment(flags).AwaitFirstSweep()
}

func (s *Site) startDeployment(flags []string) *Controller {
	set := s.set
	var deployment appsv1.Deployment
	set.ok(s.Get(set.ctx, client.ObjectKey{Namespace: "mcgc-system", Name: "mcgc-" + s.role}, &deployment))
	pod := deployment.Spec.Template.Spec
	metrics, err := sandbox.FreeAddress()
	set.ok(err)

	c := &Controller{Log: set.newLog("mcgc on " + s.Name), set: set, metrics: "http://" + metrics + "/metrics"}
	c.site = s
	c.published = sandbox.New("v1", "ConfigMap", deployment.Namespace, "mcgc-"+s.role+"."+s.namespace, "")
	testFlags := []string{
		"--kubeconfig=" + s.serviceAccountKubeconfig(deployment.Namespace, pod.ServiceAccountName),
		"--metrics-bind-address=" + metrics,
		"--health-probe-bind-address=0",
		"--grace=2s",
	}
	c.command = exec.Command(set.Mcgc, slices.Concat(pod.Containers[0].Args, testFlags, flags)...)
	c.command.Stderr = c.Log
	set.ok(c.command.Start())
	t := set.t
	t.Cleanup(func() {
		c.Stop()
		assert.NotContains(t, c.Log.String(), "DATA RACE")
	})
	return c
}

// AwaitFirstSweep returns the controller once it has made a good sweep.
func (c *Controller) AwaitFirstSweep() *Controller {
	c.set.Await("the first sweep on "+c.site.Name, func() bool {
		return c.Metric("mcgc_last_good_sweep_timestamp_seconds") > 0
	})
	return c
}

// Stop ends the controller, and deletes what it has published, so that nothing reports it as down.
func (c *Controller) Stop() {
	c.Terminate()
	_ = c.site.Delete(c.set.ctx, c.published) // it may be gone, and so may its cluster
}

// Terminate ends the controller, if it runs.
func (c *Controller) Terminate() {
	_ = c.command.Process.Signal(syscall.SIGTERM)
	_ = c.command.Wait()
}

// Metric sums the series whose lines have all the parts, or is -1 if none has.
func (c *Controller) Metric(name string, parts ...string) float64 {
	return sandbox.Metric(c.metrics, name, parts...)
}

// AwaitMetric waits until Metric has the value.
func (c *Controller) AwaitMetric(want float64, name string, parts ...string) {
	c.set.t.Helper()
	c.set.Await(name+" "+strings.Join(parts, " "), func() bool { return c.Metric(name, parts...) == want })
}

// AwaitLog waits until the log has the text.
func (c *Controller) AwaitLog(text string) {
	c.set.t.Helper()
	c.set.Await("the log to say "+text, func() bool { return strings.Contains(c.Log.String(), text) })
}
