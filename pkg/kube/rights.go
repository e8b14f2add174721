package kube

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

const questionsAtOnce = 16

// Right is the permission to use one verb on a collection.
type Right struct {
	Collection *Collection
	Verb       string
	// Namespace is empty for all namespaces, and for a cluster-scoped resource.
	Namespace string
}

// Rights returns the rights to use the verbs on all of the collection.
func (c *Collection) Rights(verbs ...string) (rights []Right) {
	for _, verb := range verbs {
		rights = append(rights, Right{Collection: c, Verb: verb, Namespace: c.Namespace})
	}
	return rights
}

func (r Right) String() string {
	words := r.Verb + " " + r.Collection.String()
	if r.Namespace != "" {
		words += " in namespace " + r.Namespace
	}
	return words
}

// isGranted asks the server, which stores nothing for that. It says nothing of admission webhooks.
func (r Right) isGranted(ctx context.Context) (bool, error) {
	reviews := &Collection{Cluster: r.Collection.Cluster, Resource: Resource{
		Kind:     "SelfSubjectAccessReview",
		Group:    authorizationv1.GroupName,
		Plural:   "selfsubjectaccessreviews",
		Versions: []string{"v1"},
	}}
	review := &authorizationv1.SelfSubjectAccessReview{}
	review.Spec.ResourceAttributes = &authorizationv1.ResourceAttributes{
		Verb:      r.Verb,
		Group:     r.Collection.Group,
		Resource:  r.Collection.Plural,
		Namespace: r.Namespace,
		Name:      r.Collection.Only,
	}
	err := Retry(ctx, func() error {
		reply, err := create(ctx, reviews, review)
		if err != nil {
			return err
		}
		return fastjson.Unmarshal(reply, review)
	})
	if err != nil {
		return false, fmt.Errorf("cannot tell whether mcgc may %s: %w", r, err)
	}
	return review.Status.Allowed, nil
}

// MissingRights returns the rights that are not granted, each once.
func MissingRights(ctx context.Context, wanted []Right) (missing []Right, _ error) {
	distinct := sets.New(wanted...).UnsortedList()
	granted := make([]bool, len(distinct))
	questions, ctx := errgroup.WithContext(ctx)
	questions.SetLimit(questionsAtOnce)
	for i, right := range distinct {
		questions.Go(func() (err error) {
			granted[i], err = right.isGranted(ctx)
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

// RequireRights returns an error that names every missing right, and who lacks it.
func RequireRights(ctx context.Context, wanted []Right) error {
	missing, err := MissingRights(ctx, wanted)
	if err != nil || len(missing) == 0 {
		return err
	}
	byUser := map[string]sets.Set[string]{}
	for _, right := range missing {
		cluster := right.Collection.Cluster
		user := fmt.Sprintf("on the %s cluster, the user in %s may not", cluster.Name, cluster.credentials)
		byUser[user] = sets.New(right.String()).Union(byUser[user])
	}
	var sentences []string
	for _, user := range sets.List(sets.KeySet(byUser)) {
		sentences = append(sentences, user+" "+strings.Join(sets.List(byUser[user]), ", "))
	}
	return errors.New(strings.Join(sentences, "; ") + "; grant that with RBAC, or use another login")
}
