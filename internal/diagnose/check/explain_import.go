package check

import (
	"cmp"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// ExplainImport follows a Service, or with no namespace a policy, from where it is exported to each member.
func (r *Result) ExplainImport(namespace, name string, objects map[*survey.Member]*survey.Objects) *Explanation {
	subject := target{namespace, name}
	var ends []Ends
	explanation := r.explain(subject.describe(), func(set *Set) ([]Link, []Problem) {
		t := chainBuilder{
			clusterSet: set.indexed,
			target:     subject,
			objects:    objects,
			exporters:  sets.New[string](),
		}
		for _, export := range t.exports {
			if targetOf(export.Offers) == t.target {
				t.exporters.Insert(export.ClusterID)
			}
		}
		t.problems = filter(set.Problems, t.isRelevant)
		chain := slices.Concat(t.sources(), t.onLeader(), t.onMembers())
		isPresent := func(link Link) bool { return link.State != Absent && link.State != Unknown }
		if !slices.ContainsFunc(chain, isPresent) {
			return nil, nil
		}
		for _, m := range t.compared() {
			if t.hasEnds(m) {
				ends = append(ends, t.describeEnds(subject, m))
			}
		}
		return chain, t.problems
	})
	explanation.Ends = ends
	return explanation
}

// noTrafficReasons has the reasons for which a member may not answer at the addresses that it exports.
var noTrafficReasons = []string{
	MemberSilent, HeartbeatStopped, LeaderUnreachable, DuplicateClusterID, CIDROverlap, NoGateway, Unroutable,
}

// chainBuilder builds the chain of one Service or policy in one ClusterSet.
type chainBuilder struct {
	*clusterSet
	target    target
	objects   map[*survey.Member]*survey.Objects
	exporters sets.Set[string]
	problems  []Problem
}

// isRelevant reports whether a problem breaks the target, or stops the traffic to a member that exports it.
func (t chainBuilder) isRelevant(p Problem) bool {
	breaksTarget := slices.ContainsFunc(t.cellsOf(&p), func(at memberTarget) bool { return at.target == t.target })
	stopsExporter := t.exporters.Has(p.Cluster) && slices.Contains(noTrafficReasons, p.Reason)
	return breaksTarget || stopsExporter
}

// sources returns a link for each ServiceExport.
func (t chainBuilder) sources() (chain []Link) {
	source := types.NamespacedName{Namespace: t.target.namespace, Name: t.target.name}
	for _, m := range t.Members {
		if !slices.Contains(m.Inventory.ServiceExports, source) {
			continue
		}
		link := Link{Cluster: m.ID, Kind: "ServiceExport", Namespace: source.Namespace, Name: source.Name, State: OK}
		if service := t.objects[m].Own.Object; service != nil {
			address := cmp.Or(service.IPv4, "no ClusterIP")
			link.Detail = fmt.Sprintf("its Service has %s, port %s", address, service.Ports)
		}
		chain = append(chain, withProblem(link, t.problems, hasReason(m.ID, NotExportable, NoEndpoints)))
	}
	return chain
}

func (t chainBuilder) onLeader() []Link {
	if !t.readable() {
		return []Link{{
			Cluster: t.leaderName(),
			Kind:    "ResourceImport",
			State:   Unknown,
			Detail:  "the leader could not be read",
		}}
	}
	return slices.Concat(t.resourceExports(), t.missingResourceExports(), t.resourceImports())
}

func (t chainBuilder) leaderLink(kind, name, detail string) Link {
	return Link{
		Cluster:   t.leaderName(),
		Kind:      kind,
		Namespace: t.Leader.Namespace,
		Name:      name,
		State:     OK,
		Detail:    detail,
	}
}

func (t chainBuilder) resourceExports() (chain []Link) {
	for _, export := range t.Leader.Exports {
		if targetOf(export.Offers) != t.target {
			continue
		}
		link := t.leaderLink("ResourceExport", export.Name, offered(export))
		link = withFindings(link, &t.Leader.Participant)
		for _, m := range t.contexts[export.ClusterID] {
			link = withFindings(link, &m.Participant)
		}
		switch {
		case export.Kind == antrea.KindService:
			link = withProblem(link, t.problems, hasReason(export.ClusterID, ExportConflict))
		case export.Kind == antrea.KindACNP:
			link = withProblem(link, t.problems, hasReason(t.leaderName(), PolicyConflict, PolicyRefused))
		case link.State == OK:
			faults := filter(t.problems, func(p Problem) bool { return p.Severity == SeverityProblem })
			link = withProblem(link, faults, hasReason(export.ClusterID, noTrafficReasons...))
			if getsTraffic(export) {
				link = withProblem(link, t.problems, hasReason(export.ClusterID, Maintenance))
			} else {
				link = withProblem(link, t.problems, hasReason(export.ClusterID, DrainStuck))
			}
			link.Next = cmp.Or(t.nextForMember(export.ClusterID), link.Next)
		}
		chain = append(chain, link)
	}
	return chain
}

// missingResourceExports returns a link for each export that a member has a finding for and the leader lacks.
func (t chainBuilder) missingResourceExports() (chain []Link) {
	for _, m := range t.Members {
		for _, kind := range []antrea.Kind{antrea.KindService, antrea.KindEndpoints} {
			name := antrea.ExportName(m.ID, t.target.namespace, t.target.name, kind)
			link := withFindings(t.leaderLink("ResourceExport", name, ""), &m.Participant)
			if link.State != OK && t.exportsNamed[name] == nil {
				chain = append(chain, link)
			}
		}
	}
	return chain
}

func (t chainBuilder) resourceImports() (chain []Link) {
	kinds := []antrea.Kind{antrea.KindServiceImport, antrea.KindEndpoints}
	if t.target.namespace == "" {
		kinds = []antrea.Kind{antrea.KindACNP}
	}
	for _, kind := range kinds {
		key := antrea.KeyOf(kind, t.target.namespace, t.target.name)
		link := t.leaderLink("ResourceImport", "", "there is none for "+antrea.Describe(key))
		if found := t.imports[key]; found != nil {
			link = t.leaderLink("ResourceImport", found.Name, content(found.Content))
			link = withFindings(link, &t.Leader.Participant)
		} else {
			link.State = Absent
		}
		chain = append(chain, withProblem(link, t.problems, hasReason(t.leaderName(), ImportPending)))
	}
	return chain
}

func (t chainBuilder) onMembers() (chain []Link) {
	for _, m := range t.Members {
		for _, link := range t.localObjects(m) {
			link.Cluster = nameOf(m)
			link.Namespace = t.target.namespace
			chain = append(chain, t.withMemberProblems(link, m))
		}
	}
	return chain
}

// localObjects returns a link for each object that Antrea makes on the member when it imports the target.
func (t chainBuilder) localObjects(m *survey.Member) []Link {
	objects := t.objects[m]
	importedName := antrea.ImportedPrefix + t.target.name
	if t.target.namespace == "" {
		countRules := func(policy *antrea.Local) string { return display.Count(len(policy.RuleNames()), "rule") }
		return []Link{objectLink(policyKind, importedName, objects.Policy, countRules)}
	}
	clusterIP := (*antrea.Local).IP
	readyAddresses := func(endpoints *antrea.Addresses) string { return addresses(endpoints.Subsets) }
	return []Link{
		objectLink("Service", importedName, objects.Service, clusterIP),
		objectLink("ServiceImport", t.target.name, objects.ServiceImport, clusterIP),
		objectLink("Endpoints", importedName, objects.Endpoints, readyAddresses),
	}
}

func objectLink[T any](kind, name string, found survey.Found[T], detail func(*T) string) Link {
	switch {
	case found.Err != nil:
		return Link{Kind: kind, Name: name, State: Unknown, Detail: found.Err.Error()}
	case found.Object != nil:
		return Link{Kind: kind, Name: name, State: OK, Detail: detail(found.Object)}
	}
	return Link{Kind: kind, Name: name, State: Absent}
}

// withMemberProblems marks the link of a member's object with the findings and the problems that concern it.
func (t chainBuilder) withMemberProblems(link Link, m *survey.Member) Link {
	link = withFindings(link, &m.Participant)
	goesWithService := link.Kind == "ServiceImport" || link.Kind == "Endpoints"
	if link.State == Absent && !goesWithService {
		link = withProblem(link, t.problems, hasReason(m.ID, NamespaceMissing, TierMissing))
	}
	if link.Kind == policyKind && slices.Contains(m.Inventory.Behind.Policies, t.target.name) {
		link.Next = "mcgc keeps it while " + member.LeaderBehind + " holds"
		link = withProblem(link, t.problems, hasReason(m.ID, member.LeaderBehind))
	}
	if link.Kind == policyKind && slices.ContainsFunc(t.problems, hasReason(m.ID, PolicyRefused, FeatureOff)) {
		link.Next = "" // no repair would help
		link = withProblem(link, t.problems, hasReason(m.ID, PolicyRefused, FeatureOff))
	}
	if link.Kind == "Service" {
		link = withProblem(link, t.problems, hasReason(m.ID, LeftoverSlices))
	}
	return link
}

func offered(export *antrea.Export) string {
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
		return describePolicy(imported.Policy)
	case imported.Ports != nil:
		return "port " + imported.Ports.String()
	}
	return addresses(imported.Subsets)
}

func addresses(subsets antrea.Subsets) string {
	ready := sets.New[string]()
	for _, address := range mirrored(subsets).Ready() {
		ready.Insert(address.IP)
	}
	return cmp.Or(nameFirstFew(sets.List(ready)), "no ready address")
}
