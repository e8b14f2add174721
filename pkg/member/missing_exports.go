package member

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// missingExports names the Services that Antrea would export but that the
// leader lacks, as after an eviction that was not undone.
func (r *Role) missingExports(view mirror.View, leader *leaderConn) []string {
	if view.Err(r.serviceExports.Collection, r.ownServices.Collection, leader.exports.Collection) != nil {
		return nil
	}
	exported := sets.New[mirror.Key]()
	for export := range leader.exports.Under(view, antrea.OwnedBy(leader.ClusterID)) {
		if export.Kind != antrea.KindLabelIdentity {
			exported.Insert(export.Offers)
		}
	}
	var missing []string
	for source := range r.serviceExports.All(view) {
		hasBothExports := exported.HasAll(
			antrea.KeyOf(antrea.KindServiceImport, source.Namespace, source.Name),
			antrea.KeyOf(antrea.KindEndpoints, source.Namespace, source.Name),
		)
		if !hasBothExports && r.shouldBeExported(view, source) {
			missing = append(missing, source.Namespace+"/"+source.Name)
		}
	}
	slices.Sort(missing)
	return missing
}

// shouldBeExported goes by the Service and its endpoints. It uses the ServiceExport's status only where those
// cannot tell.
func (r *Role) shouldBeExported(view mirror.View, source *antrea.ServiceExport) bool {
	leftAlone := source.Keep || r.keepReasonOfNamespace(view, source.Namespace) != ""
	if leftAlone || source.Terminating() {
		return false
	}
	refusal, certain := r.refusalHere(view, source)
	return refusal == "" && (certain || !source.Invalid)
}
