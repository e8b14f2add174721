package survey

import (
	"context"
	"errors"
	"time"

	"github.com/golang-jwt/jwt/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// Fault is what came of trying a member's way to its leader from here.
type Fault int

// The faults. With Untried, the Secret could not be read.
const (
	Sound Fault = iota
	Untried
	NoSecret
	NoToken
	Unreachable
	Untrusted
	Refused
	Forbidden
)

// Link is a member's way to its leader.
type Link struct {
	Server, Namespace string
	Fault             Fault
	Err               error
	Token             Token
	// SameCA is set if the Secret has the CA of the leader's own context.
	SameCA bool

	config  *rest.Config
	cluster *kube.Cluster
	// announces are some that the token has shown, whose UIDs identify the leader.
	announces []*antrea.Announce
}

// Token is what a token says of itself, unverified. What it does not say is zero.
type Token struct {
	// Namespace is that of the Account.
	Namespace  string
	Account    string
	AccountUID types.UID
	Expires    time.Time
}

// claims has both forms: that of a requested token, and that of one from a Secret.
type claims struct {
	jwt.RegisteredClaims
	Bound struct {
		Namespace string `json:"namespace"`
		Account   struct {
			Name string    `json:"name"`
			UID  types.UID `json:"uid"`
		} `json:"serviceaccount"`
	} `json:"kubernetes.io"`
	Namespace  string    `json:"kubernetes.io/serviceaccount/namespace"`
	Account    string    `json:"kubernetes.io/serviceaccount/service-account.name"`
	AccountUID types.UID `json:"kubernetes.io/serviceaccount/service-account.uid"`
}

func parseToken(text string) (token Token) {
	var said claims
	if _, _, err := jwt.NewParser().ParseUnverified(text, &said); err != nil {
		return token // it need not be a JWT
	}
	token = Token{Namespace: said.Namespace, Account: said.Account, AccountUID: said.AccountUID}
	if token.Account == "" {
		bound := said.Bound
		token = Token{Namespace: bound.Namespace, Account: bound.Account.Name, AccountUID: bound.Account.UID}
	}
	if said.ExpiresAt != nil {
		token.Expires = said.ExpiresAt.Time
	}
	return token
}

// tryLink tries a member's way to its leader. It sends the token only to the address that the member sends it to.
func tryLink(ctx context.Context, access *member.Access, secret string) Link {
	link := Link{
		Server:    access.Config.Host,
		Namespace: access.Namespace,
		Token:     parseToken(access.Config.BearerToken),
		config:    access.Config,
	}
	if access.SecretErr != nil {
		link.Err = access.SecretErr
		link.Fault = secretFault(link.Err)
		return link
	}

	link.cluster, link.Err = kube.Connect(leader.Name, secret, access.Config)
	if link.Err != nil {
		link.Fault = configFault(access.Config)
		return link
	}

	link.Server = link.cluster.Server
	link.announces, link.Err = readAnnounces(ctx, link.cluster, access)
	link.Fault = requestFault(link.Err)
	return link
}

// readAnnounces returns the member's own announce, or all announces if it has none.
func readAnnounces(ctx context.Context, cluster *kube.Cluster, access *member.Access) ([]*antrea.Announce, error) {
	if err := cluster.Reach(ctx, firstContact); err != nil {
		return nil, err
	}
	own, err := list(ctx, antrea.OneAnnounce(cluster, access.Namespace, antrea.AnnounceName(access.ClusterID)))
	if err != nil || len(own) > 0 {
		return own, err
	}
	return list(ctx, antrea.Announces(cluster, access.Namespace))
}

func secretFault(err error) Fault {
	switch {
	case errors.Is(err, member.ErrNoSecret):
		return NoSecret
	case errors.Is(err, member.ErrNoToken):
		return NoToken
	}
	return Untried
}

// configFault is the fault of a config from which no client can be made.
func configFault(config *rest.Config) Fault {
	if len(config.CAData) > 0 && parsesWithoutCA(config) {
		return Untrusted
	}
	return Unreachable
}

func requestFault(err error) Fault {
	switch {
	case kube.IsUntrusted(err):
		return Untrusted
	case apierrors.IsUnauthorized(err):
		return Refused
	case apierrors.IsForbidden(err):
		return Forbidden
	case err != nil:
		return Unreachable
	}
	return Sound
}

// parsesWithoutCA tells a CA that is no certificate from an address that is no URL.
func parsesWithoutCA(config *rest.Config) bool {
	_, err := kube.Connect(leader.Name, "", &rest.Config{Host: config.Host})
	return err == nil
}
