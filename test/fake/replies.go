package fake

import (
	"encoding/json"
	"net/http"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Refusals, as an API server words them.
var (
	Forbidden   = Refusal(http.StatusForbidden, metav1.StatusReasonForbidden, "RBAC says no")
	Denied      = Refusal(http.StatusForbidden, "", `admission webhook "antrea" denied the request: no`)
	WebhookDown = Refusal(http.StatusInternalServerError, metav1.StatusReasonInternalError,
		`Internal error occurred: failed calling webhook "antrea"`)
)

// Refusal is an API server's error reply.
func Refusal(code int32, reason metav1.StatusReason, message string) *apierrors.StatusError {
	status := metav1.Status{Status: metav1.StatusFailure, Code: code, Reason: reason, Message: message}
	return &apierrors.StatusError{ErrStatus: status}
}

// Fail writes an error reply.
func Fail(w http.ResponseWriter, refusal *apierrors.StatusError) {
	status := refusal.ErrStatus
	status.APIVersion = "v1"
	status.Kind = "Status"
	reply(w, int(status.Code), status)
}

func reply[T any](w http.ResponseWriter, code int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(code)
	_ = json.NewEncoder(w).Encode(body) // a recorder does not fail
}
