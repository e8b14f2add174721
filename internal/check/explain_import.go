package check

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/report"
	"github.com/multicluster-gc/mcgc/internal/survey"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// ExplainImport follows a Service, or with no namespace a policy, from where it is exported to each member.
func (r *Result) ExplainImport(namespace, name string, objects map[*survey.Member]*survey.Objects) *Explanation {
	subject := "Service " + namespace + "/" + name
	if namespace == "" {
		subject = "policy " + name
	}
	return r.explain(subject, func(set *Set) ([]Link, []Problem) {
		t := trail{clusterSet: set.facts, thing: thing{namespace, name}, objects: objects, exporters: sets.New[string]()}
		for _, export := range t.exports {
			if thingOf(export.Offers) == t.thing {
				t.exporters.Insert(export.ClusterID)
			}
		}
		t.problems = only(set.Problems, func(p Problem) bool {
			return slices.ContainsFunc(p.touches, func(at touch) bool { return at.thing == t.thing }) || t.exporters.Has(p.Cluster) && slices.Contains(unserved, p.Reason)
		})
		chain := slices.Concat(t.sources(), t.onLeader(), t.onMembers())
		if !slices.ContainsFunc(chain, func(link Link) bool { return link.State != Absent && link.State != Unknown }) {
			return nil, nil
		}
		return chain, t.problems
	})
}

// unserved has the reasons for which a member may not answer at the addresses that it exports.
var unserved = []string{MemberSilent, HeartbeatStopped, LeaderUnreachable, DuplicateClusterID, CIDROverlap, NoGateway}

// trail is one Service or policy in one ClusterSet.
type trail struct {
	*clusterSet
	thing     thing
	objects   map[*survey.Member]*survey.Objects
	exporters sets.Set[string]
	problems  []Problem
}

// sources has the ServiceExports.
func (t trail) sources() (chain []Link) {
	for _, m := range t.Members {
		if !slices.Contains(m.Inventory.ServiceExports, types.NamespacedName{Namespace: t.thing.namespace, Name: t.thing.name}) {
			continue
		}
		link := Link{Cluster: m.ID, Kind: "ServiceExport", Namespace: t.thing.namespace, Name: t.thing.name, State: Whole}
		if service := t.objects[m].Own.Object; service != nil {
			link.Detail = fmt.Sprintf("its Service has %s, port %s", cmp.Or(service.IPv4, "no ClusterIP"), service.Ports)
		}
		chain = append(chain, blame(link, t.problems, with(m.ID, member.NotExportable, member.NoEndpoints)))
	}
	return chain
}

func (t trail) onLeader() (chain []Link) {
	if !t.readable() {
		return []Link{{Cluster: t.leaderName(), Kind: "ResourceImport", State: Unknown, Detail: "the leader could not be read"}}
	}
	link := func(kind, name, detail string) Link {
		return Link{Cluster: t.leaderName(), Kind: kind, Namespace: t.Leader.Namespace, Name: name, State: Whole, Detail: detail}
	}
	for _, export := range t.Leader.Exports {
		if thingOf(export.Offers) != t.thing {
			continue
		}
		exported := judged(link("ResourceExport", export.Name, offered(export)), &t.Leader.Seat)
		for _, m := range t.contexts[export.ClusterID] {
			exported = judged(exported, &m.Seat)
		}
		if export.Kind == antrea.KindService {
			exported = blame(exported, t.problems, with(export.ClusterID, ExportConflict))
		} else if exported.State == Whole {
			exported = blame(exported, only(t.problems, func(p Problem) bool { return p.Severity == Fault }), with(export.ClusterID, unserved...))
			exported.Next = cmp.Or(t.prospect(export.ClusterID), exported.Next)
		}
		chain = append(chain, exported)
	}
	for _, m := range t.Members {
		for _, kind := range []antrea.Kind{antrea.KindService, antrea.KindEndpoints} {
			name := antrea.ExportName(m.ID, t.thing.namespace, t.thing.name, kind)
			if lacking := judged(link("ResourceExport", name, ""), &m.Seat); lacking.State != Whole && t.exportsNamed[name] == nil {
				chain = append(chain, lacking)
			}
		}
	}

	kinds := []antrea.Kind{antrea.KindServiceImport, antrea.KindEndpoints}
	if t.thing.namespace == "" {
		kinds = []antrea.Kind{antrea.KindACNP}
	}
	for _, kind := range kinds {
		key := antrea.KeyOf(kind, t.thing.namespace, t.thing.name)
		imported := link("ResourceImport", "", "there is none for "+antrea.Describe(key))
		if found := t.imports[key]; found != nil {
			imported = judged(link("ResourceImport", found.Name, content(found.Content)), &t.Leader.Seat)
		} else {
			imported.State = Absent
		}
		chain = append(chain, blame(imported, t.problems, with(t.leaderName(), ImportPending)))
	}
	return chain
}

func (t trail) onMembers() (chain []Link) {
	imported := antrea.ImportedPrefix + t.thing.name
	for _, m := range t.Members {
		objects := t.objects[m]
		add := func(kind, name string, exists bool, err error, detail func() string) {
			link := Link{Cluster: nameOf(m), Kind: kind, Namespace: t.thing.namespace, Name: name, State: Absent}
			if err != nil {
				link.State, link.Detail = Unknown, err.Error()
			} else if exists {
				link.State, link.Detail = Whole, detail()
			}
			if link = judged(link, &m.Seat); link.State == Absent && kind != "ServiceImport" && kind != "Endpoints" {
				link = blame(link, t.problems, with(m.ID, member.NamespaceMissing, member.TierMissing))
			}
			if kind == policyKind && slices.Contains(m.Inventory.Behind.Policies, t.thing.name) {
				link.Next = "mcgc keeps it while " + member.LeaderBehind + " holds"
				link = blame(link, t.problems, with(m.ID, member.LeaderBehind))
			}
			if kind == "Service" {
				link = blame(link, t.problems, with(m.ID, LeftoverSlices))
			}
			chain = append(chain, link)
		}
		if t.thing.namespace == "" {
			add("ClusterNetworkPolicy", imported, objects.Policy.Object != nil, objects.Policy.Err, func() string { return report.Count(len(objects.Policy.Object.RuleNames()), "rule") })
			continue
		}
		add("Service", imported, objects.Service.Object != nil, objects.Service.Err, func() string { return objects.Service.Object.IP })
		add("ServiceImport", t.thing.name, objects.ServiceImport.Object != nil, objects.ServiceImport.Err, func() string { return objects.ServiceImport.Object.IP })
		add("Endpoints", imported, objects.Endpoints.Object != nil, objects.Endpoints.Err, func() string { return addresses(objects.Endpoints.Object.Subsets) })
	}
	return chain
}

func offered(export *antrea.Witness) string {
	switch {
	case export.Kind == antrea.KindService:
		return "port " + portsOf(export).String() + " from " + export.ClusterID
	case export.Serving == nil:
		return ""
	case export.Serving.Drained:
		return addresses(export.Serving.Subsets) + " from " + export.ClusterID + ", drained"
	}
	return addresses(export.Serving.Subsets) + " from " + export.ClusterID
}

func content(imported *antrea.Content) string {
	switch {
	case imported == nil:
		return ""
	case imported.Policy != nil:
		return fmt.Sprintf("%s in Tier %q", report.Count(len(imported.Policy.RuleNames), "rule"), imported.Policy.Tier)
	case imported.Ports != nil:
		return "port " + imported.Ports.String()
	}
	return addresses(imported.Subsets)
}

func addresses(subsets antrea.Subsets) string {
	ready := sets.New[string]()
	for _, address := range subsets.Ready() {
		ready.Insert(address.IP)
	}
	return cmp.Or(some(sets.List(ready)), "no ready address")
}
