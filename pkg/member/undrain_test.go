package member_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/running"
)

func TestMemberEndsItsOwnDrain(t *testing.T) {
	lastSign := metav1.NewTime(fake.Ago(time.Hour))
	own := fake.Export("east", "Endpoints", "shop", "web").Serving(fake.At("10.1.0.1")...)
	ofAnother := fake.Export("east-1", "Endpoints", "shop", "web").Serving(fake.At("10.2.0.1")...).Drained(lastSign)
	keepBeating := func(t *testing.T, hub *fake.Server) { hub.Beat(t, "east") }
	for name, c := range map[string]struct {
		export fake.Object
		happen func(*testing.T, *fake.Server)
		ends   bool
	}{
		"it is heard again": {own.Drained(lastSign), keepBeating, true},
		"it stays silent":   {own.Drained(lastSign), func(*testing.T, *fake.Server) {}, false},
		"it is heard only once": {
			export: own.Drained(lastSign),
			happen: func(t *testing.T, hub *fake.Server) { hub.Beat(t, "east")() },
		},
		"it is drained by order": {
			export: own.Drained(lastSign).Annotated("mcgc/drained-by-order", "mcgc-system"),
			happen: keepBeating,
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := start(t, c.export, ofAnother, fake.New("ServiceExport", "shop", "web"), fake.Heard("east", time.Hour))
			options := fake.MemberOptions(set.hub)
			options.InController = true
			controller := running.Start(t, fake.Engine(member.New(set.east.Cluster, options)))
			controller.After(time.Minute)

			c.happen(t, set.hub)
			controller.After(19 * time.Second)
			assert.Empty(t, set.hub.Writes(), "the leader role goes first")
			controller.After(4 * time.Second)
			if c.ends {
				assert.Equal(t, own.Spec, set.hub.Current(own).Spec)
				assert.Empty(t, set.hub.Current(own).Annotations)
			}
			controller.After(10 * time.Minute)
			assert.Equal(t, c.ends, len(set.hub.Writes()) == 1)
			assert.Equal(t, ofAnother.Spec, set.hub.Current(ofAnother).Spec)
		})
	}
}
