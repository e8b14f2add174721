package config

import (
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// This file has the configuration of the roles that a survey has found.

// ForParticipant returns the configuration that leads to one participant, and to its leader.
func (r Role) ForParticipant(participant *survey.Participant) Role {
	r = r.For(participant.Role).In(participant.Namespace).KeepingStateIn(participant.Place.StateNamespace)
	r.Kubeconfig = participant.Login.Kubeconfig
	r.Context = participant.Login.Context
	r.LeaderContext = participant.LeaderLogin.Context
	r.LeaderKubeconfig = ""
	if file := participant.LeaderLogin.Kubeconfig; file != r.Kubeconfig {
		r.LeaderKubeconfig = file
	}
	r.markGiven("kubeconfig", r.Kubeconfig != "")
	r.markGiven("context", r.Context != "")
	r.markGiven("leader-kubeconfig", r.LeaderKubeconfig != "")
	r.markGiven("leader-context", r.LeaderContext != "")
	return r
}

// SurveyOptions returns the options by which a participant is judged at two looks, the second after recheck.
// The flags that were given come first, and then the settings that its controller has published.
func (r Role) SurveyOptions(participant *survey.Participant, recheck time.Duration) survey.Options {
	r, origin := r.ForParticipant(participant).Adopting(participant.Published)
	r.Grace = recheck
	options := survey.Options{
		Engine:         r.EngineOptions(),
		AsLeader:       r.LeaderOptions(),
		AsMember:       r.MemberOptions(),
		OnceCommand:    r.OnceCommand,
		RepairCommand:  r.repairCommand(participant.LeaderLogin),
		RecoverCommand: r.RecoverCommand(),
		LeaderCommand:  r.LeaderCommand,
		Origin:         origin,
	}
	options.AsLeader.AlwaysReportFleetSilent = true
	options.AsMember.Namespace = participant.Namespace
	return options
}

// repairCommand returns the short command that repairs this cluster.
// It has the leader's login too, if that is set: the member's token does not work from here then.
func (r Role) repairCommand(leader survey.Login) string {
	flags := r.Flags("kubeconfig", "context")
	if leader != (survey.Login{}) {
		flags = r.Flags("kubeconfig")
		if leader.Kubeconfig != r.Kubeconfig {
			flags = append(flags, "--kubeconfig="+leader.Kubeconfig)
		}
		contexts := slices.Compact([]string{leader.Context, r.Context})
		flags = append(flags, "--contexts="+strings.Join(contexts, ","))
	}
	return r.command("repair", append(flags, r.Flags(
		"as", "as-group", "namespace", "state-namespace",
		"service-imports", "settle", "skip-namespaces", "skip-rules", "max-delete-percent",
	)...))
}
