package member

import (
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// importFamily has the holds on a leader that may have lost its data cover a rule.
const importFamily = "import"

// importJudge finds the objects that Antrea has made of an import which is gone.
type importJudge struct{ planner }

func (j importJudge) rules() []stale.Rule {
	return []stale.Rule{
		j.rule(importRule{
			name:       policyRule,
			dependents: j.acnps,
			judge:      j.acnp,
		}),
		j.rule(importRule{
			name:       "service-import",
			dependents: j.serviceImports,
			judge:      j.serviceImport,
			sources:    []*kube.Collection{j.services.Collection},
			hints:      j.reexportHints(),
			keepMarks:  j.onNamespaceOrService(),
		}),
		j.rule(importRule{
			name:       "endpoints",
			dependents: j.endpoints,
			judge:      j.importedEndpoints,
			hints:      j.reexportHints(),
			keepMarks:  j.onNamespaceOrService(),
		}),
		j.rule(importRule{
			name:       "service",
			dependents: j.services,
			judge:      j.service,
			sources:    []*kube.Collection{j.serviceImports.Collection, j.endpoints.Collection},
			hints:      j.reexportHints(),
			keepMarks:  j.onNamespace(),
		}),
		j.rule(importRule{
			name:       "cluster-info",
			dependents: j.clusterInfoImports,
			judge:      j.byName(antrea.KindClusterInfo),
			keepMarks:  j.onNamespace(),
		}),
		j.rule(importRule{
			name:       "label-identity",
			dependents: j.labelIdentities,
			judge:      j.byName(antrea.KindLabelIdentity),
		}),
	}
}

type importRule = garbageRule[*antrea.Local]

// rule adds the sources that every import has: the leader's imports, and its exports where they may be listed.
func (j importJudge) rule(declared importRule) stale.Rule {
	declared.family = importFamily
	declared.hasStoredHolds = true
	if j.leader != nil {
		declared.sources = append(declared.sources, j.leader.imports.Collection, j.leader.exports.Collection)
		declared.optional = append(declared.optional, j.leader.exports.Collection)
	}
	return declared.build(j.planner)
}

// service has an imported Service deleted last, because it is the evidence that its ServiceImport is Antrea's,
// and because the API server deletes its Endpoints along with it.
func (j importJudge) service(view mirror.View, service *antrea.Local) stale.Verdict {
	verdict := j.unlessReexported(view, service, j.prefixed(view, service, antrea.KindServiceImport))
	if verdict.State != stale.Stale {
		return verdict
	}
	exportedName := strings.TrimPrefix(service.Name, antrea.ImportedPrefix)
	if serviceImport, exists := j.serviceImports.Named(view, service.Namespace, exportedName); exists {
		verdict.After = append(verdict.After, &serviceImport.Meta)
	}
	if endpoints, exists := j.endpoints.Named(view, service.Namespace, service.Name); exists {
		verdict.After = append(verdict.After, &endpoints.Meta)
	}
	return verdict
}

func (j importJudge) serviceImport(view mirror.View, serviceImport *antrea.Local) stale.Verdict {
	if !j.isAntreas(view, serviceImport) {
		return stale.Verdict{
			State:   stale.Foreign,
			Reason:  report.ReasonNotAntreas,
			Message: "nothing shows that Antrea made it; if it did, pass --service-imports=all",
		}
	}
	key := antrea.KeyOf(antrea.KindServiceImport, serviceImport.Namespace, serviceImport.Name)
	return j.unlessReexported(view, serviceImport, j.judgeByImport(view, serviceImport, key))
}

func (r *Role) isAntreas(view mirror.View, serviceImport *antrea.Local) bool {
	if serviceImport.Marked || r.options.AllServiceImports {
		return true
	}
	service, exists := r.services.Named(view, serviceImport.Namespace, antrea.ImportedPrefix+serviceImport.Name)
	return exists && service.Marked
}

func (j importJudge) importedEndpoints(view mirror.View, endpoints *antrea.Local) stale.Verdict {
	return j.unlessReexported(view, endpoints, j.prefixed(view, endpoints, antrea.KindEndpoints))
}

func (j importJudge) acnp(view mirror.View, policy *antrea.Local) stale.Verdict {
	return deletingPolicy(policy, j.prefixed(view, policy, antrea.KindACNP))
}

// prefixed judges an annotated object that Antrea names after its import's spec.
func (j importJudge) prefixed(view mirror.View, object *antrea.Local, kind antrea.Kind) stale.Verdict {
	if !object.Marked {
		return stale.Verdict{}
	}
	name, named := strings.CutPrefix(object.Name, antrea.ImportedPrefix)
	if !named {
		return stale.Verdict{
			State:   stale.Foreign,
			Reason:  report.ReasonNotAntreas,
			Message: "it has Antrea's annotation but not a name that Antrea gives, so it may be someone's copy",
		}
	}
	return j.judgeByImport(view, object, antrea.KeyOf(kind, object.Namespace, name))
}

// byName judges objects that have the very name of their import.
func (j importJudge) byName(kind antrea.Kind) func(mirror.View, *antrea.Local) stale.Verdict {
	return func(view mirror.View, object *antrea.Local) stale.Verdict {
		return j.judgeByImport(view, object, antrea.KeyOf(kind, "", object.Name))
	}
}

func (j importJudge) judgeByImport(view mirror.View, object *antrea.Local, key mirror.Key) stale.Verdict {
	switch {
	case j.leader == nil:
		return stale.Gone(object, noClusterSetMessage)
	case j.leader.imports.Has(view, key):
		return stale.Verdict{State: stale.Live}
	case j.hasExport(view, key):
		return stale.Verdict{
			State:  stale.Pending,
			Reason: report.ReasonImportPending,
			Message: "the leader has an export for " + antrea.Describe(key) + ", but no ResourceImport yet; " +
				"if that lasts, restart antrea-mc-controller on the leader",
		}
	}
	return stale.Gone(object, "the leader has no ResourceImport for "+antrea.Describe(key))
}

// hasExport is false if the exports may not be listed. The verdict then rests on the imports alone, and a note
// in the report says so.
func (j importJudge) hasExport(view mirror.View, key mirror.Key) bool {
	exports := j.leader.exports
	return view.Err(exports.Collection) == nil && exports.Has(view, key)
}

const noClusterSetMessage = "this cluster has no ClusterSet"

// gatewayRule keeps Gateways for as long as the cluster has a leader.
func (p planner) gatewayRule() stale.Rule {
	return garbageRule[*antrea.Gateway]{
		name:       "gateway",
		dependents: p.gateways,
		judge:      p.gateway,
		keepMarks:  p.onNamespace(),
	}.build(p)
}

func (p planner) gateway(_ mirror.View, gateway *antrea.Gateway) stale.Verdict {
	if p.leader == nil {
		return stale.Gone(gateway, noClusterSetMessage)
	}
	return stale.Verdict{State: stale.Live}
}
