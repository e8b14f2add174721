package leader_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestProtection(t *testing.T) {
	protected := func(why string) findings { return all(report.Protected, "Keep", eastSilent+", but "+why, east) }
	outlivedBy := func(export fake.Object) findings {
		return protected("Antrea would delete export " + export.Name + " with it, " +
			"which is marked mcgc/keep or is not of a member's kind")
	}
	evicted := all(report.Deleted, "MemberSilent", eastSilent, east, eastService)
	policy, novelty := fake.Export("east", fake.ACNPKind, "", "deny"), fake.Export("east", "Novelty", "", "x")
	impostor := fake.Export("east-1", "protected", "", "east")

	for name, c := range map[string]struct {
		keep  []string
		world objects
		want  findings
	}{
		"in --keep-members":           {[]string{"east"}, nil, protected("it is in --keep-members")},
		"namesakes in --keep-members": {[]string{"east-1", "eas"}, nil, evicted},
		"announce marked":             {nil, objects{east.Kept()}, protected("its announce is marked mcgc/keep")},
		"export labelled":             {nil, objects{eastEndpoints.Kept()}, outlivedBy(eastEndpoints)},
		"export annotated": {
			keep:  nil,
			world: objects{eastEndpoints.Annotated("mcgc/keep", "true")},
			want:  outlivedBy(eastEndpoints),
		},
		"mark that is not true":         {nil, objects{eastService.Labelled("mcgc/keep", "false")}, evicted},
		"namesake's export marked":      {nil, objects{fake.Export("east-1", "Endpoints", "a", "b").Kept()}, evicted},
		"admin's export with its ID":    {nil, objects{policy}, outlivedBy(policy)},
		"admin's export without any ID": {nil, objects{fake.Export("", fake.ACNPKind, "", "east")}, evicted},
		"export of an unknown kind": {
			keep:  nil,
			world: objects{novelty},
			want: append(outlivedBy(novelty),
				novelty.Is("member", report.Foreign, "NotUnderstood", `mcgc does not know its kind, "Novelty"`)),
		},
		"another's export that spells the key": {
			keep:  nil,
			world: objects{impostor},
			want: append(evicted,
				impostor.Is("member", report.Foreign, "NotUnderstood", `mcgc does not know its kind, "protected"`)),
		},
		"leaving": {[]string{"east"}, objects{east.Terminating(time.Minute)},
			all(report.Protected, "Keep", "the announce of member east is deleted, but it is in --keep-members", east)},
	} {
		fake.Run(t, name, func(t *testing.T) {
			options := fake.LeaderOptions()
			options.KeepMembers = c.keep
			hub, engine := start(t, options, append(namesake, east, eastService)...)
			hub.Put(c.world...)
			engine.Force = []string{"FleetSilent", "MassDeletion"}

			sweep := engine.Sweep(t.Context()).Report
			fake.Expect(t, sweep, c.want, hub)
			assert.Equal(t, c.want[0].Outcome == report.Protected, states(sweep)["east"] == report.MemberProtected)
		})
	}
}
