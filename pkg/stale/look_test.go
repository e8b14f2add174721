package stale_test

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestKeptAndTerminatingObjectsAreLeftAlone(t *testing.T) {
	kept := orphan.Is("pod", report.Protected, "Keep", "no Secret, but it is marked mcgc/keep")
	slow := orphan.Finalized("a", "b")
	for name, c := range map[string]struct {
		subject fake.Object
		want    fake.Finding
	}{
		"label":      {orphan.Labelled("mcgc/keep", "true"), kept},
		"annotation": {orphan.Annotated("mcgc/keep", "true").Labelled("mcgc/keep", "false"), kept},
		"terminating": {
			subject: slow.Terminating(5*time.Minute - time.Second),
			want: orphan.Is("pod", report.Waiting, "Terminating",
				"it is deleted, and waits for its finalizers: a, b"),
		},
		"stuck": {
			subject: slow.Terminating(5 * time.Minute),
			want: orphan.Is("pod", report.Stuck, "Finalizers",
				"it has been terminating for 5m; check the controller that should remove its finalizers: a, b"),
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			y := newToy(t, c.subject)
			y.engine.Force = []string{"MassDeletion"}
			sweep := y.sweepAfter(t, 0)
			fake.Expect(t, sweep, findings{c.want}, y.Server)
			assert.Empty(t, y.Writes())
			assert.Equal(t, c.want.Outcome == report.Stuck, sweep.Troubled())
		})
	}
}

func TestOnlyAStaleVerdictDeletes(t *testing.T) {
	for state, want := range map[stale.State]findings{
		0:               nil,
		stale.Live:      {orphan.Is("pod", report.Live, "SourceGone", "no Secret")},
		stale.Protected: {orphan.Is("pod", report.Protected, "SourceGone", "no Secret")},
		stale.Foreign:   {orphan.Is("pod", report.Foreign, "SourceGone", "no Secret")},
		stale.Stale:     orphanDeleted,
	} {
		fake.Run(t, fmt.Sprint("state ", state), func(t *testing.T) {
			y := newToy(t, orphan)
			y.plan.Rules[0].Judge = func(view mirror.View, subject kube.Object) stale.Verdict {
				verdict := y.judge(view, subject.Metadata())
				if verdict.State == stale.Stale {
					verdict.State = state // its steps stay, and must not be taken
				}
				return verdict
			}
			fake.Expect(t, y.sweepAfter(t, 0), want, y.Server)
		})
	}
}

func TestUnknownIsNotEmpty(t *testing.T) {
	for want, spoil := range map[string]func(*toy){
		"cannot list secrets.example.com on the toy cluster: RBAC says no": func(y *toy) {
			y.Refuse("list", "Secret", fake.Forbidden)
		},
		"cannot watch secrets.example.com": func(y *toy) {
			y.Refuse("watch", "Secret", fake.Forbidden)
		},
		"the cluster does not serve that API": func(y *toy) {
			y.Unserved = []string{"Secret"}
		},
		"its time is unknown": func(y *toy) {
			y.plan.Clock = &kube.Cluster{}
		},
		"the ground has moved": func(y *toy) {
			y.plan.Rules[0].Check = func(mirror.View) error { return errors.New("the ground has moved") }
		},
	} {
		fake.Run(t, want, func(t *testing.T) {
			y := newToy(t, orphan)
			spoil(y)
			sweep := y.sweepAfter(t, 0)
			require.Len(t, sweep.Errors, 1)
			assert.Contains(t, sweep.Errors[0].Message, want)
			assert.Equal(t, []string{"pod"}, sweep.Errors[0].Rules)
			assert.Empty(t, y.Writes())
		})
	}
}

func TestUnservedDependentsAreSkipped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.Unserved = []string{"Pod"}
		sweep := y.sweepAfter(t, 0)
		fake.Expect(t, sweep, nil, y.Server)
		assert.Equal(t, []string{"rule pod is skipped: the cluster does not serve pods.example.com"}, sweep.Notes)
	})
}

func TestDependentsAreReadBeforeTheirSources(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t)
		// The plan names them in the worst order: Services need Pods, which need Secrets.
		y.plan.Reads = []*kube.Collection{y.secrets.Collection}
		serviceRule := stale.NewRule("service", y.collection("Service", "services"), y.judge, y.pods.Collection)
		y.plan.Rules = append(y.plan.Rules, serviceRule)
		y.sweepAfter(t, 0)
		assert.Equal(t, []string{"list Service", "list Pod", "list Secret"}, y.Requests("list"))
	})
}

func TestSkippedRuleReadsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		y := newToy(t, orphan)
		y.engine.SkipRules = []string{"pod"}
		fake.Expect(t, y.sweepAfter(t, 0), nil, y.Server)
		assert.Empty(t, y.Requests("list"))
	})
}
