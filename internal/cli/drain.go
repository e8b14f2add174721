package cli

import (
	"github.com/spf13/pflag"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/command"
)

const drainExitCodes = `Exit codes: 0 the leader's imports show it; 1 something failed; 2 wrong usage.`

func newDrain() *definition {
	d := newLeaderChange(&command.Drain{}, "drain MEMBER...",
		"Take the traffic off a member, for maintenance: mcgc drain west")
	d.Long = `Take the traffic off members, for maintenance. It finds the leader among its contexts.

It shows what it will do, and asks first. It then records the order, drains each Service
that another member serves, and waits until the leader's imports show that. A Service
that no other member serves keeps its traffic, and is listed.

Until undrain, mcgc's leader controller keeps the member drained, and does not evict it.

` + drainExitCodes
	d.Example = `
# Before an upgrade of west
mcgc drain west --all-contexts

# Which Services would stay on it?
mcgc drain west --context=hub --dry-run`
	d.ValidArgsFunction = d.completeNames(antrea.KindClusterInfo)
	d.hide("keep-members") // it undoes no order
	return d
}

func newUndrain() *definition {
	undrain := &command.Undrain{}
	d := newLeaderChange(undrain, "undrain MEMBER... | --all", "Give a member its traffic back: mcgc undrain west")
	d.Long = `End the maintenance of members, and give them their traffic back.

It waits until the leader's imports show that. It asks first if a member is silent,
or has no Gateway where the members that serve its Services have one.

` + drainExitCodes
	d.Example = `
# After the upgrade of west
mcgc undrain west --context=hub

# Before you remove mcgc
mcgc undrain --all`
	d.ValidArgsFunction = d.completeNames(antrea.KindClusterInfo)
	d.addFlags(ownGroup, func(f *pflag.FlagSet) { f.BoolVar(&undrain.All, "all", false, "undrain every member") })
	d.hide("keep-members")
	return d
}
