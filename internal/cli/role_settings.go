package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// adoptedFlags are the flags that a read-only command takes from the controller, unless the user has given them.
var adoptedFlags = map[string][]string{
	leader.Name: {"stale-after", "keep-members", "park-for", "skip-rules", "max-delete-percent"},
	member.Name: {
		"service-imports", "settle", "skip-namespaces", "cluster-id", "leader-namespace",
		"skip-rules", "max-delete-percent",
	},
}

// timingFlags are published only so that explain can say what happens when.
var timingFlags = map[string][]string{
	leader.Name: {"grace", "drain-after", "repair"},
	member.Name: {"grace", "repair"},
}

// publication leaves out paths and contexts, which mean nothing outside the controller's Pod.
func (s *settings) publication() published.Settings {
	values := map[string]string{}
	for _, name := range slices.Concat(adoptedFlags[s.role], timingFlags[s.role]) {
		values[name] = typed(s.flags.Lookup(name))
	}
	return published.Settings{Version: version(), Flags: values}
}

func (s *settings) publishedAt(cluster ownCluster) published.Place {
	return published.Place{
		Cluster:        cluster.Cluster,
		Role:           s.role,
		Namespace:      s.namespace,
		StateNamespace: s.stateNamespace,
	}
}

// forRole returns the settings of a dry run in one role. It copies the given flags that apply to that role,
// and then sets the overrides. An empty override removes the flag.
func (s *settings) forRole(role string, overrides map[string]string) (*settings, error) {
	scoped := &settings{program: s.program, flags: pflag.NewFlagSet(role, pflag.ContinueOnError)}
	for _, group := range allFlags {
		group(scoped, scoped.flags)
	}
	scoped.role = role
	scoped.onlyLooks = true
	facts := scoped.facts()

	values := map[string][]string{}
	s.flags.VisitAll(func(given *pflag.Flag) {
		appliesToRole := scoped.flags.Lookup(given.Name) != nil && !slices.Contains(facts.otherFlags, given.Name)
		if given.Changed && appliesToRole {
			values[given.Name] = typedEach(given)
		}
	})
	if _, given := values["skip-rules"]; given {
		// The list may name rules of both roles.
		ofOtherRole := func(rule string) bool { return !slices.Contains(facts.rules, rule) }
		values["skip-rules"] = []string{strings.Join(slices.DeleteFunc(slices.Clone(s.skipRules), ofOtherRole), ",")}
	}
	for name, value := range overrides {
		values[name] = []string{value}
		if value == "" {
			delete(values, name)
		}
	}
	for name, each := range values {
		for _, value := range each {
			if err := scoped.flags.Set(name, value); err != nil {
				return scoped, err
			}
		}
	}
	scoped.dryRun = true
	scoped.grace = scoped.recheck
	return scoped, scoped.validate()
}

// adopting returns these settings with the controller's in place of defaults, and says so.
// They then count as given, so printed commands spell them out.
func (s *settings) adopting(controller *published.Settings) (_ *settings, origin string) {
	if controller == nil {
		return s, ""
	}
	values := map[string]string{}
	var names []string
	for _, name := range adoptedFlags[s.role] {
		own := s.flags.Lookup(name)
		value := controller.Flags[name]
		if !own.Changed && value != "" && value != typed(own) {
			values[name] = value
			names = append(names, name)
		}
	}
	source := "the controller (version " + cmp.Or(controller.Version, "unknown") + ")"
	adopted, err := s.forRole(s.role, values)
	switch {
	case err != nil:
		return s, fmt.Sprintf("the settings of %s are not used: %v", source, err)
	case len(names) == 0:
		return s, "flags that were not given are as " + source + " has them"
	}
	return adopted, "taken from " + source + ": " + strings.Join(adopted.given(names...), " ")
}

// restrict takes from a controller's settings, which may be nil, all that can only prevent a write.
func (s *settings) restrict(controller *published.Settings) error {
	if controller == nil {
		return nil
	}
	theirs := &settings{}
	flags := pflag.NewFlagSet("published", pflag.ContinueOnError)
	judgingFlags(theirs, flags)
	theirs.settle, theirs.maxDeletePercent = s.settle, s.maxDeletePercent // in case they are not published
	for _, name := range []string{"skip-rules", "skip-namespaces", "settle", "max-delete-percent"} {
		value := controller.Flags[name]
		if value == "" {
			continue
		}
		if err := flags.Set(name, value); err != nil {
			return err
		}
	}
	s.skipRules = slices.Concat(s.skipRules, theirs.skipRules)
	s.skipNamespaces = slices.Concat(s.skipNamespaces, theirs.skipNamespaces)
	s.settle = max(s.settle, theirs.settle)
	s.maxDeletePercent = min(s.maxDeletePercent, theirs.maxDeletePercent)
	return nil
}
