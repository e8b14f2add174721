package clusterset

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const controllerName = "antrea-mc-controller"

// kubelet runs Antrea's controller as its Deployment and its Pod say, so that the
// kubectl commands which restart or stop it work here as they do on a cluster.
type kubelet struct {
	pod  sandbox.Object
	stop func()

	starts  atomic.Int32
	running atomic.Bool
}

func (s *Site) installAntrea() {
	const labels = "{app: antrea, component: " + controllerName + "}"
	deployment := sandbox.New("apps/v1", "Deployment", s.namespace, controllerName, fmt.Sprintf(`spec:
  selector: {matchLabels: %s}
  template: {metadata: {labels: %[1]s}, spec: {containers: [{name: main, image: none}]}}`, labels))
	if s.set.hasNodes() {
		// Antrea runs beside the API server, so Kubernetes must make no Pod for it.
		sandbox.With(deployment, "spec: {paused: true}")
	}
	s.Create(deployment)
	start := s.startStandIn
	if s.set.Real() {
		start = s.prepareAntrea()
	}

	ctx, cancel := context.WithCancel(s.set.ctx)
	var loop wait.Group
	loop.Start(func() {
		wait.UntilWithContext(ctx, func(context.Context) { s.supervise(start) }, time.Second)
	})
	s.set.t.Cleanup(func() {
		cancel()
		loop.Wait()
		if s.running.Load() {
			s.stop()
		}
	})
	s.set.Await("Antrea to start on "+s.Name, s.running.Load)
}

// supervise starts or stops the controller to match its Deployment and Pod.
// It does nothing while the API server is down.
func (s *Site) supervise(start func() (stop func(), err error)) {
	ctx := s.set.ctx
	var deployment appsv1.Deployment
	if err := s.Get(ctx, client.ObjectKey{Namespace: s.namespace, Name: controllerName}, &deployment); err != nil {
		return
	}
	shouldRun := *deployment.Spec.Replicas > 0
	if s.running.Load() {
		pod, err := s.Current(ctx, s.pod)
		if err != nil {
			return
		}
		podIsAlive := pod != nil && !sandbox.Terminating(pod)
		if shouldRun && podIsAlive {
			return
		}
		s.stop()
		s.running.Store(false)
		assert.NoError(s.set.rootT, s.Purge(ctx, s.pod))
	}
	if !shouldRun || s.set.rootT.Failed() {
		return
	}

	podNumber := s.starts.Add(1)
	s.pod = sandbox.Pod(s.namespace, fmt.Sprint(controllerName, "-", podNumber))
	s.pod.SetLabels(deployment.Spec.Template.Labels)
	if err := s.Add(ctx, s.pod); err != nil {
		return
	}
	var err error
	s.stop, err = start()
	assert.NoError(s.set.rootT, err)
	s.running.Store(err == nil)
}

// StopAntrea returns once the site's controller has ended.
func (s *Site) StopAntrea() {
	s.scale(0)
	s.AwaitAntrea(false)
}

// StartAntrea returns once the site's controller runs.
func (s *Site) StartAntrea() {
	s.scale(1)
	s.AwaitAntrea(true)
}

// RestartAntrea stops the site's controller, and starts it again.
func (s *Site) RestartAntrea() {
	s.StopAntrea()
	s.StartAntrea()
}

// AwaitAntrea waits until the site's controller runs, or does not.
func (s *Site) AwaitAntrea(running bool) {
	s.set.t.Helper()
	what := fmt.Sprintf("Antrea on %s to be running=%t", s.Name, running)
	s.set.Await(what, func() bool { return s.running.Load() == running })
}

func (s *Site) scale(replicas int) {
	deployment := sandbox.New("apps/v1", "Deployment", s.namespace, controllerName, "")
	s.set.ok(s.Merge(s.set.ctx, deployment, fmt.Sprintf(`{"spec":{"replicas":%d}}`, replicas)))
}
