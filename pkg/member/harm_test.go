package member_test

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestSettingsAreOnlyAHint(t *testing.T) {
	const podIP = stretched + "\nendpointIPType: PodIP"
	// The member exports cart too, whose export shows which settings Antrea runs with.
	cart := objects{
		fake.New("ServiceExport", "shop", "cart"), fake.New("Service", "shop", "cart").On(80).WithIP("10.1.0.7"),
		fake.ReadySlice("shop", "cart", "172.16.0.7"), fake.Export("east", "Service", "shop", "cart").On(80),
	}
	for name, c := range map[string]struct {
		settings, cartAddress string
		// want is nil if the lost export must not be made.
		want []fake.Subset
	}{
		"ClusterIP":               {stretched, "10.1.0.7", fake.At("10.1.0.5")},
		"a key in the wrong case": {stretched + "\nendpointIpType: PodIP", "10.1.0.7", fake.At("10.1.0.5")},
		"PodIP, and Antrea has restarted": {
			settings:    podIP,
			cartAddress: "172.16.0.7",
			want: []fake.Subset{{
				Ready: []fake.Address{{IP: "172.16.0.1"}, {IP: "172.16.0.2"}},
				Ports: paySlice.Ports,
			}},
		},
		"PodIP, and Antrea has not":         {podIP, "10.1.0.7", nil},
		"back to ClusterIP, and it has not": {stretched, "172.16.0.7", nil},
	} {
		fake.Run(t, name, func(t *testing.T) {
			cartAddresses := fake.Export("east", "Endpoints", "shop", "cart").Serving(fake.At(c.cartAddress)...)
			set := startHealthy(t, append(objects{fake.Settings(c.settings), cartAddresses}, cart...), payAddresses)
			sweep := set.driftEngine(true).Once(t.Context())
			assert.Equal(t, c.want, set.hub.Current(payAddresses).Spec.Endpoints.Subsets)
			if c.want == nil {
				assert.Empty(t, set.writes())
				assert.Equal(t, member.SettingsNotInEffect, sweep.Findings[0].Obstacle)
				assert.Contains(t, fmt.Sprint(sweep.ExportAgain), "delete pod", "a repair would do nothing")
			}
		})
	}
}

func TestDeleteHasAGraceOfItsOwn(t *testing.T) {
	for name, c := range map[string]struct {
		outdated, lost fake.Object
		write          string
	}{
		"a policy loses its Tier": {policy.Ruling("ops", "[]"), tier, "delete ClusterNetworkPolicy"},
		"a Service loses its last Pod": {
			outdated: payAddresses.Serving(fake.At("10.1.0.99")...),
			lost:     paySlice,
			write:    "delete ResourceExport",
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, objects{c.outdated})
			controller := set.control(t)
			controller.After(grace - 4*time.Second)
			set.east.Remove(c.lost)
			controller.After(grace - time.Second)
			assert.Empty(t, set.writes())
			controller.After(5 * time.Second)
			assert.Contains(t, set.writes(), c.write)
		})
	}
}

func TestNothingIsDeletedThatCannotBeMadeAnew(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, objects{identity.WithID(3)})
		set.east.Refuse("try", "LabelIdentity", fake.Forbidden)
		assert.Equal(t, fake.IDs(identity), fake.Listed(set.driftEngine(true).Once(t.Context()), report.Failed))
		assert.Empty(t, set.writes())
	})
}

func TestRepairThatIsNotStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, objects{editedEndpoints})
		set.east.Mutate = func(o fake.Object) fake.Object { return o.Serving(fake.At("192.0.2.66")...) }
		controller := set.control(t)
		sweep := controller.After(59 * time.Minute)
		require.Len(t, sweep.Findings, 1)
		assert.Equal(t, report.Failed, sweep.Findings[0].Outcome)
		assert.Equal(t, "NotStored", sweep.Findings[0].Reason)
		assert.Contains(t, sweep.Findings[0].Message, `subsets[0].addresses[0].ip: "192.0.2.66", should be "10.1.0.1"`)
		assert.Equal(t, 1, sweep.StillDrifted())
		assert.Len(t, set.writes(), 1)

		controller.After(3 * time.Minute)
		assert.Len(t, set.writes(), 2, "it is tried again after an hour")
		set.hub.Put(addressesImport.Serving(fake.At("10.3.0.1")...))
		controller.After(time.Minute)
		assert.Len(t, set.writes(), 3, "and when its source changes")
	})
}

func TestNamespaceThatIsMadeAnewIsNoFight(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, nil)
		controller := set.control(t)
		for range 6 {
			set.east.Remove(shop, webService, webServiceImport, webEndpoints)
			set.east.Put(shop)
			assert.Empty(t, controller.After(2*time.Minute).Holds)
			assert.NotEmpty(t, set.east.Current(webEndpoints).UID)
		}
	})
}
