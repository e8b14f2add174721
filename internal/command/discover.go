package command

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// discover returns the roles that one cluster plays. It may return some beside an error.
func discover(ctx context.Context, cluster *kube.Cluster, namespace string) ([]survey.Participant, error) {
	found, err := survey.Discover(ctx, cluster, namespace)
	if err != nil {
		err = fmt.Errorf("cannot tell which role the cluster plays: %w", err)
	}
	return found.Participants, err
}

// connectToLeader returns the cluster that the request names, and the configuration of the one leader that it has.
func (r Request) connectToLeader(ctx context.Context) (*kube.Cluster, config.Role, error) {
	role := r.Role.For(leader.Name)
	cluster, err := r.connect(role)
	if err != nil {
		return nil, role, err
	}
	r.progress.show("reading the leader")
	namespace, err := leaderNamespace(ctx, cluster, role.Namespace)
	if err != nil {
		return nil, role, err
	}
	role, err = besideController(ctx, cluster, role.In(namespace))
	return cluster, role, cmp.Or(err, role.Validate())
}

func leaderNamespace(ctx context.Context, cluster *kube.Cluster, named string) (string, error) {
	found, err := discover(ctx, cluster, named)
	if err != nil {
		return "", err
	}
	var namespaces []string
	for _, participant := range found {
		if participant.Role == leader.Name {
			namespaces = append(namespaces, participant.Namespace)
		}
	}
	switch {
	case len(namespaces) == 0 && found[0].ClusterSet != nil:
		return "", fmt.Errorf("this cluster is a member, and the command works on its leader; "+
			"name the leader's context with --context (its ClusterSet has the leader at %s)",
			found[0].ClusterSet.Server)
	case len(namespaces) == 0:
		return "", fmt.Errorf("the cluster at %s leads no ClusterSet; name the leader's context with --context",
			cluster.Server)
	case len(namespaces) > 1, named != "" && !slices.Contains(namespaces, named):
		return "", config.UsageError("name the ClusterSet with -n and one of these namespaces: " +
			strings.Join(namespaces, ", "))
	}
	return namespaces[0], nil
}
