package check

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

var webOnEast = memberTarget{target{"shop", "web"}, "east"}

func TestWhichProblemExplainsADifference(t *testing.T) {
	const none = -1
	onWest := []memberTarget{{webOnEast.target, "west"}}
	inCell := Problem{affected: []memberTarget{webOnEast}}
	inRow := Problem{affected: everywhere(webOnEast.target)}
	for name, c := range map[string]struct {
		problems []Problem
		want     int
	}{
		"one in its cell":                  {[]Problem{inCell}, 0},
		"one on every member":              {[]Problem{inRow}, 0},
		"the first of those two":           {[]Problem{inRow, inCell}, 0},
		"one in another member's cell":     {[]Problem{{affected: onWest}}, none},
		"one of another member's export":   {[]Problem{{affected: onWest, ofExport: true}}, 0},
		"a server that cannot be reached":  {[]Problem{{unreachable: []string{"west"}}}, 0},
		"a member that does not serve it":  {[]Problem{{unreachable: []string{"north"}}}, none},
		"the nearer one, though it's last": {[]Problem{{stopsLeader: true}, inCell}, 1},
		"a warning":                        {[]Problem{{affected: inCell.affected, Severity: SeverityWarning}}, none},
	} {
		t.Run(name, func(t *testing.T) {
			causes := index(&survey.Set{}).indexCauses(c.problems)
			got, exists := causes.of(webOnEast, func(target) []string { return []string{"west"} })
			assert.Equal(t, c.want, got)
			assert.Equal(t, c.want != none, exists)
		})
	}
}

func TestSidesOverlap(t *testing.T) {
	east := side{memberTarget: webOnEast}
	west := side{memberTarget: memberTarget{webOnEast.target, "west"}}
	every := side{memberTarget: webOnEast.onEveryMember()}
	for name, c := range map[string]struct {
		stored, asked side
		overlaps      bool
	}{
		"the same":                 {east, east, true},
		"another member":           {east, west, false},
		"every member, and one":    {every, east, true},
		"one member, and every":    {east, every, true},
		"an import, and an export": {every, side{webOnEast, true}, false},
	} {
		set := newSideSet()
		set.insert([]side{c.stored})
		assert.Equal(t, c.overlaps, set.overlaps(c.asked), name)
	}
}
