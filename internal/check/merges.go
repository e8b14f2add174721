package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// merges checks the work of Antrea's leader controller: that each export is in its import.
func merges(c *clusterSet) (problems []Problem) {
	m := merger{
		clusterSet: c,
		offering:   map[mirror.Key][]*antrea.RemoteExport{},
		ready:      map[*antrea.Import]sets.Set[antrea.Address]{},
	}
	for _, export := range c.exports {
		if export.Kind == antrea.KindService {
			m.offering[export.Offers] = append(m.offering[export.Offers], export)
		}
	}
	for key := range c.imports {
		if key.Kind == string(antrea.KindLabelIdentity) {
			m.importsLabels = true
		}
	}

	for _, export := range c.exports {
		if export.Kind == antrea.KindService && export.Conflicted {
			problems = append(problems, m.conflict(export)...)
		} else if m.pending(export) {
			problems = append(problems, c.importPending(export))
		}
	}
	return problems
}

func (c *clusterSet) importPending(export *antrea.RemoteExport) Problem {
	return Problem{
		Severity:  SeverityProblem,
		Reason:    ImportPending,
		Cluster:   c.leaderName(),
		Kind:      "ResourceExport",
		Namespace: export.Namespace,
		Name:      export.Name,
		Message: "Antrea's leader controller is down, or has missed something: it has not merged the export of " +
			antrea.Describe(export.Offers),
		Remedy:         script(c.reviveLeader()),
		affected:       []memberTarget{{targetOf(export.Offers), export.ClusterID}},
		cause:          "leader",
		noun:           "export",
		mayBeTransient: true,
		evidence:       export.ResourceVersion,
	}
}

type merger struct {
	*clusterSet
	// offering has the Service exports of each Service, and ready the addresses of each import that was asked for.
	offering map[mirror.Key][]*antrea.RemoteExport
	ready    map[*antrea.Import]sets.Set[antrea.Address]
	// importsLabels is set if the leader shows that it imports labels at all.
	importsLabels bool
}

func portsOf(export *antrea.RemoteExport) (ports antrea.Ports) {
	for _, port := range export.Own.Ports {
		ports = append(ports, port.Port)
	}
	return ports
}

// pending reports whether Antrea should have merged the export into its import, and has not.
func (m merger) pending(export *antrea.RemoteExport) bool {
	isUnusedLabel := export.Kind == antrea.KindLabelIdentity && !m.importsLabels
	if antrea.Understood(export.Offers) != nil || isUnusedLabel {
		return false
	}
	if export.Kind == antrea.KindEndpoints { // Antrea merges them only after the Service
		name := antrea.ExportName(export.ClusterID, export.Offers.Namespace, export.Offers.Name, antrea.KindService)
		service := m.exportsNamed[name]
		if service == nil || service.Terminating() || service.Conflicted {
			return false
		}
	}
	imported := m.imports[export.Offers]
	switch {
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

// conflict says why Antrea refuses a Service export.
// If no cause can be found, Antrea is about to lift the refusal, and there is no problem.
func (m merger) conflict(export *antrea.RemoteExport) []Problem {
	service := targetOf(export.Offers)
	imported := m.imports[export.Offers]
	problem := Problem{
		Severity:       SeverityProblem,
		Reason:         ExportConflict,
		Cluster:        export.ClusterID,
		Kind:           "ServiceExport",
		Namespace:      service.namespace,
		Name:           service.name,
		affected:       []memberTarget{{service, export.ClusterID}},
		mayBeTransient: true,
	}
	if imported == nil {
		other := m.importsNamed[service.namespace+"-"+service.name+"-service"]
		if other == nil {
			return nil
		}
		problem.Reason = NameTaken
		problem.Remedy = comment("Rename one of the two Services.")
		problem.Message = fmt.Sprintf("Service %s of %s cannot be imported, "+
			"since the import of %s has the name that it needs",
			service, export.ClusterID, antrea.Describe(other.Needs))
		return []Problem{problem}
	}
	if imported.Content == nil || portsOf(export).Same(imported.Content.Ports) {
		return nil
	}

	problem.Message = m.portsMessage(export, imported.Content.Ports)
	problem.Remedy = m.portsRemedy(export, imported.Content.Ports)
	return []Problem{problem}
}

func (m merger) portsMessage(export *antrea.RemoteExport, wanted antrea.Ports) string {
	var holders []string
	for _, other := range m.offering[export.Offers] {
		if portsOf(other).Same(wanted) {
			holders = append(holders, other.ClusterID)
		}
	}
	whose := ", which no member exports any more"
	if len(holders) > 0 {
		whose = " from " + nameFirstFew(holders)
	}
	return fmt.Sprintf("%s exports Service %s with port %s, but the ClusterSet has %s%s",
		export.ClusterID, targetOf(export.Offers), portsOf(export), wanted, whose)
}

func (m merger) portsRemedy(export *antrea.RemoteExport, wanted antrea.Ports) string {
	service := targetOf(export.Offers)
	patch := portsPatch(export.Own.Ports, wanted)
	if patch == "" {
		return comment(fmt.Sprintf("Give Service %s on %s exactly these ports, in this order: %s.",
			service, export.ClusterID, wanted))
	}
	kubectl, hint := m.kubectlIn(export.ClusterID, service.namespace)
	return script(hint, lines(
		comment("This changes the port for its clients in "+export.ClusterID+" too. Its Pods keep theirs."),
		kubectl.Command("patch", "--type=merge", "-p", patch, "service", "--", service.name),
	))
}

// portsPatch returns a patch that gives a Service the wanted ports. Each keeps the target port of the port that it
// replaces. The patch is empty if the two lists cannot be paired up.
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
		changed.Name = port.Name
		changed.Port.Port = port.Port
		patch.Spec.Ports = append(patch.Spec.Ports, changed)
		left = slices.Delete(left, at, at+1)
	}
	text, err := json.Marshal(patch)
	if err != nil || len(left) > 0 {
		return ""
	}
	return string(text)
}
