// Package rights finds out before a command's first write whether it may make them all.
package rights

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

const questionsAtOnce = 16

// Missing returns the rights that are not granted, each once.
func Missing(ctx context.Context, wanted []kube.Right) (missing []kube.Right, _ error) {
	distinct := sets.New(wanted...).UnsortedList()
	granted := make([]bool, len(distinct))
	questions, ctx := errgroup.WithContext(ctx)
	questions.SetLimit(questionsAtOnce)
	for i, right := range distinct {
		questions.Go(func() (err error) {
			granted[i], err = right.IsGranted(ctx)
			return err
		})
	}
	if err := questions.Wait(); err != nil {
		return nil, err
	}
	for i, right := range distinct {
		if !granted[i] {
			missing = append(missing, right)
		}
	}
	return missing, nil
}

// Require returns an error that names every missing right, and who lacks it.
func Require(ctx context.Context, wanted []kube.Right) error {
	missing, err := Missing(ctx, wanted)
	if err != nil || len(missing) == 0 {
		return err
	}
	byUser := map[string]sets.Set[string]{}
	for _, right := range missing {
		cluster := right.Collection.Cluster
		user := fmt.Sprintf("on the %s cluster, the user in %s may not", cluster.Name, cluster.Credentials)
		byUser[user] = sets.New(right.String()).Union(byUser[user])
	}
	var sentences []string
	for _, user := range sets.List(sets.KeySet(byUser)) {
		sentences = append(sentences, user+" "+strings.Join(sets.List(byUser[user]), ", "))
	}
	return errors.New(strings.Join(sentences, "; ") + "; grant that with RBAC, or use another login")
}
