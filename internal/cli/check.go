package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/command"
)

const checkExitCodes = `Exit codes: 0 nothing is wrong, warnings aside; 1 something could not be read;
2 wrong usage; 4 there is a problem, or what --fail-on names.`

func newCheck() *definition {
	d := define("check [--contexts A,B,C | --all-contexts]",
		"Say what is wrong, why, and how to fix it: mcgc check --all-contexts")
	d.Long = `Say what is wrong with a ClusterSet, why, and how to fix it. It changes nothing.

It works out each cluster's role by itself. A member's context also shows the
leader, through the member's token; the more contexts, the more it can tell.

` + checkExitCodes
	d.Example = `
# The whole ClusterSet
mcgc check --contexts=hub,east,west

# Every ClusterSet in the kubeconfig, for a script
mcgc check --all-contexts -o json

# One kubeconfig file for each cluster
mcgc check --kubeconfig=hub.yaml --kubeconfig=east.yaml --kubeconfig=west.yaml

# In a pipeline: wait until all is in effect and was read, but accept a known problem
mcgc check --all-contexts --wait=5m --fail-on=warning,unchecked --ignore='NamespaceMissing:west/*'`
	d.Args = cobra.NoArgs

	check := command.DefaultCheck()
	d.verdictFlags(&check)
	d.surveyFlags(&check)
	d.timeoutFlag()
	d.outputFlag()
	d.runs(func(ctx context.Context, options command.Options, _ []string) error { return check.Run(ctx, options) })
	return d
}

// surveyFlags say what a check reads, and how it judges.
func (d *definition) surveyFlags(check *command.Check) {
	d.recheckFlag(&check.Recheck)
	d.contextsFlags(&check.Contexts)
	d.judgingFlags()
}
