package antrea

import (
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/utils/ptr"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// exportWebhookPath came with v2.7, as did the need for AccountMark. No object on the leader states its version.
const exportWebhookPath = "/validate-multicluster-crd-antrea-io-v1alpha1-resourceexport"

// Webhook is a ValidatingWebhookConfiguration.
type Webhook struct {
	kube.Meta
	// BindsIDs is set if it is that of a leader which ties each ServiceAccount to one member.
	BindsIDs bool
}

// Webhooks is the ValidatingWebhookConfigurations of the leader.
func Webhooks(leader *kube.Cluster) mirror.Of[*Webhook] {
	resource := kube.Resource{
		Group:    admissionv1.GroupName,
		Kind:     "ValidatingWebhookConfiguration",
		Plural:   "validatingwebhookconfigurations",
		Versions: []string{"v1"},
	}
	return mirror.Define(kube.Collection{Resource: resource, Cluster: leader}, trimWebhook)
}

func trimWebhook(full *admissionv1.ValidatingWebhookConfiguration) *Webhook {
	return &Webhook{Meta: kube.MetaOf(&full.ObjectMeta), BindsIDs: slices.ContainsFunc(full.Webhooks, validatesExports)}
}

func validatesExports(webhook admissionv1.ValidatingWebhook) bool {
	address := ptr.Deref(webhook.ClientConfig.URL, "")
	if service := webhook.ClientConfig.Service; service != nil {
		address = ptr.Deref(service.Path, "")
	}
	return strings.HasSuffix(address, exportWebhookPath)
}
