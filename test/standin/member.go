package standin

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// member is a member's controller.
type member struct {
	cluster  *sandbox.Cluster
	settings Settings
	// leader, id and serverAndSecret come from the ClusterSet as it was at the start.
	leader          *sandbox.Cluster
	id              string
	serverAndSecret string
	// stalled is set for good once the ClusterSet names another leader or Secret.
	stalled bool

	exporter
	importer
	gatewayState
}

// RunMember plays a member's controller until the context ends.
func RunMember(ctx context.Context, cluster *sandbox.Cluster, settings Settings) {
	var m *member
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		sets, err := cluster.All(ctx, sandbox.ClusterSets)
		if err != nil {
			return
		}
		switch {
		case len(sets) == 0 && m != nil:
			m.leave(ctx)
			m = nil
		case len(sets) == 0: // The cluster has not joined a ClusterSet.
		case m == nil:
			m, _ = join(ctx, cluster, settings, sets[0]) // While m stays nil, the next poll tries again.
		default:
			m.reconcile(ctx, sets[0])
		}
	}, pollInterval)
}

func leaderOf(set sandbox.Object) (server, secret string) {
	leaders, _, _ := unstructured.NestedSlice(set.Object, "spec", "leaders")
	first := &unstructured.Unstructured{Object: leaders[0].(map[string]any)}
	return sandbox.Field(first, "server"), sandbox.Field(first, "secret")
}

func join(ctx context.Context, cluster *sandbox.Cluster, settings Settings, set sandbox.Object) (*member, error) {
	if sandbox.Field(set, "spec", "namespace") != sandbox.LeaderNamespace {
		return nil, errors.New("its token has no rights in that namespace")
	}
	server, name := leaderOf(set)
	var secret corev1.Secret
	if err := cluster.Get(ctx, types.NamespacedName{Namespace: set.GetNamespace(), Name: name}, &secret); err != nil {
		return nil, err
	}
	leaderConfig := &rest.Config{
		Host:            server,
		BearerToken:     string(secret.Data["token"]),
		TLSClientConfig: rest.TLSClientConfig{CAData: secret.Data["ca.crt"]},
		QPS:             -1,
	}
	m := &member{
		cluster:         cluster,
		settings:        settings,
		leader:          &sandbox.Cluster{Config: leaderConfig},
		id:              sandbox.Field(set, "spec", "clusterID"),
		serverAndSecret: server + name,
	}
	if err := m.leader.Rediscover(); err != nil {
		return nil, err
	}
	return m, errors.Join(m.markExistingAsSeen(ctx), m.deleteOrphanedPolicies(ctx))
}

func (m *member) reconcile(ctx context.Context, set sandbox.Object) {
	server, secret := leaderOf(set)
	if server+secret != m.serverAndSecret {
		m.stalled = true
	}
	if !m.stalled {
		if err := m.heartbeat(ctx); err != nil {
			m.wasCutOff = true
			return
		}
		m.importChanges(ctx)
	}
	becameReady := m.becomeReady(ctx, set)
	m.exportChanges(ctx, becameReady)
}

func (m *member) heartbeat(ctx context.Context) error {
	announce := sandbox.Finalized(sandbox.NewAnnounce(m.id))
	err := m.leader.Touch(ctx, announce, time.Now().Truncate(time.Second))
	if apierrors.IsNotFound(err) {
		return m.leader.Add(ctx, announce, sandbox.Antrea)
	}
	return err
}

// becomeReady marks the ClusterSet as ready, and reports whether that was a change.
func (m *member) becomeReady(ctx context.Context, set sandbox.Object) bool {
	if sandbox.Ready(set) {
		return false
	}
	now := time.Now().UTC().Format(time.RFC3339)
	patch := fmt.Sprintf(`{"status":{"conditions":[{"type":"Ready","status":"True","lastTransitionTime":%q}]}}`, now)
	err := m.cluster.Status().Patch(ctx, set, client.RawPatch(types.MergePatchType, []byte(patch)))
	return err == nil
}

func (m *member) leave(ctx context.Context) {
	_ = m.leader.Delete(ctx, sandbox.NewAnnounce(m.id))
	m.dropImports(ctx, nil)
	_ = m.cluster.DeleteAllOf(ctx, sandbox.Gateway(""), client.InNamespace(sandbox.MemberNamespace))
}
