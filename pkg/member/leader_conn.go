package member

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/recovery"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// leaderConn is a connection to the leader, and what the role reads there.
type leaderConn struct {
	leaderRoute
	credentials credentials
	cluster     *kube.Cluster
	imports     mirror.Of[*antrea.Import]
	exports     mirror.Of[*antrea.RemoteExport]
	heartbeat   *ownHeartbeat
	policies    *policyWatch
	duplicate   *duplicateWatch
	// counterWasLower is what the last look found, once it had listed the announce afresh.
	counterWasLower bool
	// faults is the cluster's count of failed requests when the Secret was last read. mcgc may get the Secret but
	// not watch it, so it looks for a new token whenever a request has failed.
	faults uint64
}

type credentials struct {
	token, ca string
}

func (c credentials) config(route leaderRoute) *rest.Config {
	return &rest.Config{
		Host:            route.Server,
		BearerToken:     c.token,
		TLSClientConfig: rest.TLSClientConfig{CAData: []byte(c.ca)},
	}
}

// Access is how a member reaches its leader.
type Access struct {
	// ClusterID is the member's, and Namespace Antrea's on the leader.
	ClusterID, Namespace string
	// Config always has the leader's address. It has the token and the CA unless SecretErr is set.
	Config    *rest.Config
	SecretErr error
	// ClusterSet is nil if only the options name the leader.
	ClusterSet *antrea.ClusterSet
}

// ErrNoSecret and ErrNoToken are the faults of a token Secret that could be asked for.
var (
	ErrNoSecret = errors.New("does not exist")
	ErrNoToken  = errors.New("has no key token")
)

// Access follows the ClusterSet to its Secret. It returns nil for a cluster that has no ClusterSet.
func (r *Role) Access(ctx context.Context) (*Access, error) {
	route, view, err := r.findRoute(ctx, mirror.Direct{}, &report.Report{})
	if err != nil || route == nil {
		return nil, err
	}
	set, _ := r.ownClusterSet(view) // findRoute has already dealt with the error
	secret, err := r.readSecret(ctx, route.Secret, r.secretOf(*route))
	return &Access{
		ClusterSet: set,
		ClusterID:  route.ClusterID,
		Namespace:  route.LeaderNamespace,
		Config:     secret.config(*route),
		SecretErr:  err,
	}, nil
}

// Leader connects to this member's leader. It returns Antrea's namespace there even with an error, as far as that
// is known.
func (r *Role) Leader(ctx context.Context) (_ *kube.Cluster, namespace string, _ error) {
	namespace = cmp.Or(r.options.LeaderNamespace, antrea.LeaderNamespace)
	route, _, err := r.findRoute(ctx, mirror.Direct{}, &report.Report{})
	if err != nil {
		return nil, namespace, err
	}
	if route == nil {
		return nil, namespace, fmt.Errorf("namespace %s has no ClusterSet", r.options.Namespace)
	}
	leader, err := r.connect(ctx, *route)
	if err != nil {
		return nil, route.LeaderNamespace, err
	}
	return leader.cluster, route.LeaderNamespace, nil
}

func (r *Role) secretOf(route leaderRoute) string {
	return "Secret " + r.options.Namespace + "/" + route.Secret
}

func (r *Role) newLeaderConn(leader *kube.Cluster, route leaderRoute) *leaderConn {
	l := &leaderConn{
		leaderRoute: route,
		cluster:     leader,
		imports:     antrea.Imports(leader, route.LeaderNamespace),
		exports:     antrea.RemoteExports(leader, route.LeaderNamespace, route.ClusterID),
		heartbeat:   newOwnHeartbeat(leader, route),
	}
	l.policies = &policyWatch{
		Comparer: recovery.Comparer{Policies: r.acnps.Collection, Leader: leader},
		policies: r.acnps,
		imports:  l.imports,
	}
	l.duplicate = &duplicateWatch{}
	l.heartbeat.announces.Watched = l.duplicate.noteAnnounce
	l.imports.NeedsNamespace = true
	l.imports.Advice.Missing = "check that the ClusterSet, or the --leader flags, " +
		"name the leader and Antrea's namespace there"
	l.exports.Advice.Missing = l.imports.Advice.Missing
	return l
}

// connect returns the connection for a route. While the route and the credentials are unchanged it returns the
// same one, so that its watches go on.
func (r *Role) connect(ctx context.Context, route leaderRoute) (*leaderConn, error) {
	sameRoute := r.leaderConn != nil && r.leaderConn.leaderRoute == route
	if shared := r.options.LeaderCluster; shared != nil {
		if !sameRoute {
			return r.newLeaderConn(shared, route), nil
		}
		return r.leaderConn, nil
	}
	var faults uint64
	if sameRoute {
		faults = r.leaderConn.cluster.Faults()
		if faults == r.leaderConn.faults {
			return r.leaderConn, nil
		}
	}

	var secret credentials
	config := r.options.Leader
	origin := "the leader's kubeconfig"
	if config == nil {
		var err error
		origin = r.secretOf(route)
		secret, err = r.readSecret(ctx, route.Secret, origin)
		if err != nil {
			return nil, err
		}
		config = secret.config(route)
	}
	if sameRoute && r.leaderConn.credentials == secret {
		r.leaderConn.faults = faults
		return r.leaderConn, nil
	}

	leader, err := r.cluster.Mode().Connect("leader", origin, config)
	if err != nil {
		return nil, err
	}
	leader.RequestTimeout = cmp.Or(leader.RequestTimeout, r.cluster.RequestTimeout)
	if r.leaderConn != nil && r.leaderConn.cluster.Server == leader.Server { // a restore may come with a new token
		leader.Revisions = r.leaderConn.cluster.Revisions
	}
	fresh := r.newLeaderConn(leader, route)
	fresh.credentials = secret
	return fresh, nil
}

func (r *Role) readSecret(ctx context.Context, name, origin string) (credentials, error) {
	secrets := &kube.Collection{Resource: kube.Core("Secret", "secrets"), Cluster: r.cluster}
	secrets.Advice.Forbidden = "mcgc may read one Secret, so give it this name: " +
		"with Helm, upgrade the release with it as the value leaderSecret; " +
		"with kustomize, put it under resourceNames in manifests/member/token/kustomization.yaml, " +
		"or in the setting leaderSecret, and apply the manifests again"
	// At a high -v, client-go logs the bodies of replies.
	unlogged := logr.NewContext(ctx, logr.Discard())
	var raw []byte
	err := kube.Retry(ctx, func() (err error) {
		raw, err = secrets.Get(unlogged, r.options.Namespace, name)
		return err
	})
	if kube.IsGone(err) {
		return credentials{}, fmt.Errorf("the ClusterSet names %s, which %w; "+
			"create it with the leader's token and ca.crt, or pass --leader-kubeconfig", origin, ErrNoSecret)
	}
	if err != nil {
		return credentials{}, err
	}

	var secret corev1.Secret
	if err := json.Unmarshal(raw, &secret); err != nil {
		return credentials{}, fmt.Errorf("%s does not decode: %w", origin, err)
	}
	if len(secret.Data[corev1.ServiceAccountTokenKey]) == 0 {
		return credentials{}, fmt.Errorf("%s %w; copy it from this member's token Secret on the leader",
			origin, ErrNoToken)
	}
	return credentials{
		token: strings.TrimSpace(string(secret.Data[corev1.ServiceAccountTokenKey])),
		// If the CA is empty, the system's roots are used.
		ca: strings.TrimSpace(string(secret.Data[corev1.ServiceAccountRootCAKey])),
	}, nil
}
