package antrea

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

// Verifier takes the JSON of an object that was just written. It says how that differs from the goal, or returns "".
type Verifier = func(stored []byte) string

func verifier[Stored any](compare func(*Stored) []diff.Change) Verifier {
	return func(raw []byte) string {
		var stored Stored
		if err := fastjson.Unmarshal(raw, &stored); err != nil {
			return "its reply does not decode: " + err.Error()
		}
		return diff.Summary(compare(&stored))
	}
}

// changesIn compares by meaning, and only then field by field.
func changesIn[T interface{ Digest() Digest }](field string, stored, wanted T) []diff.Change {
	if stored.Digest() == wanted.Digest() {
		return nil
	}
	return diff.Between(field, stored, wanted)
}

// lostMark reports a mark that was not stored. Antrea and mcgc take an object without it for a user's.
func lostMark(meta *metav1.ObjectMeta, mark string) []diff.Change {
	if metav1.HasAnnotation(*meta, mark) {
		return nil
	}
	return diff.Between("annotation "+mark, nil, new("true"))
}

// VerifyService is for a write of the import's Service.
func (i *Import) VerifyService() Verifier {
	return verifier(func(stored *localJSON) []diff.Change {
		spec := orZero(parse[importedServiceJSON](stored.Spec))
		changes := changesIn("spec.ports", spec.Ports, i.Content.Ports)
		if misroutes := misroutesOf(&spec); len(misroutes) > 0 {
			change := diff.Change{Field: "spec", Actual: misroutes.String(), Wanted: "as Antrea makes it"}
			changes = append(changes, change)
		}
		return append(changes, lostMark(&stored.Metadata, importedServiceMark)...)
	})
}

// Verify is for a write of a ServiceImport. It goes by the addresses that the spec has by then.
func (s *ServiceImportSpec) Verify() Verifier {
	return verifier(func(stored *localJSON) []diff.Change {
		spec := orZero(parse[serviceSpecJSON](stored.Spec))
		changes := changesIn("spec.ports", spec.Ports, s.Ports)
		changes = append(changes, diff.Between("spec.type", spec.Type, s.Type)...)
		if !slices.Equal(spec.IPs, s.IPs) {
			changes = append(changes, diff.Between("spec.ips", spec.IPs, s.IPs)...)
		}
		return changes
	})
}

// VerifyEndpoints is for a write of the import's Endpoints.
func (i *Import) VerifyEndpoints() Verifier {
	return verifier(func(stored *localJSON) []diff.Change {
		changes := changesIn("subsets", orZero(parse[Subsets](stored.Subsets)), i.Content.Subsets)
		return append(changes, lostMark(&stored.Metadata, importedServiceMark)...)
	})
}

// VerifyACNP is for a write of the import's policy.
func (i *Import) VerifyACNP() Verifier {
	return verifier(func(stored *localJSON) []diff.Change {
		policy := orZero(parsePolicy(stored.Spec))
		return append(policy.ChangesFrom(i.Content.Policy), lostMark(&stored.Metadata, importedACNPMark)...)
	})
}

// VerifyClusterInfo is for a write of the import's ClusterInfoImport.
func (i *Import) VerifyClusterInfo() Verifier {
	return verifier(func(stored *localJSON) []diff.Change {
		return changesIn("spec", orZero(parse[ClusterInfo](stored.Spec)), *i.Content.ClusterInfo)
	})
}

// VerifyLabelIdentity is for a write of the import's LabelIdentity.
func (i *Import) VerifyLabelIdentity() Verifier {
	return verifier(func(stored *localJSON) []diff.Change {
		wanted := labelJSON{Label: i.Needs.Name, ID: i.LabelID}
		return diff.Between("spec", orZero(parse[labelJSON](stored.Spec)), wanted)
	})
}

// VerifyExportedPorts is for a write of a Service export.
func VerifyExportedPorts(wanted Ports) Verifier {
	return verifier(func(stored *exportJSON) []diff.Change {
		return changesIn("spec.service.serviceSpec.ports", stored.ports(), wanted)
	})
}

// VerifyExportedSubsets is for a write of an Endpoints export.
func VerifyExportedSubsets(wanted Subsets) Verifier {
	return verifier(func(stored *exportJSON) []diff.Change {
		return changesIn("spec.endpoints.subsets", orZero(servingOf(stored)).Subsets, wanted)
	})
}

// VerifyExportedTunnel is for a write of a ClusterInfo export.
func VerifyExportedTunnel(wanted Tunnel) Verifier {
	return verifier(func(stored *exportJSON) []diff.Change {
		return changesIn("spec.clusterInfo", orZero(parse[Tunnel](stored.Spec.ClusterInfo)), wanted)
	})
}

// VerifyExportedLabel is for a write of a label export.
func VerifyExportedLabel(wanted string) Verifier {
	return verifier(func(stored *exportJSON) []diff.Change {
		return diff.Between("spec.labelIdentity.normalizedLabel", stored.Spec.LabelIdentity.NormalizedLabel, wanted)
	})
}
