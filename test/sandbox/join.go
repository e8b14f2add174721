package sandbox

import (
	"context"
	"encoding/base64"
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Token returns credentials for a ServiceAccount that exists.
func (c *Cluster) Token(ctx context.Context, namespace, name string) (*rest.Config, error) {
	const thirtyDays int64 = 30 * 24 * 60 * 60
	request := &authenticationv1.TokenRequest{
		Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(thirtyDays)},
	}
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
	if err := c.SubResource("token").Create(ctx, account, request); err != nil {
		return nil, err
	}
	config := rest.AnonymousClientConfig(c.Config)
	config.BearerToken = request.Status.Token
	return config, nil
}

// MemberRole is the Role on the leader that has a member's rights.
const MemberRole = "antrea-mc-member-cluster-role"

// Admit gives a member a ServiceAccount on the leader, with the rights that
// Antrea gives it, and returns its credentials.
func (c *Cluster) Admit(ctx context.Context, account string) (*rest.Config, error) {
	const rbac = "rbac.authorization.k8s.io/v1"
	rules := fmt.Sprintf(`rules:
- apiGroups: [%s]
  resources: [memberclusterannounces, resourceexports]
  verbs: [get, list, watch, create, update, patch, delete]
- {apiGroups: [%[1]s], resources: [resourceimports], verbs: [get, list, watch]}
- {apiGroups: [""], resources: [events], verbs: [create]}`, Group)
	binding := fmt.Sprintf(`roleRef: {kind: Role, name: %s}
subjects: [{kind: ServiceAccount, namespace: %s, name: %s}]`, MemberRole, LeaderNamespace, account)
	serviceAccount := New("v1", "ServiceAccount", LeaderNamespace, account, "")
	for _, object := range []Object{
		Namespace(LeaderNamespace),
		Annotated(serviceAccount, "multicluster.antrea.io/cluster-id", account),
		New(rbac, "Role", LeaderNamespace, MemberRole, rules),
		New(rbac, "RoleBinding", LeaderNamespace, account, binding),
	} {
		if err := c.Add(ctx, object); client.IgnoreAlreadyExists(err) != nil {
			return nil, err
		}
	}
	return c.Token(ctx, LeaderNamespace, account)
}

// TokenSecret returns the Secret with which a member reaches its leader.
func TokenSecret(leader *rest.Config) Object {
	encode := base64.StdEncoding.EncodeToString
	data := fmt.Sprintf("data: {token: %q, ca.crt: %q}", encode([]byte(leader.BearerToken)), encode(leader.CAData))
	return New("v1", "Secret", MemberNamespace, "leader-token", data)
}

// Join makes the cluster a member, in the way of whichever release's CRDs it has.
func (c *Cluster) Join(ctx context.Context, id string, leader *rest.Config) error {
	set := ClusterSet(MemberNamespace, id, leader.Host, "leader-token")
	for _, object := range []Object{TokenSecret(leader), set} {
		if err := c.Add(ctx, object); err != nil {
			return err
		}
	}
	// An old ClusterSet CRD has no such field, so the server has dropped it.
	if Field(set, "spec", "clusterID") == "" {
		return c.Add(ctx, IDClaim(id))
	}
	return nil
}
