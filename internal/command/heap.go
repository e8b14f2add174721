package command

import (
	"os"
	"runtime/debug"
)

// By how many percent the heap may grow between two collections. Most of it is a copy of the clusters that stays,
// for which Go's default would reserve as much again.
const (
	// growthInPod is for a role, which must fit into a Pod's memory.
	growthInPod = 25
	// growthInSurvey is for a command that reads a whole ClusterSet while a person waits.
	growthInSurvey = 50
)

// limitHeapGrowth sets GOGC, unless the user has.
func limitHeapGrowth(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}
