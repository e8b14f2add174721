package stale_test

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const grace = 30 * time.Second

type (
	objects  = []fake.Object
	findings = []fake.Finding
)

func pod(name string) fake.Object    { return fake.New("Pod", "ns", name) }
func secret(name string) fake.Object { return fake.New("Secret", "ns", name) }

var orphan = pod("orphan")

func pods(prefix string, n int) (built objects) {
	for i := range n {
		built = append(built, pod(fmt.Sprint(prefix, i)))
	}
	return built
}

// toy is a role that knows nothing of Antrea: a Pod needs the Secret of its name.
// Its cluster always has one live Pod, which no test may lose.
type toy struct {
	*fake.Server
	engine        *stale.Engine
	pods, secrets mirror.Of[*kube.Meta]
	plan          stale.Plan
	planErr       error
}

func newToy(t *testing.T, world ...fake.Object) *toy {
	y := &toy{Server: fake.NewServer(t, "toy", append(world, pod("live"), secret("live"))...)}
	y.pods = y.collection("Pod", "pods")
	y.secrets = y.collection("Secret", "secrets")
	rule := stale.NewRule("pod", y.pods, y.judge, y.secrets.Collection)
	y.plan = stale.Plan{Clock: y.Cluster, Rules: []stale.Rule{rule}}
	y.engine = fake.Engine(y)
	return y
}

func (y *toy) collection(kind, plural string) mirror.Of[*kube.Meta] {
	resource := kube.Resource{Kind: kind, Group: "example.com", Plural: plural, Versions: []string{"v1"}}
	return mirror.Define(kube.Collection{Resource: resource, Cluster: y.Cluster},
		func(full *metav1.PartialObjectMetadata) *kube.Meta { return new(kube.MetaOf(&full.ObjectMeta)) })
}

func (y *toy) judge(view mirror.View, subject *kube.Meta) stale.Verdict {
	if _, exists := y.secrets.Named(view, subject.Namespace, subject.Name); exists {
		return stale.Verdict{State: stale.Live}
	}
	return stale.Gone(subject, "no Secret")
}

func (*toy) Name() string { return "toy" }

func (y *toy) Plan(context.Context, stale.Reader, *report.Report) (stale.Plan, error) {
	return y.plan, y.planErr
}

func (y *toy) sweepAfter(t *testing.T, delay time.Duration) *report.Report {
	time.Sleep(delay)
	return y.engine.Sweep(t.Context()).Report
}

// once does something just before the first request with that verb and kind.
func (y *toy) once(verb, kind string, do func()) {
	do = sync.OnceFunc(do)
	y.Before = func(request fake.Request) *apierrors.StatusError {
		if request.Verb == verb && request.Kind == kind {
			do()
		}
		return nil
	}
}

var (
	orphanDeleted = findings{orphan.Is("pod", report.Deleted, "SourceGone", "no Secret")}
	orphanInGrace = findings{orphan.Is("pod", report.Waiting, "GracePeriod",
		"no Secret; it goes if that is still so after the grace period of 30s")}
)
