package causes

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

var (
	web           = model.Target{Namespace: "shop", Name: "web"}
	webOnEast     = checks.Scope{Target: web, Member: "east"}
	webOnWest     = checks.Scope{Target: web, Member: "west"}
	webEverywhere = checks.Scope{Target: web}
)

func breaking(scope checks.Scope) *Problem {
	return &Problem{Cluster: "somewhere", Impact: checks.Impact{Breaks: []checks.Scope{scope}}}
}

func ofExport(p *Problem) *Problem {
	p.OfExport = true
	return p
}

func TestWhichProblemExplainsADifference(t *testing.T) {
	const none = -1
	inCell, inRow := breaking(webOnEast), breaking(webEverywhere)
	warning := breaking(webOnEast)
	warning.Severity = checks.SeverityWarning
	for name, c := range map[string]struct {
		problems []*Problem
		want     int
	}{
		"one in its cell":                  {[]*Problem{inCell}, 0},
		"one on every member":              {[]*Problem{inRow}, 0},
		"the first of those two":           {[]*Problem{inRow, inCell}, 0},
		"one in another member's cell":     {[]*Problem{breaking(webOnWest)}, none},
		"one of another member's export":   {[]*Problem{ofExport(breaking(webOnWest))}, 0},
		"a server that cannot be reached":  {[]*Problem{breaking(checks.Scope{Server: "west"})}, 0},
		"a member that does not serve it":  {[]*Problem{breaking(checks.Scope{Server: "north"})}, none},
		"the nearer one, though it's last": {[]*Problem{{Reason: leader.FleetSilent}, inCell}, 1},
		"a warning":                        {[]*Problem{warning}, none},
	} {
		t.Run(name, func(t *testing.T) {
			index := indexCauses(&model.Set{Leader: &model.Leader{}}, c.problems)
			got, exists := index.nearest(webOnEast, func(model.Target) []*model.Member {
				return []*model.Member{{ID: "west"}}
			})
			if !exists {
				got = none
			}
			assert.Equal(t, c.want, got)
		})
	}
}

func TestSidesOverlap(t *testing.T) {
	east, west, every := breaking(webOnEast), breaking(webOnWest), breaking(webEverywhere)
	for name, c := range map[string]struct {
		stored, asked *Problem
		overlaps      bool
	}{
		"the same":                 {east, east, true},
		"another member":           {east, west, false},
		"every member, and one":    {every, east, true},
		"one member, and every":    {east, every, true},
		"an import, and an export": {every, ofExport(breaking(webOnEast)), false},
	} {
		broken := sides{}
		broken.add(c.stored)
		assert.Equal(t, c.overlaps, broken.overlap(c.asked), name)
	}
}
