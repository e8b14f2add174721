package survey

import (
	"context"
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// This file chooses between several logins to one cluster.

// distinct keeps one of the participants that several contexts lead to: the one that can read most, or else the first.
func distinct[T interface{ participant() *Participant }](ctx context.Context, s *Survey, all []T) (kept []T) {
	for _, each := range all {
		later := each.participant()
		at := slices.IndexFunc(kept, func(earlier T) bool { return later.IsSameAs(earlier.participant()) })
		if at < 0 {
			kept = append(kept, each)
			continue
		}
		earlier := kept[at].participant()
		note := fmt.Sprintf("contexts %s and %s lead to the same %s", earlier.Context, later.Context, later.Role)
		if later.countUnreadable(ctx) < earlier.countUnreadable(ctx) {
			kept[at] = each
			note += ", and " + later.Context + " can read more"
		}
		s.Notes = append(s.Notes, note)
	}
	return kept
}

func (p *Participant) participant() *Participant { return p }

// IsSameAs reports whether two contexts have led to one participant.
func (p *Participant) IsSameAs(other *Participant) bool {
	if p.ClusterSet != nil && other.ClusterSet != nil {
		return p.ClusterSet.UID == other.ClusterSet.UID
	}
	return p.Cluster.Server == other.Cluster.Server && p.Namespace == other.Namespace
}

// countUnreadable asks the server how much of what a check reads is forbidden. If it cannot tell, all of it is.
func (p *Participant) countUnreadable(ctx context.Context) int {
	var wanted []kube.Right
	for _, collection := range p.collectionsToRead() {
		wanted = append(wanted, collection.Rights("list")...)
	}
	if p.Role != leader.Name && p.ClusterSet != nil {
		secret := &kube.Collection{Resource: kube.Core("Secret", "secrets"), Cluster: p.Cluster}
		secret.Only = p.ClusterSet.Secret
		wanted = append(wanted, kube.Right{Collection: secret, Verb: "get", Namespace: p.Namespace})
	}
	missing, err := kube.MissingRights(ctx, wanted)
	if err != nil {
		return len(wanted)
	}
	return len(missing)
}

func (p *Participant) collectionsToRead() []*kube.Collection {
	c, namespace := p.Cluster, p.Namespace
	in := func(namespace, kind, plural string) *kube.Collection {
		return &kube.Collection{Resource: kube.Core(kind, plural), Cluster: c, Namespace: namespace}
	}
	ofBothRoles := []*kube.Collection{
		antrea.ClusterSets(c, namespace).Collection,
		in(namespace, "ConfigMap", "configmaps"),
		in(p.Place.StateNamespace, "ConfigMap", "configmaps"),
	}
	if p.Role == leader.Name {
		return append(ofBothRoles,
			antrea.Announces(c, namespace).Collection, antrea.Exports(c, namespace).Collection,
			antrea.Imports(c, namespace).Collection, antrea.Accounts(c, namespace).Collection,
		)
	}
	return append(ofBothRoles,
		antrea.Services(c).Collection, antrea.Endpoints(c).Collection, antrea.ServiceImports(c).Collection,
		antrea.ServiceExports(c).Collection, antrea.ReadySlices(c).Collection, antrea.ACNPs(c).Collection,
		antrea.Tiers(c).Collection, antrea.ClusterInfoImports(c, namespace).Collection,
		antrea.LabelIdentities(c).Collection, antrea.Gateways(c, namespace).Collection,
		antrea.Namespaces(c).Collection, antrea.Pods(c).Collection, in("", "Node", "nodes"),
	)
}

// dropWeakerLogins passes over a context that was refused, if another shows the same server's part in a ClusterSet.
func dropWeakerLogins(visits []visit) {
	for i := range visits {
		weak := &visits[i]
		showsMore := func(other visit) bool { return other.server == weak.server && other.isJoined() }
		if weak.refused && !weak.isJoined() && slices.ContainsFunc(visits, showsMore) {
			note := "context " + weak.name + " is skipped: another can read more of the same cluster"
			*weak = visit{notes: []string{note}}
		}
	}
}

func (v *visit) isJoined() bool {
	return len(v.leaders) > 0 || slices.ContainsFunc(v.members, func(m *Member) bool { return m.ID != "" })
}
