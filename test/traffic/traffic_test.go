//go:build traffic

package traffic

import "testing"

// TestTraffic shares one ClusterSet among its subtests, since that takes a minute to start.
// Each leaves it healthy, and each can run alone.
func TestTraffic(t *testing.T) {
	w := startWorld(t)
	w.installByReadme(t, w.Sites()...)

	// These have mcgc as the README installs it, with no further value.
	w.Run("a healthy ClusterSet raises no alarm", w.testNoAlarm)
	w.Run("both roles collect garbage", w.testGarbage)
	w.Run("the Pods are confined", w.testConfinement)
	w.Run("west dies and returns", w.testDeath)
	w.Run("both members export one outside address", w.testSharedAddress)
	w.Run("the Pods of a drained member are replaced", w.testDrainedPodsRoll)
	w.Run("the only Pod of a drained member is replaced", w.testOnlyPodIsReplaced)
	w.Run("the Pods of the cover are replaced", w.testCoverRolls)
	w.Run("the leader role is removed during a drain", w.testLeaderRoleIsRemoved)

	// These change how it is installed.
	w.Run("a rollout", w.testRollout)
	w.Run("the holder of the Lease is killed", w.testHolderIsKilled)
	w.Run("a clean stop", w.testCleanStop)
	w.Run("an upgrade with Helm", w.testHelmUpgrade)
	w.Run("an upgrade with kustomize", w.testKustomizeUpgrade)
	w.Run("the Jobs collect garbage", w.testJobs)
	w.Run("the kustomize manifests collect garbage", w.testKustomize)
	w.Run("a token is rotated", w.testTokenRotation)
}
