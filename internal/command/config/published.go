package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
)

// This file writes and reads the settings that a controller publishes. They are stored as the text of their flags.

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
	member.Name: {"grace", "repair", "repair-exports"},
}

// PublishedAt is where the controller of this role publishes.
func (r Role) PublishedAt(cluster *kube.Cluster) published.Place {
	return published.Place{
		Cluster:        cluster,
		Role:           r.Name,
		Namespace:      r.AntreaNamespace(),
		StateNamespace: r.StateNamespace,
	}
}

// Publication leaves out paths and contexts, which mean nothing outside the controller's Pod.
func (r Role) Publication(version string) published.Settings {
	flags := r.byFlag()
	values := map[string]string{}
	for _, name := range slices.Concat(adoptedFlags[r.Name], timingFlags[r.Name]) {
		values[name] = text(flags.Lookup(name))
	}
	return published.Settings{Version: version, Flags: values}
}

// withPublished returns the configuration with the controller's value for each of the flags that it has one for.
// It is the one place where text becomes configuration again, and it reads no flag but those named.
func (r Role) withPublished(controller *published.Settings, names ...string) (Role, error) {
	flags := r.byFlag()
	for _, name := range names {
		value := controller.Flags[name]
		if value == "" {
			continue
		}
		if err := flags.Set(name, value); err != nil {
			return Role{}, err
		}
	}
	return r, nil
}

// Adopting returns the configuration with the controller's settings, which may be nil, in place of defaults.
// They then count as given, so printed commands spell them out. Origin says so, for the reader.
func (r Role) Adopting(controller *published.Settings) (_ Role, origin string) {
	if controller == nil {
		return r, ""
	}
	own := r.byFlag()
	var names []string
	for _, name := range adoptedFlags[r.Name] {
		value := controller.Flags[name]
		differs := value != "" && value != text(own.Lookup(name))
		if differs && !r.Given.Has(name) {
			names = append(names, name)
		}
	}
	source := "the controller (version " + cmp.Or(controller.Version, "unknown") + ")"
	if len(names) == 0 {
		return r, "flags that were not given are as " + source + " has them"
	}

	adopted, err := r.withPublished(controller, names...)
	if err == nil {
		err = adopted.Validate()
	}
	if err != nil {
		return r, fmt.Sprintf("the settings of %s are not used: %v", source, err)
	}
	adopted.Given = r.Given.Clone().Insert(names...)
	return adopted, "taken from " + source + ": " + strings.Join(adopted.Flags(names...), " ")
}

// Restricted returns the configuration with all of the controller's settings that can only prevent a write.
// They may be nil.
func (r Role) Restricted(controller *published.Settings) (Role, error) {
	if controller == nil {
		return r, nil
	}
	theirs, err := r.withPublished(controller, "skip-rules", "skip-namespaces", "settle", "max-delete-percent")
	if err != nil {
		return Role{}, err
	}
	r.SkipRules = union(r.SkipRules, theirs.SkipRules)
	r.SkipNamespaces = union(r.SkipNamespaces, theirs.SkipNamespaces)
	r.Settle = max(r.Settle, theirs.Settle)
	r.MaxDeletePercent = min(r.MaxDeletePercent, theirs.MaxDeletePercent)
	return r, nil
}

func union(these, those []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(these, those))))
}
