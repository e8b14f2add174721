package cli

import (
	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/command"
)

func newRepair() *definition {
	d := define("repair [--contexts A,B,C | --all-contexts]", "Set a ClusterSet right: mcgc repair --all-contexts")
	d.Long = `Set a ClusterSet right. It shows each change, and asks first.

It repairs what is missing or outdated, and deletes what has lost its source: the
members' exports first, then the leader's imports, then the members' imported objects.
It waits one grace period, honours every hold, and does no more than it showed.
It evicts and drains nobody, and deletes no policy. It ends with a check.

` + checkExitCodes + ` A write that fails is 1.`
	d.Example = `
# See what would change
mcgc repair --all-contexts --dry-run

# Repair one member, and keep a copy of each object
mcgc repair --context=west --backup-dir=./backup`
	d.Args = cobra.NoArgs

	repair := &command.Repair{Check: command.DefaultCheck()}
	d.runsChange(repair)
	d.verdictFlags(&repair.Check)
	d.graceFlag()
	d.surveyFlags(&repair.Check)
	d.writingFlags()
	return d
}
