package sandbox

import (
	"encoding/base64"
	"fmt"
	"strings"
)

// LeaderWebhook returns a Validating or Mutating webhook configuration with the
// labels by which Antrea's leader controller knows its own.
func LeaderWebhook(kind, name, url string, ca []byte, resources ...string) Object {
	operations := map[string]string{"Validating": "CREATE, UPDATE, DELETE", "Mutating": "CREATE, UPDATE"}[kind]
	webhooks := fmt.Sprintf(`webhooks:
- name: %s.multicluster.antrea.io
  clientConfig: {url: %q, caBundle: %q}
  rules: [{apiGroups: [%s], apiVersions: [v1alpha1], operations: [%s], resources: [%s]}]
  sideEffects: None
  admissionReviewVersions: [v1]`,
		name, url, base64.StdEncoding.EncodeToString(ca), Group, operations, strings.Join(resources, ", "))
	configuration := New("admissionregistration.k8s.io/v1", kind+"WebhookConfiguration", "", name, webhooks)
	configuration.SetLabels(map[string]string{
		"app":       "antrea",
		"role":      "leader",
		"served-by": "antrea-mc-controller",
		"served-in": LeaderNamespace,
	})
	return configuration
}

// WithoutDeletes narrows a webhook configuration to creates and updates.
func WithoutDeletes(configuration Object) Object {
	webhooks := strings.Replace(JSON(configuration, "webhooks"), `,"DELETE"`, "", 1)
	return With(configuration, "webhooks: "+webhooks)
}

// DeletionPolicy returns an admission policy, and its binding, that refuse to let an export be deleted.
func DeletionPolicy(export Object) []Object {
	const admission = "admissionregistration.k8s.io/v1"
	policy := fmt.Sprintf(`spec:
  matchConstraints:
    resourceRules: [{apiGroups: [%s], apiVersions: [v1alpha1], operations: [DELETE], resources: [resourceexports]}]
  validations: [{expression: "oldObject.metadata.name != '%s'", message: audit says no}]`, Group, export.GetName())
	const binding = "spec: {policyName: audit, validationActions: [Deny]}"
	return []Object{
		New(admission, "ValidatingAdmissionPolicy", "", "audit", policy),
		New(admission, "ValidatingAdmissionPolicyBinding", "", "audit", binding),
	}
}
