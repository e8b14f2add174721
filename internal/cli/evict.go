package cli

import (
	"github.com/spf13/pflag"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command"
)

func newEvict() *definition {
	evict := &command.Evict{}
	d := newLeaderChange(evict, "evict MEMBER... | --all",
		"Remove a member, now and for good: mcgc evict east")
	d.Long = `Remove members from the leader, now and for good.

This deletes their announces and exports, parks nothing, drops what is parked
for them, and ends their maintenance. It shows what it will remove, and asks first.
A member that runs mcgc returns with all its exports, unless its token is revoked.`
	d.Example = `
# A cluster was destroyed without leaving
mcgc evict east

# Empty a leader from which Antrea Multi-cluster is uninstalled
mcgc evict --all --release-finalizers`
	d.ValidArgsFunction = d.completeNames(antrea.KindClusterInfo)

	d.addFlags(ownGroup, func(f *pflag.FlagSet) {
		f.BoolVar(&evict.All, "all", false, "evict every member that is not protected")
		f.BoolVar(&evict.Force, "force", false,
			"evict even a member heard in the last 30s; "+
				"one that runs mcgc comes back, unless its token is revoked")
		f.BoolVar(&evict.ReleaseFinalizers, "release-finalizers", false,
			"where Antrea is uninstalled: release every terminating export, "+
				"and delete the imports left without exports")
	})
	d.writingFlags()
	d.roleFlag()
	d.hide("role")
	return d
}
