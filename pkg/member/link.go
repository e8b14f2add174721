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
	"github.com/multicluster-gc/mcgc/internal/kube"
	"github.com/multicluster-gc/mcgc/internal/recovery"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// link is a connection to the leader, and what the role reads there.
type link struct {
	route
	credentials credentials
	cluster     *kube.Cluster
	imports     mirror.Of[*antrea.Import]
	exports     mirror.Of[*antrea.Witness]
	heartbeat   *heartbeat
	policies    *policyWatch
	// faults is the cluster's count when the Secret was last read. mcgc may get the
	// Secret but not watch it, so a failed request is when it looks for a new token.
	faults uint64
}

type credentials struct {
	token, ca string
}

func (c credentials) config(way route) *rest.Config {
	return &rest.Config{Host: way.Server, BearerToken: c.token, TLSClientConfig: rest.TLSClientConfig{CAData: []byte(c.ca)}}
}

// Access is how a member reaches its leader.
type Access struct {
	// ClusterID is the member's, and Namespace Antrea's on the leader.
	ClusterID, Namespace string
	// Config always has the leader's address. It has the token and the CA unless SecretErr is set.
	Config    *rest.Config
	SecretErr error
}

// ErrNoSecret and ErrNoToken are the faults of a token Secret that could be asked for.
var (
	ErrNoSecret = errors.New("does not exist")
	ErrNoToken  = errors.New("has no key token")
)

// Access follows the ClusterSet to its Secret. It returns nil for a cluster that has no ClusterSet.
func (r *Role) Access(ctx context.Context) (*Access, error) {
	way, _, err := r.findRoute(ctx, mirror.Direct{}, &report.Report{})
	if err != nil || way == nil {
		return nil, err
	}
	secret, err := r.readSecret(ctx, way.Secret, r.secretOf(*way))
	return &Access{ClusterID: way.ClusterID, Namespace: way.LeaderNamespace, Config: secret.config(*way), SecretErr: err}, nil
}

// Leader connects to this member's leader. It returns Antrea's namespace there even with an error, as far as that is known.
func (r *Role) Leader(ctx context.Context) (_ *kube.Cluster, namespace string, _ error) {
	namespace = cmp.Or(r.options.LeaderNamespace, antrea.LeaderNamespace)
	way, _, err := r.findRoute(ctx, mirror.Direct{}, &report.Report{})
	if err != nil {
		return nil, namespace, err
	}
	if way == nil {
		return nil, namespace, fmt.Errorf("namespace %s has no ClusterSet", r.options.Namespace)
	}
	leader, err := r.connect(ctx, *way)
	if err != nil {
		return nil, way.LeaderNamespace, err
	}
	return leader.cluster, way.LeaderNamespace, nil
}

func (r *Role) secretOf(way route) string { return "Secret " + r.options.Namespace + "/" + way.Secret }

func (r *Role) newLink(leader *kube.Cluster, way route) *link {
	l := &link{
		route:     way,
		cluster:   leader,
		imports:   antrea.Imports(leader, way.LeaderNamespace),
		exports:   antrea.Witnesses(leader, way.LeaderNamespace, way.ClusterID),
		heartbeat: newHeartbeat(leader, way),
	}
	l.policies = &policyWatch{
		Comparer: recovery.Comparer{Policies: r.acnps.Collection, Leader: leader},
		policies: r.acnps,
		imports:  l.imports,
	}
	l.imports.NeedsNamespace = true
	l.imports.Advice.Missing = "check that the ClusterSet, or the --leader flags, name the leader and Antrea's namespace there"
	l.exports.Advice.Missing = l.imports.Advice.Missing
	return l
}

// connect returns the link for a route. While route and credentials are
// unchanged that is the same link, so its watches go on.
func (r *Role) connect(ctx context.Context, way route) (*link, error) {
	sameRoute := r.link != nil && r.link.route == way
	if shared := r.options.LeaderCluster; shared != nil && !sameRoute {
		return r.newLink(shared, way), nil
	} else if shared != nil {
		return r.link, nil
	}
	var faults uint64
	if sameRoute {
		if faults = r.link.cluster.Faults(); faults == r.link.faults {
			return r.link, nil
		}
	}

	var secret credentials
	config, origin := r.options.Leader, "the leader's kubeconfig"
	if config == nil {
		var err error
		origin = r.secretOf(way)
		if secret, err = r.readSecret(ctx, way.Secret, origin); err != nil {
			return nil, err
		}
		config = secret.config(way)
	}
	if sameRoute && r.link.credentials == secret {
		r.link.faults = faults
		return r.link, nil
	}

	leader, err := kube.Connect("leader", origin, config)
	if err != nil {
		return nil, err
	}
	if r.link != nil && r.link.cluster.Server == leader.Server { // a restore may come with a new token
		leader.History = r.link.cluster.History
	}
	fresh := r.newLink(leader, way)
	fresh.credentials = secret
	return fresh, nil
}

func (r *Role) readSecret(ctx context.Context, name, origin string) (credentials, error) {
	secrets := &kube.Collection{Resource: kube.Core("Secret", "secrets"), Cluster: r.cluster}
	secrets.Advice.Forbidden = "mcgc may read one Secret, so give it this name: with Helm, upgrade the release with it as " +
		"the value leaderSecret; with kustomize, put it under resourceNames in manifests/member/token/kustomization.yaml, " +
		"or in the setting leaderSecret, and apply the manifests again"
	// At a high -v, client-go logs the bodies of replies.
	unlogged := logr.NewContext(ctx, logr.Discard())
	var raw []byte
	err := kube.Retry(ctx, func() (err error) {
		raw, err = secrets.Get(unlogged, r.options.Namespace, name)
		return err
	})
	if kube.IsGone(err) {
		return credentials{}, fmt.Errorf("the ClusterSet names %s, which %w; create it with the leader's token and ca.crt, or pass --leader-kubeconfig", origin, ErrNoSecret)
	}
	if err != nil {
		return credentials{}, err
	}

	var secret corev1.Secret
	if err := json.Unmarshal(raw, &secret); err != nil {
		return credentials{}, fmt.Errorf("%s does not decode: %w", origin, err)
	}
	if len(secret.Data[corev1.ServiceAccountTokenKey]) == 0 {
		return credentials{}, fmt.Errorf("%s %w; copy it from this member's token Secret on the leader", origin, ErrNoToken)
	}
	return credentials{
		token: strings.TrimSpace(string(secret.Data[corev1.ServiceAccountTokenKey])),
		ca:    strings.TrimSpace(string(secret.Data[corev1.ServiceAccountRootCAKey])), // if empty, the system's roots are used
	}, nil
}
