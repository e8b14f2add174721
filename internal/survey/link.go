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
	"github.com/multicluster-gc/mcgc/internal/kube"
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
		token = Token{Namespace: said.Bound.Namespace, Account: said.Bound.Account.Name, AccountUID: said.Bound.Account.UID}
	}
	if said.ExpiresAt != nil {
		token.Expires = said.ExpiresAt.Time
	}
	return token
}

// try sends the token only to the address that the member sends it to.
func try(ctx context.Context, access *member.Access, secret string) Link {
	link := Link{Server: access.Config.Host, Namespace: access.Namespace, Token: parseToken(access.Config.BearerToken), config: access.Config}
	if link.Err = access.SecretErr; link.Err != nil {
		switch link.Fault = Untried; {
		case errors.Is(link.Err, member.ErrNoSecret):
			link.Fault = NoSecret
		case errors.Is(link.Err, member.ErrNoToken):
			link.Fault = NoToken
		}
		return link
	}

	if link.cluster, link.Err = kube.Connect(leader.Name, secret, access.Config); link.Err != nil {
		if link.Fault = Unreachable; len(access.Config.CAData) > 0 && parsesWithoutCA(access.Config) {
			link.Fault = Untrusted
		}
		return link
	}
	if link.Server, link.Err = link.cluster.Server, link.cluster.Reach(ctx, firstContact); link.Err == nil {
		link.announces, link.Err = list(ctx, antrea.OneAnnounce(link.cluster, link.Namespace, antrea.AnnounceName(access.ClusterID)))
	}
	if link.Err == nil && len(link.announces) == 0 {
		link.announces, link.Err = list(ctx, antrea.Announces(link.cluster, link.Namespace))
	}
	switch {
	case kube.IsUntrusted(link.Err):
		link.Fault = Untrusted
	case apierrors.IsUnauthorized(link.Err):
		link.Fault = Refused
	case apierrors.IsForbidden(link.Err):
		link.Fault = Forbidden
	case link.Err != nil:
		link.Fault = Unreachable
	}
	return link
}

// parsesWithoutCA tells a CA that is no certificate from an address that is no URL.
func parsesWithoutCA(config *rest.Config) bool {
	_, err := kube.Connect(leader.Name, "", &rest.Config{Host: config.Host})
	return err == nil
}
