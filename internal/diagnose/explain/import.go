package explain

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/checks"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// noTrafficReasons has the reasons for which a member may not answer at the addresses that it exports.
var noTrafficReasons = []string{
	checks.MemberSilent, checks.HeartbeatStopped, checks.LeaderUnreachable, checks.DuplicateClusterID,
	checks.CIDROverlap, checks.NoGateway, checks.Unroutable,
}

// Import follows a Service or a policy from where it is exported to each member.
func Import(s *model.Set, all []checks.Problem, target model.Target, objects model.ObjectsByMember) Trace {
	t := tracer{set: s, target: target, objects: objects, problems: concerning(s, all, target)}
	chain := slices.Concat(t.sources(), t.onLeader(), t.onMembers())
	isPresent := func(link Link) bool { return link.State != Absent && link.State != Unknown }
	if !slices.ContainsFunc(chain, isPresent) {
		return Trace{}
	}
	trace := Trace{Chain: chain, Problems: t.problems}
	for _, c := range s.Compared {
		if c.Complete {
			trace.Ends = append(trace.Ends, s.Ends(target, c))
		}
	}
	return trace
}

// concerning returns the problems that break the target, or stop the traffic to a member that exports it.
func concerning(s *model.Set, all problemList, target model.Target) problemList {
	exporters := sets.New[string]()
	for _, export := range s.Leader.Exports {
		if model.TargetOf(export.Offers) == target {
			exporters.Insert(export.ClusterID)
		}
	}
	servers := s.ServersOf(target)
	return all.where(func(p *checks.Problem) bool {
		stopsExporter := exporters.Has(p.Cluster) && slices.Contains(noTrafficReasons, p.Reason)
		return stopsExporter || s.Leader.IsDead || p.Reaches(target, servers)
	})
}

// tracer builds the chain of one Service or policy in one ClusterSet.
type tracer struct {
	set      *model.Set
	target   model.Target
	objects  model.ObjectsByMember
	problems problemList
}

// link is for an object in the target's namespace.
func (t tracer) link(kind, name string) Link {
	return Link{Kind: kind, Namespace: t.target.Namespace, Name: name, State: OK}
}

// sources returns a link for each ServiceExport.
func (t tracer) sources() (chain []Link) {
	for _, c := range t.set.Clusters {
		if !slices.Contains(c.Inventory.ServiceExports, types.NamespacedName(t.target)) {
			continue
		}
		link := t.link("ServiceExport", t.target.Name)
		link.Cluster = c.ID
		switch service := c.ObjectsIn(t.objects).Own; {
		case service.Err != nil:
			link.State = Unknown
			link.Detail = "its Service could not be read: " + service.Err.Error()
		case service.Object != nil:
			address := cmp.Or(service.Object.IPv4, "no ClusterIP")
			link.Detail = fmt.Sprintf("its Service has %s, port %s", address, service.Object.Ports)
		}
		link.markProblem(t.problems.on(c.ID, checks.NotExportable, checks.NoEndpoints))
		chain = append(chain, link)
	}
	return chain
}

func (t tracer) onLeader() (chain []Link) {
	l := t.set.Leader
	if !l.Readable {
		return []Link{{Cluster: l.Name, Kind: "ResourceImport", State: Unknown, Detail: "the leader could not be read"}}
	}
	for _, export := range l.AllExports {
		if model.TargetOf(export.Offers) == t.target {
			chain = append(chain, t.resourceExport(export))
		}
	}
	chain = append(chain, t.missingResourceExports()...)
	if t.target.IsPolicy() {
		return append(chain, t.resourceImport(antrea.KindACNP))
	}
	return append(chain, t.resourceImport(antrea.KindServiceImport), t.resourceImport(antrea.KindEndpoints))
}

func (t tracer) resourceExport(export *antrea.Export) Link {
	l, exporter := t.set.Leader, t.set.Member(export.ClusterID)
	link := leaderLink(l, "ResourceExport", export.Name, OK)
	link.Detail = describeExport(export)
	link.markFindings(&l.Cluster)
	for _, c := range exporter.Clusters {
		link.markFindings(&c.Cluster)
	}
	switch {
	case export.Kind == antrea.KindService:
		link.markProblem(t.problems.on(exporter.ID, checks.ExportConflict))
	case export.Kind == antrea.KindACNP:
		link.markProblem(t.problems.on(l.Name, checks.PolicyConflict, checks.PolicyRefused))
	case link.State == OK:
		isFault := func(p *checks.Problem) bool { return p.Severity == checks.SeverityProblem }
		link.markProblem(t.problems.on(exporter.ID, noTrafficReasons...).where(isFault))
		if model.GetsTraffic(export) {
			link.markProblem(t.problems.on(exporter.ID, checks.Maintenance))
		} else {
			link.markProblem(t.problems.on(exporter.ID, checks.DrainStuck))
		}
		link.Next = cmp.Or(nextForMember(l, exporter), link.Next)
	}
	return link
}

// missingResourceExports returns a link for each export that a member has a finding for and the leader lacks.
func (t tracer) missingResourceExports() (chain []Link) {
	l := t.set.Leader
	for _, c := range t.set.Clusters {
		for _, kind := range []antrea.Kind{antrea.KindService, antrea.KindEndpoints} {
			link := leaderLink(l, "ResourceExport", t.target.ExportName(c.ID, kind), OK)
			link.markFindings(&c.Cluster)
			if link.State != OK && l.ExportsByName[link.Name] == nil {
				chain = append(chain, link)
			}
		}
	}
	return chain
}

func (t tracer) resourceImport(kind antrea.Kind) Link {
	l := t.set.Leader
	key := antrea.KeyOf(kind, t.target.Namespace, t.target.Name)
	link := leaderLink(l, "ResourceImport", "", Absent)
	link.Detail = "there is none for " + antrea.Describe(key)
	if imported := l.Imports[key]; imported != nil {
		link.Name = imported.Name
		link.State = OK
		link.Detail = describeContent(imported.Content)
		link.markFindings(&l.Cluster)
	}
	pending := t.problems.on(l.Name, checks.ImportPending)
	if len(pending) > 0 && pending[0].Stage == checks.RestoreImports {
		link.Next = cmp.Or(link.Next, "a repair makes it again")
	}
	link.markProblem(pending)
	return link
}

// onMembers returns a link for each object that Antrea makes on a member when it imports the target.
func (t tracer) onMembers() (chain []Link) {
	for _, c := range t.set.Clusters {
		if t.target.IsPolicy() {
			chain = append(chain, t.importedPolicy(c))
		} else {
			chain = append(chain, t.importedService(c)...)
		}
	}
	return chain
}

func (t tracer) importedPolicy(c *model.MemberCluster) Link {
	countRules := func(policy *antrea.Local) string { return display.Count(len(policy.RuleNames()), "rule") }
	link := t.link(model.PolicyKind, antrea.ImportedPrefix+t.target.Name)
	link = localLink(c, link, c.ObjectsIn(t.objects).Policy, countRules)
	if link.State == Absent {
		link.markProblem(t.problems.on(c.ID, checks.TierMissing))
	}
	if slices.Contains(c.Inventory.Behind.Policies, t.target.Name) {
		link.Next = "mcgc keeps it while " + member.LeaderBehind + " holds"
		link.markProblem(t.problems.on(c.ID, member.LeaderBehind))
	}
	if refusals := t.problems.on(c.ID, checks.PolicyRefused, checks.FeatureOff); len(refusals) > 0 {
		link.Next = "" // no repair would help
		link.markProblem(refusals)
	}
	link.markProblem(t.problems.on(c.ID, checks.PolicyNotRealized, checks.ReferenceMissing))
	return link
}

func (t tracer) importedService(c *model.MemberCluster) []Link {
	objects := c.ObjectsIn(t.objects)
	importedName := antrea.ImportedPrefix + t.target.Name
	clusterIP := (*antrea.Local).IP
	readyAddresses := func(endpoints *antrea.Addresses) string { return describeAddresses(endpoints.Subsets) }

	service := localLink(c, t.link("Service", importedName), objects.Service, clusterIP)
	if service.State == Absent {
		service.markProblem(t.problems.on(c.ID, checks.NamespaceMissing))
	}
	service.markProblem(t.problems.on(c.ID, checks.LeftoverSlices))
	endpoints := localLink(c, t.link("Endpoints", importedName), objects.Endpoints, readyAddresses)
	endpoints.markProblem(t.problems.on(c.ID, checks.NotMirrored))
	return []Link{
		service,
		localLink(c, t.link("ServiceImport", t.target.Name), objects.ServiceImport, clusterIP),
		endpoints,
	}
}

// localLink completes the link that names an object of a member.
func localLink[T any](c *model.MemberCluster, link Link, found model.Found[T], describe func(*T) string) Link {
	link.Cluster = c.Name
	switch {
	case found.Err != nil:
		link.State = Unknown
		link.Detail = found.Err.Error()
	case found.Object != nil:
		link.Detail = describe(found.Object)
	default:
		link.State = Absent
	}
	link.markFindings(&c.Cluster)
	return link
}

func describeExport(export *antrea.Export) string {
	switch {
	case export.Kind == antrea.KindService:
		return "port " + model.PortsOf(export).String() + " from " + export.ClusterID
	case export.Serving == nil:
		return ""
	case export.Serving.Drained:
		return describeAddresses(export.Serving.Subsets) + " from " + export.ClusterID + ", drained"
	}
	return describeAddresses(export.Serving.Subsets) + " from " + export.ClusterID
}

func describeContent(imported *antrea.Content) string {
	switch {
	case imported == nil:
		return ""
	case imported.Policy != nil:
		return model.DescribePolicy(imported.Policy)
	case imported.Ports != nil:
		return "port " + imported.Ports.String()
	}
	return describeAddresses(imported.Subsets)
}

func describeAddresses(subsets antrea.Subsets) string {
	ready := sets.New[string]()
	for _, address := range model.Mirrored(subsets).Ready() {
		ready.Insert(address.IP)
	}
	return cmp.Or(model.FirstFew(sets.List(ready)), "no ready address")
}
