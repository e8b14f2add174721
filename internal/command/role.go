package command

import (
	"context"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file makes a client, a role and an engine of a configuration.

// ownCredentials is what errors call those of the cluster that mcgc looks after.
const ownCredentials = "the kubeconfig or ServiceAccount that mcgc runs with"

func connect(ctx context.Context, mode kube.Mode, role config.Role) (*kube.Cluster, error) {
	loaded, err := kubeconfig.Load(ctx, role.Connection)
	if err != nil {
		return nil, err
	}
	return mode.Connect(role.Name, ownCredentials, loaded)
}

// besideController returns the configuration with the state namespace of the controller that is installed,
// unless the user has named one.
func besideController(ctx context.Context, cluster *kube.Cluster, role config.Role) (config.Role, error) {
	if role.Given.Has("state-namespace") {
		return role, nil
	}
	namespace, err := role.PublishedAt(cluster).FindStateNamespace(ctx)
	return role.KeepingStateIn(namespace), err
}

// newRole takes the options of both roles, and uses those of the one that the configuration names.
func newRole(
	ctx context.Context, role config.Role, cluster *kube.Cluster, asLeader leader.Options, asMember member.Options,
) (_ stale.Role, err error) {
	if role.Name == leader.Name {
		return leader.New(cluster, asLeader), nil
	}
	asMember.Leader, err = kubeconfig.LoadLeader(ctx, role)
	if err != nil {
		return nil, err
	}
	return member.New(cluster, asMember), nil
}

// oneShotOptions returns those of an engine that a person is waiting for. The report says all, so there is no log
// unless -v asks for one.
func oneShotOptions(role config.Role, progress *progressLine) stale.Options {
	options := role.EngineOptions()
	options.Progress = progress.show
	options.Log = logr.Discard()
	if role.Given.Has("v") {
		options.Log = klog.Background()
	}
	return options
}

// newEngine returns one that makes a dry run, unless the cluster's client may write by now.
func newEngine(cluster *kube.Cluster, role stale.Role, options stale.Options) *stale.Engine {
	options.DryRun = !cluster.Mode().MayWrite()
	return &stale.Engine{Role: role, Options: options}
}

// recordEvents writes the Events of a one-shot run in Antrea's namespace. A dry run has none.
func recordEvents(ctx context.Context, cluster *kube.Cluster, namespace string, log logr.Logger, sweep *report.Report) {
	recorder := events.NewRecorder(cluster, namespace, log)
	recorder.Record(sweep)
	recorder.Flush(ctx)
}

// failedSweep is the report of a run that could not begin.
func failedSweep(role config.Role, cluster *kube.Cluster, err error) *report.Report {
	sweep := report.New(role.Name, !cluster.Mode().MayWrite())
	sweep.Clusters = []report.Cluster{{Name: role.Name, Server: cluster.Server, Namespace: role.AntreaNamespace()}}
	sweep.Fail(err.Error())
	sweep.Finish()
	return sweep
}
