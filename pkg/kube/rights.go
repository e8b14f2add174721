package kube

import (
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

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

// IsGranted asks the server, which stores nothing for that. It says nothing of admission webhooks.
func (r Right) IsGranted(ctx context.Context) (bool, error) {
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
