package member_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

// The leader's watch may tell of a new address before the member's own does.
func TestAnExportedAddressIsForeignOnlyIfNoPodHereTurnsOutToHaveIt(t *testing.T) {
	for name, isOwn := range map[string]bool{"its slice follows": true, "none does": false} {
		fake.Run(t, name, func(t *testing.T) {
			export := fake.Export("east", "Endpoints", "shop", "web")
			hub := fake.NewServer(t, "leader",
				fake.Export("east", "Service", "shop", "web").On(80),
				export.Serving(fake.At("172.16.0.1")...).Written(time.Hour, ""),
			)
			hub.Beat(t, "east")
			east := fake.NewServer(t, "member",
				fake.ClusterSet("east"),
				fake.Namespace("shop"),
				fake.Settings("endpointIPType: PodIP"),
				fake.New("ServiceExport", "shop", "web"),
				fake.New("Service", "shop", "web").On(80).Written(time.Hour, ""),
				fake.ReadySlice("shop", "web", "172.16.0.1").Written(time.Hour, ""),
			)
			options := fake.MemberOptions(hub)
			options.Repair = true
			engine := fake.Engine(member.New(east.Cluster, options))
			engine.Grace = 30 * time.Second
			controller := running.Start(t, engine)

			controller.After(time.Minute)
			hub.Put(export.Serving(fake.At("172.16.0.2")...).Written(-time.Minute, ""))
			controller.After(2 * time.Second)
			if isOwn {
				east.Put(fake.ReadySlice("shop", "web", "172.16.0.2").Written(-time.Minute, ""))
			}
			controller.After(2 * time.Minute)

			wasHeld := false
			for _, sweep := range controller.Reports() {
				for _, hold := range sweep.Holds {
					wasHeld = wasHeld || hold.Name == member.DuplicateClusterID
				}
			}
			assert.Equal(t, !isOwn, wasHeld)
			assert.Empty(t, hub.Writes())
		})
	}
}
