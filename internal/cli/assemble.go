package cli

import (
	"cmp"
	"fmt"
	"strings"

	"k8s.io/klog/v2"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/backup"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

func (s *settings) leaderOptions() leader.Options {
	options := leader.Options{
		Namespace:               s.namespace,
		StaleAfter:              s.staleAfter,
		KeepMembers:             s.keepMembers,
		MaxDeletePercent:        s.maxDeletePercent,
		ParkFor:                 s.parkFor,
		StateNamespace:          s.stateNamespace,
		DrainAfter:              s.drainAfter,
		Undrain:                 s.undrain,
		Repair:                  s.repair,
		RepairCommand:           s.onceCommand("--repair"),
		AlwaysReportFleetSilent: s.onlyLooks,
	}
	if s.earlierTimers != nil {
		options.EarlierTimers = s.earlierTimers.Read
	}
	return options
}

func (s *settings) memberOptions() member.Options {
	return member.Options{
		Settle:            s.settle,
		Kubeconfig:        s.kubeconfig,
		Context:           s.context,
		Repair:            s.repair,
		RepairCommand:     s.onceCommand("--repair"),
		Namespace:         s.namedNamespace,
		AllServiceImports: s.serviceImports == "all",
		SkipNamespaces:    strings.Join(s.skipNamespaces, ","),
		LeaderNamespace:   s.leaderNamespace,
		ClusterID:         s.clusterID,
		RecoverCommand:    s.recoverCommand(),
		EndDrains:         s.isController,
	}
}

// assemble builds the engine for --role.
func (s *settings) assemble() (*stale.Engine, ownCluster, error) {
	cluster, err := s.connect()
	if err != nil {
		return nil, cluster, err
	}
	engine, err := s.engineFor(cluster)
	return engine, cluster, err
}

func (s *settings) engineFor(cluster ownCluster) (*stale.Engine, error) {
	if s.role == leader.Name {
		return s.engine(leader.New(cluster.Cluster, s.leaderOptions())), nil
	}
	role, err := s.memberRole(cluster)
	if err != nil {
		return nil, err
	}
	return s.engine(role), nil
}

func (s *settings) memberRole(cluster ownCluster) (*member.Role, error) {
	options := s.memberOptions()
	if s.leaderKubeconfig != "" || s.leaderContext != "" {
		config, err := s.loadKubeconfig(cmp.Or(s.leaderKubeconfig, s.kubeconfig), s.leaderContext)
		if err != nil {
			return nil, fmt.Errorf("cannot load the leader's kubeconfig: %w; "+
				"check --leader-kubeconfig and --leader-context", err)
		}
		options.Leader = config
	}
	return member.New(cluster.Cluster, options), nil
}

func (s *settings) engine(role stale.Role) *stale.Engine {
	return &stale.Engine{Role: role, Reader: mirror.Direct{}, Options: s.engineOptions()}
}

func (s *settings) engineOptions() stale.Options {
	options := stale.Options{
		Grace:            s.grace,
		MaxDeletePercent: s.maxDeletePercent,
		Force:            s.force,
		SkipRules:        s.skipRules,
		DryRun:           s.dryRun,
		Concurrency:      s.concurrency,
		QPS:              s.qps,
		ForceCommand:     s.forceCommand,
		Log:              klog.Background(),
	}
	if s.backupDir != "" {
		options.Backup = backup.Dir{Path: s.backupDir, Subfolder: s.backupSubfolder}
	}
	return options
}

// backupSubfolder sets apart what `kubectl create -f DIR` must not try: objects
// of the other cluster, and announces, which only their member may create.
func (s *settings) backupSubfolder(object *kube.Meta) string {
	switch {
	case object.Collection.Cluster.Name != s.role:
		return object.Collection.Cluster.Name
	case object.Collection.Kind == antrea.AnnounceKind:
		return "announces"
	}
	return ""
}
