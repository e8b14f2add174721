package member_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestKeepMarkThatCannotBeReadStopsTheDeletes(t *testing.T) {
	for forbidden, world := range map[string]objects{
		"Namespace": {
			fake.Namespace("shop").Kept(),
			fake.Service("shop", "web"), fake.Endpoints("shop", "web"), fake.ServiceImport("shop", "web"),
			fake.Export("east", "Service", "shop", "old"),
		},
		"Service": {
			fake.Service("shop", "web").Kept(), fake.Endpoints("shop", "web"), fake.ServiceImport("shop", "web"),
		},
	} {
		fake.Run(t, "on a "+forbidden, func(t *testing.T) {
			revoked := fake.ACNP("revoked")
			set := start(t, append(world, anchor, revoked)...)
			set.east.Refuse("list", forbidden, fake.Forbidden)
			sweep := set.engine().Once(t.Context())
			assert.NotEmpty(t, sweep.Errors)
			assert.Equal(t, fake.IDs(revoked), set.east.Deleted(), "no such mark can protect a policy")
			assert.Empty(t, set.hub.Writes())
		})
	}
}
