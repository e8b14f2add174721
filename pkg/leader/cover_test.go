package leader_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// waysToDrain has east drained for each of the two reasons.
var waysToDrain = map[string]func(*drains){
	"for silence": func(d *drains) { d.silence["east"]() },
	"by order":    func(d *drains) { d.order("east") },
}

func advertising(clusterID, serviceCIDR string) fake.Object {
	return fake.ClusterInfoExport(clusterID).Via(clusterID, "192.0.2.9").Advertising(serviceCIDR)
}

func TestDrainLeavesTheLastWorkingAddress(t *testing.T) {
	const database = "198.51.100.5"
	for name, c := range map[string]struct {
		world objects
		// whyNot is empty if east is drained.
		whyNot string
	}{
		"both have one address": {
			world: objects{
				eastWeb.Serving(fake.At(database)...),
				westWeb.Serving(fake.At(database)...),
				webImport.Serving(fake.At(database)...),
			},
			whyNot: "west serves shop/web at the same address, " + database,
		},
		"they share one of two": {
			world: objects{
				eastWeb.Serving(fake.At("10.1.0.1", database)...),
				westWeb.Serving(fake.At("10.2.0.1", database)...),
			},
			whyNot: "west serves shop/web at the same address, " + database,
		},
		"a member that is no cover shares it": {
			world: objects{
				fake.Export("north", "Endpoints", "shop", "web").Serving(fake.At("10.1.0.1")...).Written(0, ""),
			},
			whyNot: "north serves shop/web at the same address, 10.1.0.1",
		},
		"only the member's ClusterIP is routed": {
			world:  objects{advertising("east", "10.1.0.0/16"), advertising("west", "10.3.0.0/16")},
			whyNot: "no other member can serve shop/web",
		},
		"both ClusterIPs are routed": {
			world: objects{advertising("east", "10.1.0.0/16"), advertising("west", "10.2.0.0/16")},
		},
		"both have the addresses of Pods": {
			world: objects{advertising("east", "10.96.0.0/16"), advertising("west", "10.97.0.0/16")},
		},
	} {
		for way, begin := range waysToDrain {
			fake.Run(t, name+", "+way, func(t *testing.T) {
				d := startDrains(t, draining(), ignoreImports, c.world...)
				begin(d)
				drained := d.drainedAfter(time.Minute)
				if c.whyNot == "" {
					assert.Equal(t, onlyEastWeb, drained)
					return
				}
				assert.Empty(t, d.Requests("patch"))
				findings := fake.Findings(d.After(0))
				at := slices.IndexFunc(findings, func(f fake.Finding) bool { return f.ID == eastWeb.ID() })
				require.GreaterOrEqual(t, at, 0)
				assert.Equal(t, report.ReasonNotCovered, findings[at].Reason)
				assert.Contains(t, findings[at].Message, c.whyNot)
			})
		}
	}
}

func TestDrainEndsIfItComesToTakeTheLastWorkingAddress(t *testing.T) {
	for name, change := range map[string]fake.Object{
		"the cover gains its address":       westWeb.Serving(fake.At("10.2.0.1", "10.1.0.1")...),
		"the cover advertises another CIDR": advertising("west", "10.3.0.0/16"),
	} {
		for way, begin := range waysToDrain {
			fake.Run(t, name+", "+way, func(t *testing.T) {
				routed := objects{advertising("east", "10.1.0.0/16"), advertising("west", "10.2.0.0/16")}
				d := startDrains(t, draining(), ignoreImports, routed...)
				begin(d)
				require.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
				d.Put(change)
				assert.Empty(t, d.drainedAfter(time.Second))
				assert.Empty(t, d.drainedAfter(10*time.Minute))
				assert.Len(t, d.Requests("patch"), 2)
			})
		}
	}
}

func TestDrainOutlastsTheReplacementOfTheCoversPods(t *testing.T) {
	for way, begin := range waysToDrain {
		fake.Run(t, way, func(t *testing.T) {
			d := startDrains(t, draining(), ignoreImports)
			begin(d)
			require.Equal(t, onlyEastWeb, d.drainedAfter(time.Minute))
			for pod := range 20 {
				address := fake.At(fmt.Sprint("10.2.1.", pod))
				d.Put(westWeb.Serving(address...))
				d.After(2 * time.Second)
				d.Put(webImport.Serving(address...))
				d.After(50 * time.Millisecond)
			}
			assert.Len(t, d.Requests("patch"), 1)

			d.Put(westWeb.Serving(fake.At("10.2.2.1")...))
			assert.Equal(t, onlyEastWeb, d.drainedAfter(4*time.Second))
			assert.Empty(t, d.drainedAfter(2*time.Second), "addresses that are never imported serve nobody")
		})
	}
}

func TestRewriteIsDrainedAgainWithNoDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startMaintenance(t, draining())
		for pod := range 20 {
			d.Put(eastWeb.Serving(fake.At(fmt.Sprint("10.1.1.", pod))...))
			require.Equal(t, onlyEastWeb, d.drainedAfter(5*time.Millisecond))
		}
		assert.Equal(t, westWeb.Spec, d.Current(westWeb).Spec)
	})
}

func TestNoDrainByAnOrderThatOnlyTheCacheStillHas(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startMaintenance(t, draining())
		order := d.Objects("ConfigMap")[0]
		d.Intercept(func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "get" && request.Name == order.Name {
				return apierrors.NewNotFound(schema.GroupResource{Resource: "configmaps"}, order.Name)
			}
			return nil
		})
		d.Put(eastWeb)
		assert.Empty(t, d.drainedAfter(time.Minute))
	})
}

func TestUndrainDoesNotBackOffForTheRewritesThatItLosesTo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := startMaintenance(t, draining())
		rewrite := func() { d.Put(d.Current(eastWeb)) } // the admission policy keeps it drained
		d.Remove(westWeb)
		for range 40 {
			rewrite()
			d.After(60 * time.Millisecond)
		}
		assert.Empty(t, d.drainedAfter(250*time.Millisecond))
	})
}
