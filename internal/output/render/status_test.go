package render_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

const screenLines = 24

var noon = time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)

func leaderStatus(members ...report.Member) *report.Report {
	sweep := report.New("leader", true)
	sweep.Clusters = []report.Cluster{{Name: "leader", Server: "https://hub", Namespace: "antrea-multicluster"}}
	sweep.LeaderReachable, sweep.Members = true, members
	sweep.CountLive("member", 7)
	return sweep
}

func TestStatusPutsTheLongestSilenceFirst(t *testing.T) {
	assert.Equal(t, `leader: https://hub, namespace antrea-multicluster

MEMBER  STATE    HEARD    EVICTION  EXPORTS  PARKED
south   silent   10m ago  due       1        -
north   silent   4m ago   in 60s    2        -
west    evicted  -        -         0        3 until 2040-03-01T12:00:00Z
east    live     0s ago   in 5m     4        -

Live: 7 objects.

Nothing is held.
`, write(t, "table", leaderStatus(
		report.Member{
			ClusterID:         "east",
			State:             "live",
			LastHeard:         noon,
			EvictionInSeconds: new(int64(300)),
			Exports:           4,
		},
		report.Member{
			ClusterID:         "north",
			State:             "silent",
			LastHeard:         noon,
			SilentSeconds:     240,
			EvictionInSeconds: new(int64(60)),
			Exports:           2,
		},
		report.Member{
			ClusterID:         "south",
			State:             "silent",
			LastHeard:         noon,
			SilentSeconds:     600,
			EvictionInSeconds: new(int64(0)),
			Exports:           1,
		},
		report.Member{ClusterID: "west", State: "evicted", Parked: 3, ParkedUntil: noon},
	), render.Status))
}

func TestStatusOf200MembersFitsOneScreen(t *testing.T) {
	sweep := leaderStatus()
	for i := range 200 {
		member := report.Member{ClusterID: fmt.Sprint("m", i), State: "live", LastHeard: noon}
		sweep.Members = append(sweep.Members, member)
	}
	sweep.Members[199].State = "silent"

	text := write(t, "table", sweep, render.Status)
	assert.LessOrEqual(t, strings.Count(text, "\n"), screenLines)
	assert.Regexp(t, `PARKED\nm199 +silent`, text)
	assert.Contains(t, text, "... and 190 live")

	for i := range 150 {
		sweep.Members[i].State = "held"
	}
	text = write(t, "table", sweep, render.Status)
	assert.LessOrEqual(t, strings.Count(text, "\n"), screenLines)
	assert.Contains(t, text, "... and 140 held, 49 live, 1 silent")
}

func TestStatusCutsLongListsShort(t *testing.T) {
	sweep := memberSweep()
	for i := range 200 {
		stuck := report.Finding{Rule: "acnp", Name: fmt.Sprint(i), Outcome: report.Stuck}
		sweep.Findings = append(sweep.Findings, stuck)
		sweep.MissingExports = append(sweep.MissingExports, fmt.Sprint("a/s", i))
	}

	sweep.ExportAgain = []string{"kubectl first", "kubectl second"}
	text := write(t, "table", sweep, render.Status)
	assert.LessOrEqual(t, strings.Count(text, "\n"), screenLines)
	assert.Contains(t, text, "... and 191 more; -o json has them all")
	assert.Contains(t, text, "Missing on the leader (200 ServiceExports): a/s0, ")
	assert.Contains(t, text, "To export them again:\n  kubectl first\n  kubectl second\n")
}

func TestStatusGoesByTheControllersHealth(t *testing.T) {
	const hold = "Hold Contested (1 object), in the controller: undone\\x1b.\n  Endpoints a/web\n"
	contested := published.Hold{
		Name: "Contested", Message: "undone\x1b", Count: 1,
		Objects: []published.Object{{Kind: "Endpoints", Namespace: "a", Name: "web"}},
	}
	for state, want := range map[published.HealthState]struct{ eviction, end string }{
		published.Running:       {"in 60s", hold},
		published.Failing:       {"controller failing", hold},
		published.Down:          {"controller down", "\n\nNothing is held.\n"},
		published.HealthUnknown: {"in 60s", "whether the controller runs: why.\nNothing is held.\n"},
	} {
		controller := &published.Settings{
			Status: &published.Status{Holds: []published.Hold{contested}},
			Health: published.Health{State: state, Message: "why"},
		}
		layout := func(p *render.Page, sweep *report.Report) {
			render.Cluster(p, render.ClusterStatus{Report: sweep, Controller: controller})
		}
		north := report.Member{ClusterID: "north", State: "silent", LastHeard: noon, EvictionInSeconds: new(int64(60))}
		text := write(t, "table", leaderStatus(north), layout)
		assert.Contains(t, text, "ago  "+want.eviction+"  ", state)
		assert.True(t, strings.HasSuffix(strings.TrimSpace(text), strings.TrimSpace(want.end)), text)
	}
}
