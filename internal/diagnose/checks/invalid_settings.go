package checks

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// SettingsInvalid means that one of Antrea's programs does not start with its settings as they are now.
const SettingsInvalid = "SettingsInvalid"

// findInvalidSettings is a part of settings. A program that runs goes on until its Pod is replaced.
func findInvalidSettings(s *model.Set) (problems []*Problem) {
	if invalid := antrea.Invalid(s.Leader.SettingsErr); invalid != nil {
		problems = append(problems, invalidSettings(&s.Leader.Cluster, model.SettingsIn(s.Leader.Namespace), invalid))
	}
	for _, c := range s.Compared {
		if invalid := antrea.Invalid(c.Inventory.SettingsErr); invalid != nil {
			problems = append(problems, invalidSettings(&c.Cluster, model.SettingsIn(c.Namespace), invalid))
		}
		for _, invalid := range invalidFilesOf(c.Setup.Config) {
			problem := invalidSettings(&c.Cluster, model.FileOf(c.Setup.Config, invalid.Key), invalid)
			if invalid.Key == antrea.AgentFile {
				problem.Endangers = cutOff(c.ID)
			}
			problems = append(problems, problem)
		}
	}
	return problems
}

// invalidFilesOf takes nil for a ConfigMap that is unknown.
func invalidFilesOf(config *antrea.Config) []*antrea.InvalidFile {
	if config == nil {
		return nil
	}
	files := []*antrea.InvalidFile{antrea.Invalid(config.AgentErr), antrea.Invalid(config.ControllerErr)}
	if config.Agent != nil {
		files = append(files, config.Agent.Refusal())
	}
	return slices.DeleteFunc(files, func(file *antrea.InvalidFile) bool { return file == nil })
}

func invalidSettings(c *model.Cluster, file model.ConfigFile, invalid *antrea.InvalidFile) *Problem {
	return &Problem{
		Reason:  SettingsInvalid,
		Cluster: c.Name,
		Object:  configMapObject(file),
		Message: fmt.Sprintf("%s on %s fails at its next start: %v", file.Program(), c.Name, invalid),
		Remedy:  remedy.Correct(c, file),
	}
}
