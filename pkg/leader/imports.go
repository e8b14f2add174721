package leader

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// importRule collects the imports that no export backs.
func (r *Role) importRule() stale.Rule {
	return stale.NewRule(importRule, r.imports, r.judgeImport, r.exports.Collection)
}

func (r *Role) judgeImport(view mirror.View, imported *antrea.Import) stale.Verdict {
	if err := antrea.Understood(imported.Needs); err != nil {
		return notUnderstood(err.Error())
	}
	if r.exports.Has(view, imported.Needs) {
		return stale.Verdict{State: stale.Live}
	}
	return stale.Gone(imported, "there is no ResourceExport for "+antrea.Describe(imported.Needs))
}
