package survey

import (
	"cmp"
	"context"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// readReferents looks for what the policies name. It sends no request if they name nothing.
func readReferents(
	ctx context.Context, cluster *kube.Cluster, imports []*antrea.Import,
) (referents map[antrea.Reference]*antrea.Referent, firstErr error) {
	var wanted []antrea.Reference
	for _, imported := range imports {
		if imported.Content != nil && imported.Content.Policy != nil {
			wanted = append(wanted, imported.Content.Policy.References...)
		}
	}

	referents = map[antrea.Reference]*antrea.Referent{}
	lists := map[antrea.Reference]referentList{}
	for ; len(wanted) > 0; wanted = wanted[1:] {
		reference := wanted[0]
		if _, isKnown := referents[reference]; isKnown {
			continue
		}
		place := antrea.Reference{Kind: reference.Kind, Namespace: reference.Namespace}
		if _, isListed := lists[place]; !isListed {
			lists[place] = listReferents(ctx, cluster, place)
		}
		if err := lists[place].err; err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}

		referent := lists[place].byName[reference.Name]
		referents[reference] = referent
		if referent != nil {
			wanted = append(wanted, referent.References...)
		}
	}
	return referents, firstErr
}

// referentList is the objects of one kind in one namespace.
type referentList struct {
	byName map[string]*antrea.Referent
	err    error
}

func listReferents(ctx context.Context, cluster *kube.Cluster, place antrea.Reference) referentList {
	isNoNamespace := len(validation.IsDNS1123Label(place.Namespace)) > 0
	if place.Kind != antrea.GroupKind && isNoNamespace {
		return referentList{}
	}
	found, err := list(ctx, antrea.Referents(cluster, place.Kind, place.Namespace))
	byName := map[string]*antrea.Referent{}
	for _, referent := range found {
		byName[referent.Name] = referent
	}
	return referentList{byName, err}
}
