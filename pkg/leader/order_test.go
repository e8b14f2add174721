package leader_test

import (
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestOrderLeavesWhatIsParkedForAMemberThatBecomesProtected(t *testing.T) {
	for name, mark := range map[string]fake.Object{
		"by its announce": east.Kept(),
		"by an export":    eastEndpoints.Kept(),
	} {
		fake.Run(t, name, func(t *testing.T) {
			hub, engine := start(t, parking(), east, eastService)
			engine.Sweep(t.Context())
			require.Len(t, hub.Objects("ConfigMap"), 1)
			hub.Put(fake.Heard("east", time.Hour))
			hub.Before = func(request fake.Request) *apierrors.StatusError {
				if request.Verb == "watch" {
					hub.Put(mark)
				}
				return nil
			}
			order := &leader.Order{Role: leader.New(hub.Cluster, parking()), Members: []string{"east"}, Force: true}
			fake.Engine(order).Once(t.Context())
			assert.Len(t, hub.Objects("ConfigMap"), 1)
		})
	}
}

func TestForcedEvictionOutlastsAHeartbeat(t *testing.T) {
	for _, verb := range []string{"watch", "delete"} {
		fake.Run(t, "it lands at the first "+verb, func(t *testing.T) {
			hub := fake.NewServer(t, "leader", append(namesake, fake.Heard("east", 10*time.Second), eastService)...)
			heartbeat := sync.OnceFunc(func() { hub.Put(fake.Heard("east", 0)) })
			hub.Intercept(func(request fake.Request) *apierrors.StatusError {
				if request.Verb == verb {
					heartbeat()
				}
				return nil
			})
			order := &leader.Order{Role: leader.New(hub.Cluster, leader.Options{}), Members: []string{"east"}, Force: true}
			assert.False(t, fake.Engine(order).Once(t.Context()).Troubled())
			assert.Equal(t, fake.IDs(east, eastService), hub.Deleted())
		})
	}
}
