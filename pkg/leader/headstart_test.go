package leader_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// confirmations notes the kinds that the last proof had to list.
type confirmations struct {
	mirror.Direct
	kinds []string
}

func (c *confirmations) Confirm(ctx context.Context, view mirror.View, sources []*kube.Collection) mirror.View {
	c.kinds = nil
	for _, source := range sources {
		c.kinds = append(c.kinds, source.Kind)
	}
	return c.Direct.Confirm(ctx, view, sources)
}

func TestLongListOfExportsGetsAHeadStart(t *testing.T) {
	announces, both := []string{"MemberClusterAnnounce"}, []string{"ResourceExport", "MemberClusterAnnounce"}
	orphan := fake.Import("Endpoints", "a", "orphan")
	for name, c := range map[string]struct {
		exports     int
		grace, late time.Duration
		appears     []fake.Object
		listedAtDue []string
	}{
		"with no grace":                  {exports: 4000, listedAtDue: announces},
		"during grace":                   {exports: 4000, grace: 30 * time.Second, listedAtDue: announces},
		"a short list needs none":        {exports: 100, listedAtDue: both},
		"an old one is not used":         {exports: 4000, late: 5 * time.Second, listedAtDue: both},
		"it is no proof about an import": {exports: 4000, appears: []fake.Object{orphan}, listedAtDue: both},
	} {
		fake.Run(t, name, func(t *testing.T) {
			dead := fake.Heard("east", 4*time.Minute)
			hub := fake.NewServer(t, "leader", dead, fake.Heard("west", -time.Hour).Recorded(-time.Hour))
			for i := range c.exports {
				hub.Put(fake.Export("west", "Service", "a", fmt.Sprint(i)))
			}
			reader := &confirmations{}
			engine := fake.Engine(leader.New(hub.Cluster, fake.LeaderOptions()))
			engine.Reader, engine.HeadStarts, engine.Grace = reader, true, c.grace

			due := time.Now().Add(time.Minute + c.grace)
			for time.Now().Before(due) {
				result := engine.Sweep(t.Context())
				assert.Empty(t, hub.Deleted())
				time.Sleep(result.Wake.Until(time.Hour))
			}
			time.Sleep(c.late)
			hub.Put(c.appears...)
			engine.Sweep(t.Context())
			assert.Equal(t, c.listedAtDue, reader.kinds)
			assert.ElementsMatch(t, fake.IDs(append(c.appears, dead)...), hub.Deleted())
		})
	}
}
