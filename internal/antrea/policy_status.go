package antrea

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// PolicyStatus is what antrea-controller says of a policy on a member.
type PolicyStatus struct {
	// Fault says how the policy is not in force, or is empty if it is. It follows "it" in a sentence.
	Fault string
	// IsUnderWay is set if Antrea has not given up, so that the fault may end by itself.
	IsUnderWay bool
}

type policyStatusJSON struct {
	Phase      string `json:"phase"`
	Generation int64  `json:"observedGeneration"`
	Realized   int    `json:"currentNodesRealized"`
	Desired    int    `json:"desiredNodesRealized"`
	Conditions []struct {
		Type    string                 `json:"type"`
		Status  metav1.ConditionStatus `json:"status"`
		Message string                 `json:"message"`
	} `json:"conditions"`
}

// policyStatusIn returns nil for a policy that has none.
func policyStatusIn(meta *metav1.ObjectMeta, raw json.RawMessage) *PolicyStatus {
	status := orZero(parse[policyStatusJSON](raw))
	onNodes := fmt.Sprintf("is in force on %d of %d Nodes", status.Realized, status.Desired)
	complaint, hasComplaint := status.complaint()
	isOfEarlierSpec := status.Generation > 0 && status.Generation < meta.Generation

	switch {
	case status.Phase == "":
		return nil
	case isOfEarlierSpec:
		return &PolicyStatus{Fault: "has changed, and antrea-controller has yet to see that", IsUnderWay: true}
	case status.Phase == "Failed", hasComplaint:
		return &PolicyStatus{Fault: "has failed, and " + onNodes + complaint}
	case status.Phase != "Realized", status.Realized < status.Desired:
		return &PolicyStatus{Fault: fmt.Sprintf("is still %.20s, and %s", status.Phase, onNodes), IsUnderWay: true}
	}
	return &PolicyStatus{}
}

// complaint returns the message of a condition that tells of a failure, in brackets.
func (s *policyStatusJSON) complaint() (message string, exists bool) {
	for _, condition := range s.Conditions {
		isUnrealizable := condition.Type == "Realizable" && condition.Status == metav1.ConditionFalse
		hasFailed := condition.Type == "RealizationFailure" && condition.Status == metav1.ConditionTrue
		if isUnrealizable || hasFailed {
			return fmt.Sprintf(" (%.300s)", condition.Message), true
		}
	}
	return "", false
}
