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

// ConnectionState is what came of trying a member's connection to its leader from this machine.
type ConnectionState int

// The states of a connection. Connected must be the least, since members are sorted by state to put those first.
const (
	// Connected means that the leader has accepted the member's token.
	Connected ConnectionState = iota
	// Untried means that the member's Secret could not be read.
	Untried
	// NoSecret means that the Secret which the member's ClusterSet names does not exist.
	NoSecret
	// NoToken means that the Secret has no token.
	NoToken
	// Unreachable means that the address is no URL, or that the request failed in another way than those below.
	Unreachable
	// Untrusted means that the Secret's CA is no certificate, or does not pass the server's.
	Untrusted
	// Misnamed means that the Secret's CA passes the server's certificate, which lacks the address in the ClusterSet.
	Misnamed
	// Unauthorized means that the leader does not accept the token.
	Unauthorized
	// Forbidden means that the token has no right to read the announces.
	Forbidden
)

// Connection is a member's connection to its leader.
type Connection struct {
	Server, Namespace string
	State             ConnectionState
	Err               error
	Token             Token
	// SameCA is set if the Secret has the CA of the leader's own context.
	SameCA bool
	// CertificateNames are the names and addresses that the certificate of a Misnamed server does have.
	CertificateNames []string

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

// tryConnection tries a member's connection to its leader.
// It sends the token only to the address that the member sends it to.
func tryConnection(ctx context.Context, access *member.Access, secret string) Connection {
	conn := untriedConnection(access)
	if conn.Err != nil {
		return conn
	}

	conn.cluster, conn.Err = connect(kube.ReadOnly(), leader.Name, secret, access.Config)
	if conn.Err != nil {
		conn.State = configState(access.Config)
		return conn
	}

	conn.Server = conn.cluster.Server
	announces, err := readAnnounces(ctx, conn.cluster, access)
	conn.announces = announces
	conn.record(err)
	return conn
}

// untriedConnection has what the member's ClusterSet and Secret say.
func untriedConnection(access *member.Access) Connection {
	return Connection{
		Server:    access.Config.Host,
		Namespace: access.Namespace,
		State:     secretState(access.SecretErr),
		Err:       access.SecretErr,
		Token:     parseToken(access.Config.BearerToken),
		config:    access.Config,
	}
}

// record takes the result of a request with the member's token.
func (c *Connection) record(err error) {
	c.Err = err
	c.State = requestState(err)
	if names, onlyLacksAddress := otherNames(err, c.config.CAData); onlyLacksAddress {
		c.State = Misnamed
		c.CertificateNames = names
	}
}

// readAnnounces returns the member's own announce, or all announces if it has none.
func readAnnounces(ctx context.Context, cluster *kube.Cluster, access *member.Access) ([]*antrea.Announce, error) {
	if err := cluster.Reach(ctx, reachTimeout); err != nil {
		return nil, err
	}
	own, err := list(ctx, antrea.OneAnnounce(cluster, access.Namespace, antrea.AnnounceName(access.ClusterID)))
	if err != nil || len(own) > 0 {
		return own, err
	}
	return list(ctx, antrea.Announces(cluster, access.Namespace))
}

func secretState(err error) ConnectionState {
	switch {
	case errors.Is(err, member.ErrNoSecret):
		return NoSecret
	case errors.Is(err, member.ErrNoToken):
		return NoToken
	}
	return Untried
}

// configState says why no client can be made from a config.
func configState(config *rest.Config) ConnectionState {
	if len(config.CAData) > 0 && parsesWithoutCA(config) {
		return Untrusted
	}
	return Unreachable
}

func requestState(err error) ConnectionState {
	switch {
	case kube.IsUntrusted(err):
		return Untrusted
	case apierrors.IsUnauthorized(err):
		return Unauthorized
	case apierrors.IsForbidden(err):
		return Forbidden
	case err != nil:
		return Unreachable
	}
	return Connected
}

// parsesWithoutCA tells a CA that is no certificate from an address that is no URL.
func parsesWithoutCA(config *rest.Config) bool {
	_, err := kube.ReadOnly().Connect(leader.Name, "", &rest.Config{Host: config.Host})
	return err == nil
}
