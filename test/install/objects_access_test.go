//go:build install

package install_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

type access = authorizationv1.ResourceAttributes

// allows asks the API server about a ServiceAccount, named as "namespace:name".
func (c cluster) allows(t *testing.T, account string, request access) bool {
	t.Helper()
	review := authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:               "system:serviceaccount:" + account,
		ResourceAttributes: &request,
	}}
	require.NoError(t, c.Create(t.Context(), &review))
	return review.Status.Allowed
}

// awaitAccess waits, because the authorizer learns of a change a moment after it is made.
func (c cluster) awaitAccess(t *testing.T, account string, request access) {
	t.Helper()
	await(t, fmt.Sprintf("%s to have %+v", account, request), func() bool { return c.allows(t, account, request) })
}

func getSecret(name string) access {
	return access{Verb: "get", Resource: "secrets", Namespace: sandbox.MemberNamespace, Name: name}
}

func evictIn(namespace string) access {
	return access{Verb: "delete", Group: sandbox.Group, Resource: "memberclusterannounces", Namespace: namespace}
}
