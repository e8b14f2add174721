package history

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestToPrune(t *testing.T) {
	now := time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)
	aged := func(name string, age time.Duration, mebibytes int) *shard {
		s := &shard{created: now.Add(-age), expires: now.Add(DefaultKeep - age), bytes: mebibytes << 20}
		s.Name = name
		s.ofPolicies = name == "policies"
		return s
	}
	const day = 24 * time.Hour
	for name, c := range map[string]struct {
		shards []*shard
		want   []string
	}{
		"within the limit": {[]*shard{aged("old", 6*day, 16), aged("new", day, 16)}, nil},
		"expired":          {[]*shard{aged("policies", 7*day, 1), aged("new", day, 1)}, []string{"policies"}},
		"the oldest first": {[]*shard{aged("new", day, 16), aged("old", 2*day, 17)}, []string{"old"}},
		"policies last":    {[]*shard{aged("policies", 2*day, 17), aged("new", day, 16)}, []string{"new"}},
		"none under an hour": {
			[]*shard{aged("policies", day, 1), aged("new", 59*time.Minute, 40)},
			[]string{"policies"},
		},
		"the expired do not count": {[]*shard{aged("old", 8*day, 30), aged("new", day, 30)}, []string{"old"}},
	} {
		slices.SortFunc(c.shards, compareValue)
		doomed, _ := toPrune(c.shards, now)
		var names []string
		for _, each := range doomed {
			names = append(names, each.Name)
		}
		assert.Equal(t, c.want, names, name)
	}
}
