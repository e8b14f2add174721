package sandbox

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// LeaderController plays the part of Antrea v2.7 on a leader: its admission
// webhook, and what its finalizers do. It makes no imports.
type LeaderController struct {
	// KeepsExports makes terminating exports linger.
	KeepsExports atomic.Bool
	// Idle leaves only the webhook at work.
	Idle atomic.Bool

	cluster       *Cluster
	webhook       *httptest.Server
	configuration Object
	stopLoop      context.CancelFunc
	loop          wait.Group
}

// StartLeaderController returns once the API server calls the webhook.
func (c *Cluster) StartLeaderController(ctx context.Context) (*LeaderController, error) {
	l := &LeaderController{cluster: c, webhook: httptest.NewUnstartedServer(&admission.Webhook{Handler: admission.HandlerFunc(admit)})}
	l.webhook.Config.ErrorLog = quiet
	l.webhook.StartTLS()
	l.configuration = New("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", "", "antrea-mc", fmt.Sprintf(`webhooks:
- name: validate.multicluster.antrea.io
  clientConfig: {url: %q, caBundle: %q}
  rules: [{apiGroups: [%s], apiVersions: [v1alpha1], operations: [CREATE, UPDATE, DELETE], resources: [memberclusterannounces, resourceexports]}]
  sideEffects: None
  admissionReviewVersions: [v1]`, l.webhook.URL, base64.StdEncoding.EncodeToString(certificateOf(l.webhook)), group))
	if err := c.Add(ctx, l.configuration); err != nil {
		return nil, err
	}
	var running context.Context
	running, l.stopLoop = context.WithCancel(ctx)
	l.loop.Start(func() { wait.UntilWithContext(running, l.finalize, 50*time.Millisecond) })
	return l, l.awaitWebhook(ctx, true)
}

// Crash ends the controller and leaves its webhook's configuration in place.
func (l *LeaderController) Crash() {
	l.stopLoop()
	l.loop.Wait()
	l.webhook.Close()
}

// Uninstall ends the controller, and removes its webhook.
func (l *LeaderController) Uninstall(ctx context.Context) error {
	l.Crash()
	return errors.Join(l.cluster.Purge(ctx, l.configuration), l.awaitWebhook(ctx, false))
}

const probeID = "webhook-probe"

func (l *LeaderController) awaitWebhook(ctx context.Context, active bool) error {
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := l.cluster.Add(ctx, NewAnnounce(probeID), client.DryRunAll)
		return (err != nil) == active, nil
	})
}

func admit(_ context.Context, request admission.Request) admission.Response {
	account, isMember := strings.CutPrefix(request.UserInfo.Username, "system:serviceaccount:"+LeaderNamespace+":")
	deleting := request.Operation == admissionv1.Delete
	var old unstructured.Unstructured
	switch {
	case strings.HasSuffix(request.Name, probeID):
		return admission.Denied("this is a probe")
	case request.Kind.Kind == Announces.Kind && deleting && isMember:
		return admission.Denied("a ServiceAccount of the leader's namespace may not delete an announce")
	case request.Kind.Kind == Announces.Kind && !deleting && request.UserInfo.Username != "admin":
		return admission.Denied("only its member and Antrea may write an announce")
	case deleting && isMember && (old.UnmarshalJSON(request.OldObject.Raw) != nil || Field(&old, "spec", "clusterID") != account):
		return admission.Denied("a member may delete its own exports only")
	}
	return admission.Allowed("")
}

// finalize ignores errors: it runs again in a moment.
func (l *LeaderController) finalize(ctx context.Context) {
	const release = `{"metadata":{"uid":%q,"finalizers":null}}`
	announces, _ := l.cluster.All(ctx, Announces)
	exports, err := l.cluster.All(ctx, Exports)
	if err != nil || l.Idle.Load() {
		return
	}
	for _, announce := range slices.DeleteFunc(announces, func(a Object) bool { return !Terminating(a) }) {
		err := Each(exports, func(export Object) error {
			if Field(export, "spec", "clusterID") != Field(announce, "clusterID") {
				return nil
			}
			return client.IgnoreNotFound(l.cluster.Delete(ctx, export.DeepCopy(), client.Preconditions{UID: new(export.GetUID())}))
		})
		if err == nil {
			_ = l.cluster.Merge(ctx, announce, fmt.Sprintf(release, announce.GetUID()))
		}
	}
	for _, export := range exports {
		if Terminating(export) && !l.KeepsExports.Load() {
			_ = l.cluster.Merge(ctx, export, fmt.Sprintf(release, export.GetUID()))
		}
	}
}
