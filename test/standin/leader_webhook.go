package standin

import (
	"context"
	"net/http/httptest"
	"strings"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const probeID = "webhook-probe"

func (l *Leader) serveWebhook(ctx context.Context) error {
	l.webhook = httptest.NewUnstartedServer(&admission.Webhook{Handler: admission.HandlerFunc(l.admit)})
	l.webhook.Config.ErrorLog = sandbox.Quiet
	l.webhook.StartTLS()
	if err := upsert(ctx, l.cluster, l.configuration()); err != nil {
		return err
	}
	return l.awaitWebhook(ctx, true)
}

func (l *Leader) configuration() sandbox.Object {
	url := l.webhook.URL + sandbox.ExportWebhookPath
	ca := sandbox.CertificateOf(l.webhook)
	return sandbox.LeaderWebhook("Validating", "antrea-mc", url, ca, "memberclusterannounces", "resourceexports")
}

// awaitWebhook waits until the API server calls the webhook, or no longer does.
// It finds out by a dry run of a request that the webhook always denies.
func (l *Leader) awaitWebhook(ctx context.Context, active bool) error {
	probe := func(ctx context.Context) (bool, error) {
		err := l.cluster.Add(ctx, sandbox.NewAnnounce(probeID), client.DryRunAll)
		if !active {
			return err == nil, nil
		}
		return err != nil && strings.Contains(err.Error(), "denied"), nil
	}
	return wait.PollUntilContextTimeout(ctx, 20*time.Millisecond, time.Minute, true, probe)
}

// admit lets the user "admin" stand in for Antrea and for any member.
func (l *Leader) admit(ctx context.Context, request admission.Request) admission.Response {
	const memberPrefix = "system:serviceaccount:" + sandbox.LeaderNamespace + ":"
	account, isMember := strings.CutPrefix(request.UserInfo.Username, memberPrefix)
	isAnnounce := request.Kind.Kind == sandbox.Announces.Kind
	deleting := request.Operation == admissionv1.Delete
	id := ""
	if isMember && (isAnnounce || deleting) {
		id = l.clusterIDOf(ctx, account)
	}
	isOwnAnnounce := isAnnounce && isMember && request.Name == sandbox.NewAnnounce(id).GetName()
	switch {
	case strings.HasSuffix(request.Name, probeID):
		return admission.Denied("this is a probe")
	case isOwnAnnounce:
		return admission.Allowed("")
	case isAnnounce && deleting && isMember:
		return admission.Denied("a ServiceAccount of the leader's namespace may delete its own announce only")
	case isAnnounce && !deleting && request.UserInfo.Username != "admin":
		return admission.Denied("only its member and Antrea may write an announce")
	case deleting && isMember && !isExportOf(id, request.OldObject.Raw):
		return admission.Denied("a member may delete its own exports only")
	}
	return admission.Allowed("")
}

func isExportOf(clusterID string, exportJSON []byte) bool {
	var export unstructured.Unstructured
	if err := export.UnmarshalJSON(exportJSON); err != nil {
		return false
	}
	return sandbox.Field(&export, "spec", "clusterID") == clusterID
}

// clusterIDOf is empty for a ServiceAccount that is not marked for a member.
func (l *Leader) clusterIDOf(ctx context.Context, name string) string {
	account, _ := l.cluster.Current(ctx, sandbox.New("v1", "ServiceAccount", sandbox.LeaderNamespace, name, ""))
	if account == nil {
		return ""
	}
	return account.GetAnnotations()["multicluster.antrea.io/cluster-id"]
}
