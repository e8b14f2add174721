package leader_test

import (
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
