package check

import (
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// merges checks the work of Antrea's leader controller: that each export is in its import.
func merges(c *clusterSet) (problems []Problem) {
	m := merger{clusterSet: c, ready: map[*antrea.Import]sets.Set[antrea.Address]{}}
	m.importsLabels = c.leaderImportsLabels()

	for _, export := range c.exports {
		switch {
		case export.Mislabelled != nil && export.Kind.FromMember():
			problems = append(problems, c.mislabelled(export))
		case export.Kind == antrea.KindService && export.Conflicted:
			problems = append(problems, c.conflict(export)...)
		case m.pending(export):
			problems = append(problems, c.importPending(export))
		}
	}
	return problems
}

// leaderImportsLabels goes by the leader's settings, or where those are unknown, by whether it has imported any.
func (c *clusterSet) leaderImportsLabels() bool {
	if c.Leader != nil && c.Leader.Settings != nil {
		return c.Leader.Settings.Stretched
	}
	for key := range c.imports {
		if key.Kind == string(antrea.KindLabelIdentity) {
			return true
		}
	}
	return false
}

func (c *clusterSet) importPending(export *antrea.Export) Problem {
	problem := Problem{
		Severity:  SeverityProblem,
		Reason:    ImportPending,
		Cluster:   c.leaderName(),
		Kind:      "ResourceExport",
		Namespace: export.Namespace,
		Name:      export.Name,
		Message: "Antrea's leader controller is down, or has missed something: it has not merged the export of " +
			antrea.Describe(export.Offers),
		Remedy:         script(c.reviveLeader()),
		affected:       everywhere(targetOf(export.Offers)),
		cause:          "leader",
		noun:           "export",
		mayBeTransient: true,
		evidence:       export.ResourceVersion,
	}
	if export.Kind == antrea.KindClusterInfo {
		problem.unreachable = []string{export.ClusterID}
	}
	return problem
}

// mislabelled is for an export of a Service or Endpoints. Antrea's webhook sets the labels of a policy's.
func (c *clusterSet) mislabelled(export *antrea.Export) Problem {
	service := targetOf(export.Offers)
	kubectl, hint := c.leaderKubectl(nil)
	label := kubectl.Command("label", "--overwrite", resourceExports, export.Name,
		"sourceClusterID="+export.ClusterID, "sourceKind="+string(export.Kind),
		"sourceNamespace="+service.namespace, "sourceName="+service.name)
	return Problem{
		Severity:  SeverityProblem,
		Reason:    Outdated,
		Cluster:   c.leaderName(),
		Kind:      "ResourceExport",
		Namespace: export.Namespace,
		Name:      export.Name,
		Message: "the source labels of ResourceExport " + export.Name + " are not those of its spec, " +
			"and Antrea goes by them when it merges Service " + service.String(),
		Remedy:   script(hint, lines(label)),
		affected: everywhere(service),
		stage:    restoreExports,
	}
}

type merger struct {
	*clusterSet
	// ready has the addresses of each import that was asked for.
	ready map[*antrea.Import]sets.Set[antrea.Address]
	// importsLabels is set if the leader shows that it imports labels at all.
	importsLabels bool
}

// pending reports whether Antrea should have merged the export into its import, and has not.
func (m merger) pending(export *antrea.Export) bool {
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
	case export.Kind == antrea.KindLabelIdentity:
		return imported.LabelID == 0
	case imported.Content == nil:
		return export.Content != nil || export.Serving != nil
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
