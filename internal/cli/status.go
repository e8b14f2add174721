package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/multicluster-gc/mcgc/internal/render"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

func newStatus(program string) *cobra.Command {
	s := &settings{program: program}
	command := &cobra.Command{
		Use:   "status --role=leader|member",
		Short: "Show who is silent, what is stale, parked or held, and how to go on",
		Long: `Show the state of one cluster on one screen, and change nothing.

Status judges by its own flags. Give it those of the controller, above all
--stale-after, to see what the controller will do.`,
		Example: examples(program, `
# Who is silent, and when are they evicted?
mcgc status --role=leader --stale-after=5m

# Can this member reach its leader, and are its exports there?
mcgc status --role=member`),
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := s.validate(); err != nil {
				return err
			}
			s.dryRun, s.grace = true, 0
			engine, cluster, err := s.assemble()
			if err != nil {
				return failed(err)
			}
			sweep := s.sweep(command.Context(), engine, cluster)
			if s.role == leader.Name && !s.flags.Changed("stale-after") && len(sweep.Members) > 0 {
				sweep.Note(fmt.Sprintf("times assume --stale-after=%.0fh; if the controller has another value, pass it here too", s.staleAfter.Hours()))
			}
			return s.conclude(sweep, render.Status)
		},
	}
	s.bind(command, connectionFlags, judgingFlags, oneShotFlags)
	return command
}
