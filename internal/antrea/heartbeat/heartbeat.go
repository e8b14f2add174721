// Package heartbeat answers "is this member heard?" for both roles and for check.
package heartbeat

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

const (
	// LateAfter is the silence at which a member has missed one heartbeat.
	LateAfter = antrea.HeartbeatInterval + 3*time.Second
	// SilentAfter is the silence at which a member no longer counts as heard.
	SilentAfter = 3 * antrea.HeartbeatInterval
)

// IsHeard reports whether a member counts as heard after so long a silence.
func IsHeard(silence time.Duration) bool { return silence < SilentAfter }

// IsLate reports whether a member has missed a heartbeat after so long a silence.
func IsLate(silence time.Duration) bool { return silence >= LateAfter }
