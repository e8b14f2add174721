package member

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/memory"
)

func TestFollowPolicies(t *testing.T) {
	type versions = map[string]string
	announce := func(uid types.UID, counter int64) *antrea.Announce {
		a := &antrea.Announce{Counter: counter}
		a.UID = uid
		return a
	}
	both := versions{"a": "1", "b": "1"}
	for name, c := range map[string]struct {
		announce   *antrea.Announce
		here       versions
		onLeader   []string
		wasLost    []string
		rolledBack bool

		lost   []string
		raises bool
	}{
		"nothing new":      {announce: announce("x", 2), here: both, onLeader: []string{"a", "b"}},
		"a revocation":     {announce: announce("x", 2), here: both, onLeader: []string{"a"}},
		"a higher counter": {announce: announce("x", 9), here: both, onLeader: []string{"a"}},
		"no announce":      {here: both, onLeader: []string{"a"}},
		"a new announce":   {announce: announce("y", 0), here: both, onLeader: []string{"a"}, raises: true},
		"a new version":    {announce: announce("x", 2), here: versions{"a": "2"}, onLeader: []string{"a"}, raises: true},
		"a new policy":     {announce: announce("x", 2), here: versions{"c": "1"}, onLeader: []string{"c"}, raises: true},
		"a lower counter": {
			announce: announce("x", 1), here: both, onLeader: []string{"a"},
			lost: []string{"b"}, raises: true,
		},
		"a lower counter, and Antrea has deleted the copy": {announce: announce("x", 1), lost: []string{"a", "b"}},
		"a resourceVersion that went back": {
			announce: announce("x", 2), here: versions{"c": "1"}, rolledBack: true,
			lost: []string{"a", "b", "c"},
		},
		"a lost policy is exported again": {
			announce: announce("x", 2), onLeader: []string{"c"}, wasLost: []string{"c", "d"},
			lost: []string{"d"},
		},
	} {
		isOnLeader := func(name string) bool { return slices.Contains(c.onLeader, name) }
		stored := memory.Memory{Announce: "x", Counter: 2, Policies: both, Lost: c.wasLost}
		facts := policyFacts{here: c.here, isImported: isOnLeader, isExported: isOnLeader, rolledBack: c.rolledBack}
		next, raises := followPolicies(stored, c.announce, facts)
		assert.ElementsMatch(t, c.lost, next.Lost, name)
		assert.Equal(t, c.raises, raises, name)
	}
}

func TestAreTwoPhases(t *testing.T) {
	for name, c := range map[string]struct {
		seconds []int64
		want    bool
	}{
		"two senders":            {[]int64{0, 4, 10, 14}, true},
		"two that are close":     {[]int64{0, 1, 11, 12}, true},
		"too few to tell":        {[]int64{0, 4, 10}, false},
		"one sender":             {[]int64{0, 10, 20, 30}, false},
		"one that restarts":      {[]int64{0, 10, 13, 23}, false},
		"one that is late, once": {[]int64{0, 18, 20, 30}, false},
	} {
		var beats []time.Time
		for _, second := range c.seconds {
			beats = append(beats, time.Unix(second, 0))
		}
		assert.Equal(t, c.want, areTwoPhases(beats), name)
	}
}
