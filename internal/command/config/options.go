package config

import (
	"cmp"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/state/backup"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file turns the configuration into the options of the roles and of the engine.
// A flag of 0 turns its guard off, while an option of zero stands for the default.

// LeaderOptions returns those of the leader role.
func (r Role) LeaderOptions() leader.Options {
	return leader.Options{
		Namespace:        r.AntreaNamespace(),
		StaleAfter:       r.StaleAfter,
		KeepMembers:      r.KeepMembers,
		MaxDeletePercent: r.MaxDeletePercent,
		ParkFor:          cmp.Or(r.ParkFor, stale.None),
		KeepHistory:      cmp.Or(r.KeepHistory, stale.None),
		StateNamespace:   r.StateNamespace,
		DrainAfter:       r.DrainAfter,
		Undrain:          r.Undrain,
		Repair:           r.Repair,
	}
}

// MemberOptions returns those of the member role. They lack the leader, which takes a kubeconfig to be loaded.
func (r Role) MemberOptions() member.Options {
	options := member.Options{
		KeepHistory:       cmp.Or(r.KeepHistory, stale.None),
		StateNamespace:    r.StateNamespace,
		Settle:            cmp.Or(r.Settle, stale.None),
		Repair:            r.Repair,
		Namespace:         r.Namespace,
		AllServiceImports: r.ServiceImports == AllServiceImports,
		SkipNamespaces:    r.SkipNamespaces,
		LeaderNamespace:   r.LeaderNamespace,
		ClusterID:         r.ClusterID,
	}
	if r.Given.Has("repair-exports") {
		options.RepairExports = new(r.RepairExports)
	}
	return options
}

// EngineOptions returns those of the engine. They have no log.
func (r Role) EngineOptions() stale.Options {
	remedies := remedy.Sweep{
		Kubectl: r.Kubectl(),
		Repair:  r.RepairCommand(),
		Recover: r.RecoverCommand(),
	}
	options := stale.Options{
		Advise:           remedies.Advise,
		Grace:            cmp.Or(r.Grace, stale.None),
		MaxDeletePercent: r.MaxDeletePercent,
		SkipRules:        r.SkipRules,
		Concurrency:      r.Concurrency,
		QPS:              r.QPS,
		ForceCommand:     r.ForceCommand,
	}
	if r.BackupDir != "" {
		options.Backup = backup.Dir{Path: r.BackupDir, Subfolder: r.backupSubfolder}
	}
	return options
}

// backupSubfolder sets apart what `kubectl create -f DIR` must not try: objects
// of the other cluster, and announces, which only their member may create.
func (r Role) backupSubfolder(object *kube.Meta) string {
	switch {
	case object.Collection.Cluster.Name != r.Name:
		return object.Collection.Cluster.Name
	case object.Collection.Kind == antrea.AnnounceKind:
		return "announces"
	}
	return ""
}
