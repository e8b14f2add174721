package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/mirror"
)

// merges checks the work of Antrea's leader controller: that each export is in its import.
func merges(c *clusterSet) (problems []Problem) {
	m := merger{clusterSet: c, offering: map[mirror.Key][]*antrea.Witness{}, ready: map[*antrea.Import]sets.Set[antrea.Address]{}}
	for _, export := range c.exports {
		if export.Kind == antrea.KindService {
			m.offering[export.Offers] = append(m.offering[export.Offers], export)
		}
	}
	for key := range c.imports {
		m.stretched = m.stretched || key.Kind == string(antrea.KindLabelIdentity)
	}

	for _, export := range c.exports {
		if export.Kind == antrea.KindService && export.Conflicted {
			problems = append(problems, m.conflict(export)...)
		} else if m.pending(export) {
			problems = append(problems, Problem{
				Severity: Fault, Reason: ImportPending, Cluster: c.leaderName(), Kind: "ResourceExport", Namespace: export.Namespace, Name: export.Name,
				Message: "Antrea's leader controller is down, or has missed something: it has not merged the export of " + antrea.Describe(export.Offers),
				Remedy:  script(c.reviveLeader()),
				touches: []touch{{thingOf(export.Offers), export.ClusterID}}, cause: "leader", unit: "export", mayPass: true, evidence: export.ResourceVersion,
			})
		}
	}
	return problems
}

type merger struct {
	*clusterSet
	// offering has the Service exports of each Service, and ready the addresses of each import that was asked for.
	offering map[mirror.Key][]*antrea.Witness
	ready    map[*antrea.Import]sets.Set[antrea.Address]
	// stretched is set if the leader shows that it imports labels at all.
	stretched bool
}

func portsOf(export *antrea.Witness) (ports antrea.Ports) {
	for _, port := range export.Own.Ports {
		ports = append(ports, port.Port)
	}
	return ports
}

func (m merger) pending(export *antrea.Witness) bool {
	if antrea.Understood(export.Offers) != nil || export.Kind == antrea.KindLabelIdentity && !m.stretched {
		return false
	}
	if export.Kind == antrea.KindEndpoints { // Antrea merges them only after the Service
		service := m.exportsNamed[antrea.ExportName(export.ClusterID, export.Offers.Namespace, export.Offers.Name, antrea.KindService)]
		if service == nil || service.Terminating() || service.Conflicted {
			return false
		}
	}
	switch imported := m.imports[export.Offers]; {
	case imported == nil:
		return true
	case imported.Content == nil:
		return false
	case export.Kind == antrea.KindService:
		return !portsOf(export).Same(imported.Content.Ports)
	case export.Serving != nil:
		if m.ready[imported] == nil {
			m.ready[imported] = sets.New(imported.Content.Subsets.Ready()...)
		}
		return !m.ready[imported].HasAll(export.Serving.Subsets.Ready()...)
	}
	return false
}

// conflict says why Antrea refuses a Service export. A refusal that nothing bears out is one that it is about to lift.
func (m merger) conflict(export *antrea.Witness) []Problem {
	service, imported := thingOf(export.Offers), m.imports[export.Offers]
	problem := Problem{
		Severity: Fault, Reason: ExportConflict, Cluster: export.ClusterID, Kind: "ServiceExport", Namespace: service.namespace, Name: service.name,
		touches: []touch{{service, export.ClusterID}}, mayPass: true,
	}
	if imported == nil {
		other := m.importsNamed[service.namespace+"-"+service.name+"-service"]
		if other == nil {
			return nil
		}
		problem.Reason, problem.Remedy = NameTaken, comment("Rename one of the two Services.")
		problem.Message = fmt.Sprintf("Service %s of %s cannot be imported, since the import of %s has the name that it needs", service, export.ClusterID, antrea.Describe(other.Needs))
		return []Problem{problem}
	}
	if imported.Content == nil || portsOf(export).Same(imported.Content.Ports) {
		return nil
	}

	var holders []string
	for _, other := range m.offering[export.Offers] {
		if portsOf(other).Same(imported.Content.Ports) {
			holders = append(holders, other.ClusterID)
		}
	}
	whose := ", which no member exports any more"
	if len(holders) > 0 {
		whose = " from " + some(holders)
	}
	problem.Message = fmt.Sprintf("%s exports Service %s with port %s, but the ClusterSet has %s%s", export.ClusterID, service, portsOf(export), imported.Content.Ports, whose)

	kubectl, hint := m.kubectlIn(export.ClusterID, service.namespace)
	problem.Remedy = comment(fmt.Sprintf("Give Service %s on %s exactly these ports, in this order: %s.", service, export.ClusterID, imported.Content.Ports))
	if patch := portsPatch(export.Own.Ports, imported.Content.Ports); patch != "" {
		problem.Remedy = script(hint, lines(comment("This changes the port for its clients in "+export.ClusterID+" too. Its Pods keep theirs."),
			kubectl.Command("patch", "--type=merge", "-p", patch, "service", "--", service.name)))
	}
	return []Problem{problem}
}

// portsPatch gives a Service the wanted ports, each leading where its counterpart does. It is empty if some port has none.
func portsPatch(own []antrea.ExportedPort, wanted antrea.Ports) string {
	var patch struct {
		Spec struct {
			Ports []antrea.ExportedPort `json:"ports"`
		} `json:"spec"`
	}
	left := slices.Clone(own)
	for _, port := range wanted {
		at := slices.IndexFunc(left, func(p antrea.ExportedPort) bool { return p.Name == port.Name || len(own) == 1 })
		if at < 0 {
			at = slices.IndexFunc(left, func(p antrea.ExportedPort) bool { return p.Port.Port == port.Port })
		}
		if at < 0 || left[at].Protocol != port.Protocol {
			return ""
		}
		changed := left[at]
		changed.TargetPort = cmp.Or(changed.TargetPort, intstr.FromInt32(changed.Port.Port))
		changed.Name, changed.Port.Port = port.Name, port.Port
		patch.Spec.Ports, left = append(patch.Spec.Ports, changed), slices.Delete(left, at, at+1)
	}
	text, err := json.Marshal(patch)
	if err != nil || len(left) > 0 {
		return ""
	}
	return string(text)
}
