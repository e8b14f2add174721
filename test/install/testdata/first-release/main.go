// This program uses what another module could use of the release c748ce4, where pkg/ had only
// leader, member and stale. It must not change: it shows that such programs still compile and run.
package main

import (
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

func main() {
	role := leader.New(nil, leader.Options{StaleAfter: time.Hour, KeepMembers: []string{"east"}, Concurrency: 4})
	roles := []stale.Role{
		role,
		&leader.Order{Role: role, Members: []string{"west"}, ReleaseFinalizers: true},
		member.New(nil, member.Options{Namespace: "kube-system", AllServiceImports: true}),
	}
	for _, role := range roles {
		engine := stale.Engine{Role: role, HeadStarts: true, Options: stale.Options{Grace: time.Second}}
		fmt.Println(engine.Role.Name())
	}

	verdict := stale.Verdict{
		State: stale.Stale,
		Unit:  &stale.Unit{Size: 2},
		Steps: []stale.Step{{Delete: nil, Release: nil, Finalizers: []string{"example.com/hold"}, MayBeDenied: true}},
	}
	var wake stale.Wake
	fmt.Println(verdict.State, wake.Until(time.Minute), leader.RuleNames()[0], member.RuleNames()[0])
	fmt.Println(stale.MassDeletion, leader.FleetSilent, member.NoClusterSet, member.EmptyLeader)
}
