package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// discover returns the roles that one cluster plays. It may return some beside an error.
func discover(ctx context.Context, cluster *kube.Cluster, namespace string) ([]survey.Participant, error) {
	found, err := survey.Discover(ctx, cluster, namespace)
	if err != nil && !kube.IsUnreachable(err) {
		err = fmt.Errorf("cannot tell which role the cluster plays: %w", err)
	}
	return found.Participants, err
}

// foundLeader is one role of one context.
type foundLeader struct {
	survey.Participant
	role config.Role
}

// contextRoles is what one context has shown.
type contextRoles struct {
	cluster      *kube.Cluster
	role         config.Role
	participants []survey.Participant
	err          error
}

// discoverContexts asks the request's contexts side by side. A cluster is nil if its context has no client.
func (r Request) discoverContexts(ctx context.Context) ([]contextRoles, error) {
	contexts, err := r.Contexts.Contexts(ctx, r.Role.Connection)
	if err != nil {
		return nil, err
	}
	r.progress.show("finding the leader")
	all := make([]contextRoles, len(contexts))
	var asking sync.WaitGroup
	for i, each := range contexts {
		found := &all[i]
		login := each.Login
		if !r.Contexts.IsList() { // printed commands name the context only if the user has
			login.Context = r.Role.Context
		}
		found.role = r.Role.For(leader.Name).Through(login)
		found.err = each.Err
		if found.err == nil {
			found.cluster, found.err = r.mode.Connect(leader.Name, ownCredentials, each.Config)
		}
		if found.err == nil {
			asking.Go(func() { found.participants, found.err = discover(ctx, found.cluster, r.Role.Namespace) })
		}
	}
	asking.Wait()
	return all, nil
}

// connectToLeader returns the one leader among the request's contexts, and its configuration.
func (r Request) connectToLeader(ctx context.Context) (*kube.Cluster, config.Role, error) {
	contexts, err := r.discoverContexts(ctx)
	if err != nil {
		return nil, r.Role, err
	}
	found, err := r.soleLeader(contexts)
	if err != nil {
		return nil, r.Role, err
	}
	role, err := besideController(ctx, found.Cluster, found.role)
	return found.Cluster, role, cmp.Or(err, role.Validate())
}

// soleLeader refuses to guess.
func (r Request) soleLeader(contexts []contextRoles) (foundLeader, error) {
	namespace := r.Role.Namespace
	var leaders []foundLeader
	for _, each := range contexts {
		for _, participant := range each.participants {
			participant.Cluster = each.cluster
			isWanted := participant.Role == leader.Name && (namespace == "" || participant.Namespace == namespace)
			isKnown := func(known foundLeader) bool { return known.IsSameAs(&participant) }
			if isWanted && each.err == nil && !slices.ContainsFunc(leaders, isKnown) {
				leaders = append(leaders, foundLeader{participant, each.role.In(&participant)})
			}
		}
	}
	switch len(leaders) {
	case 0:
		return foundLeader{}, whyNoLeader(contexts)
	case 1:
		if err := r.refuseHiddenLeader(contexts, leaders[0]); err != nil {
			return foundLeader{}, err
		}
		return leaders[0], nil
	}

	var ways []string
	for _, each := range leaders {
		ways = append(ways, display.Command(append(each.role.Flags("kubeconfig", "context"), "-n", each.Namespace)...))
	}
	choices := strings.Join(ways, ", or ")
	return foundLeader{}, config.UsageError("there are several ClusterSets; name one with: " + choices)
}

// refuseHiddenLeader lets a context fail if the user has listed it, or if it has the name of a member to act on, which
// may well be dead. Any other may be the leader that is meant, of another ClusterSet with the same IDs.
func (r Request) refuseHiddenLeader(contexts []contextRoles, found foundLeader) error {
	for _, each := range contexts {
		hasFailed := each.err != nil && !errors.Is(each.err, survey.ErrNoAntrea)
		if hasFailed && r.Contexts.All && !slices.Contains(r.Names, each.role.Context) {
			return fmt.Errorf("context %s cannot be read, and may be another leader's; if you mean the one that answers, "+
				"pass %s in place of --all-contexts",
				each.role.Context, display.Command(found.role.Flags("kubeconfig", "context")...))
		}
	}
	return nil
}

func whyNoLeader(contexts []contextRoles) error {
	var namespaces []string
	for _, each := range contexts {
		switch {
		case each.err != nil && len(contexts) == 1:
			return each.err
		case each.err != nil && !errors.Is(each.err, survey.ErrNoAntrea):
			return fmt.Errorf("no context that answers is a leader's, and %s does not: %w", each.role.Context, each.err)
		}
		for _, participant := range each.participants {
			if participant.Role == leader.Name {
				namespaces = append(namespaces, participant.Namespace)
			}
		}
	}

	first := contexts[0]
	switch {
	case len(namespaces) > 0:
		return config.UsageError("name the ClusterSet with -n and one of these namespaces: " +
			strings.Join(namespaces, ", "))
	case len(contexts) > 1:
		return errors.New("none of the contexts is a leader's; add that with --contexts")
	case first.participants[0].ClusterSet != nil:
		return fmt.Errorf("this cluster is a member, and the command works on its leader; "+
			"name the leader's context with --context (its ClusterSet has the leader at %s)",
			first.participants[0].ClusterSet.Server)
	}
	return fmt.Errorf("the cluster at %s leads no ClusterSet; name the leader's context with --context",
		first.cluster.Server)
}
