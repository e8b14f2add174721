package config

import (
	"time"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// This file has the configuration of the roles that a survey has found.

// ForParticipant returns the configuration that leads to one participant, and to its leader.
func (r Role) ForParticipant(participant *survey.Participant) Role {
	r = r.For(participant.Role).Through(participant.Login).In(participant)
	r = r.KeepingStateIn(participant.Place.StateNamespace)
	r.LeaderContext = participant.LeaderLogin.Context
	r.LeaderKubeconfig = ""
	if file := participant.LeaderLogin.Kubeconfig; file != r.Kubeconfig {
		r.LeaderKubeconfig = file
	}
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
		RepairCommand:  r.RepairCommand(),
		RecoverCommand: r.RecoverCommand(),
		LeaderCommand:  r.LeaderCommand,
		Origin:         origin,
	}
	options.AsLeader.AlwaysReportFleetSilent = true
	options.AsMember.Namespace = participant.Namespace
	return options
}
