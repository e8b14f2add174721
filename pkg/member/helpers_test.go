package member_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

type (
	objects  = []fake.Object
	findings = []fake.Finding
)

// anchor keeps a leader from looking empty.
var anchor = fake.ClusterInfoResourceImport("anchor")

// clusters is the member east and its leader.
type clusters struct {
	east, hub *fake.Server
}

// start puts each object into the cluster where its kind belongs.
func start(t *testing.T, world ...fake.Object) clusters {
	c := clusters{
		east: fake.NewServer(t, "member", fake.ClusterSet("east")),
		hub:  fake.NewServer(t, "leader"),
	}
	for _, o := range world {
		belongsOnLeader := o.Kind == "ResourceExport" || o.Kind == "ResourceImport" || o.Kind == "MemberClusterAnnounce"
		if belongsOnLeader {
			c.hub.Put(o)
		} else {
			c.east.Put(o)
		}
	}
	return c
}

func (c clusters) engine() *stale.Engine {
	return fake.Engine(member.New(c.east.Cluster, fake.MemberOptions(c.hub)))
}

type ruleCase struct {
	world objects
	want  findings
}

func runRules(t *testing.T, cases map[string]ruleCase) {
	for name, c := range cases {
		fake.Run(t, name, func(t *testing.T) {
			set := start(t, append(c.world, anchor)...)
			sweep := set.engine().Sweep(t.Context()).Report
			// These objects have no content, so the drift rules report them. That is not what these cases test.
			sweep.Findings = slices.DeleteFunc(sweep.Findings, func(f report.Finding) bool {
				return f.Outcome == report.Missing || f.Outcome == report.Outdated
			})
			fake.Expect(t, sweep, c.want, set.east, set.hub)
		})
	}
}

// gone is the finding for an object that was deleted because its source is gone.
func gone(rule string, o fake.Object, message string) fake.Finding {
	return o.Is(rule, report.Deleted, "SourceGone", message)
}

func many(n int, build func(name string) fake.Object) (built objects) {
	for i := range n {
		built = append(built, build(fmt.Sprint("n", i)))
	}
	return built
}
