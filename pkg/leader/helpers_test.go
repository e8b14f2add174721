package leader_test

import (
	"testing"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const day = 24 * time.Hour

type (
	objects  = []fake.Object
	findings = []fake.Finding
)

// east has been silent for an hour, and its namesake east-1 is alive.
var (
	east          = fake.Heard("east", time.Hour)
	eastService   = fake.Export("east", "Service", "shop", "web")
	eastEndpoints = fake.Export("east", "Endpoints", "shop", "web")
	namesake      = objects{fake.Heard("east-1", 0), fake.Export("east-1", "Service", "shop", "web")}
)

const eastSilent = "member east has been silent for 60m"

func start(t *testing.T, options leader.Options, world ...fake.Object) (*fake.Server, *stale.Engine) {
	hub := fake.NewServer(t, "leader", world...)
	return hub, fake.Engine(leader.New(hub.Cluster, options))
}

// parking returns options that park an evicted member's exports for a week.
func parking() leader.Options {
	options := fake.LeaderOptions()
	options.ParkFor = 7 * day
	return options
}

// all returns the same finding of the member rule for each subject.
func all(outcome report.Outcome, reason, message string, subjects ...fake.Object) (want findings) {
	for _, subject := range subjects {
		want = append(want, subject.Is("member", outcome, reason, message))
	}
	return want
}

func states(sweep *report.Report) map[string]report.MemberState {
	byID := map[string]report.MemberState{}
	for _, m := range sweep.Members {
		byID[m.ClusterID] = m.State
	}
	return byID
}
