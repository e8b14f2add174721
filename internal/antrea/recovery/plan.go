package recovery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
)

// planner decides what to print for each policy, without I/O.
type planner struct {
	*Comparer
	namespace       string
	leaderIsUnknown bool
	// imports and exports are by the name of their policy.
	imports    map[string]*antrea.Policy
	exports    map[string][]*antrea.PolicyExport
	takenNames map[string]bool
}

func (p *planner) entriesFor(name string, local *antrea.Policy) []Entry {
	exports := p.exports[name]
	slices.SortFunc(exports, func(a, b *antrea.PolicyExport) int { return cmp.Compare(a.Name, b.Name) })
	isCopied := func(export *antrea.PolicyExport) bool {
		return !export.Terminating() && p.isCopyOf(local, export.Policy)
	}
	switch {
	case len(exports) == 0:
		return p.withoutExport(name, local)
	case slices.ContainsFunc(exports, isCopied):
		return nil
	}

	export := exports[0]
	spec, doubt := p.specForExport(name, local)
	entry := Entry{Export: withSpec(export.Manifest, spec), Doubtful: doubt != ""}
	switch {
	case entry.Doubtful:
		entry.Why = []string{fmt.Sprintf("Policy %s is commented out, since %s.", name, doubt), lastWriter(local)}
	case p.VersionDoubt != nil:
		entry.Why = []string{fmt.Sprintf("Policy %s may be newer here than on the leader, or older: %v. "+
			"Compare before you apply it.", name, p.VersionDoubt)}
	default:
		entry.Why = []string{"Policy " + name + " is newer here than on the leader."}
	}
	if export.Policy != nil {
		entry.Why = append(entry.Why, differences(export.Policy.Within(p.specSchema), local)...)
	}
	return []Entry{entry}
}

// withoutExport trusts an import that is still there over a copy that may be worse.
func (p *planner) withoutExport(name string, local *antrea.Policy) []Entry {
	export := antrea.NewPolicyManifest(p.namespace, p.takeName(name), name)
	why := "Policy " + name + " has no export."
	if p.leaderIsUnknown {
		why = "Policy " + name + "."
	}
	imported := p.imports[name]
	if imported == nil {
		return []Entry{{Export: withSpec(export, local.Spec), Why: []string{why, lastWriter(local)}}}
	}

	fromImport := Entry{Export: withSpec(export, imported.Spec), Why: []string{why, "This is the spec of its import."}}
	standing := p.Compare(local, imported)
	if standing == Same {
		return []Entry{fromImport}
	}
	spec, doubt := p.merged(standing, local, imported)
	if doubt == "" {
		return []Entry{{Export: withSpec(export, spec), Why: []string{why, "It is newer here than its import."}}}
	}
	why = fmt.Sprintf("This member's copy of policy %s is commented out, since %s.", name, doubt)
	return []Entry{fromImport, {Export: withSpec(export, spec), Why: []string{why, lastWriter(local)}, Doubtful: true}}
}

// entriesForFormer is for a policy that only the member's history has.
func (p *planner) entriesForFormer(name string, former Former) []Entry {
	if len(p.exports[name]) > 0 {
		return nil
	}
	export := withSpec(antrea.NewPolicyManifest(p.namespace, p.takeName(name), name), former.Policy.Spec)
	went := "It went from this member at " + former.Ended.Format(time.RFC3339) + "."
	if former.IsLost {
		why := "Policy " + name + " has had no export since the leader went back."
		return []Entry{{Export: export, Why: []string{why, went}}}
	}
	why := "Policy " + name + " is commented out, since it may have been revoked on purpose."
	return []Entry{{Export: export, Why: []string{why, went}, Doubtful: true}}
}

// specForExport returns the spec to put in a policy's export, and why that may be wrong.
func (p *planner) specForExport(name string, local *antrea.Policy) (spec json.RawMessage, doubt string) {
	export := p.exports[name][0]
	imported := p.imports[name]
	switch {
	case len(p.exports[name]) > 1:
		return local.Spec, "it has several exports"
	case export.Terminating():
		return local.Spec, "its export is being deleted"
	case imported == nil || export.Policy == nil:
		return local.Spec, "it is not its export's, and no import shows which is newer"
	case !export.Policy.Accepts(imported.PolicyShape):
		return local.Spec, "its export has changed, and Antrea has yet to merge that"
	}
	spec, doubt = p.merged(p.Compare(local, imported), local, export.Policy)
	return withRemovals(spec, export.Policy.Spec), doubt
}

// merged returns the copy's spec with the fields that the member's CRD has dropped from the leader's.
func (p *planner) merged(standing Standing, local, leaders *antrea.Policy) (spec json.RawMessage, doubt string) {
	var original, later any // a later Antrea may add fields, so the spec has no type here
	_ = json.Unmarshal(leaders.Spec, &original)
	_ = json.Unmarshal(local.Spec, &later)
	grafted, whole := p.specSchema.Graft(original, later)
	spec, _ = json.Marshal(grafted) // all of it has been decoded before

	lacksFields := slices.ContainsFunc(local.ChangesFrom(leaders), diff.IsLack)
	switch {
	case standing == Edited:
		return spec, "it was edited here"
	case !standing.MayBeNewer():
		return spec, "the leader's is newer"
	case !whole:
		return spec, "it lacks fields that this cluster's CRD drops, in a rule that has changed; merge the two by hand"
	case lacksFields && p.SchemaDoubt != nil:
		return spec, "it lacks fields that the leader's has, and " + p.SchemaDoubt.Error()
	}
	return spec, ""
}

// withRemovals empties the fields that only the old spec has. An apply would leave them otherwise.
func withRemovals(spec, old json.RawMessage) json.RawMessage {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(old, &fields) // both are known to be objects
	for name, value := range fields {
		fields[name] = emptyLike(value)
	}
	_ = json.Unmarshal(spec, &fields)
	merged, _ := json.Marshal(fields)
	return merged
}

// emptyLike avoids null where it can, since a server-side apply refuses that. Antrea takes an empty field for none.
func emptyLike(value json.RawMessage) json.RawMessage {
	switch {
	case bytes.HasPrefix(value, []byte("[")):
		return json.RawMessage("[]")
	case bytes.HasPrefix(value, []byte(`"`)):
		return json.RawMessage(`""`)
	}
	return nil
}

func withSpec(export *antrea.PolicyManifest, spec json.RawMessage) *antrea.PolicyManifest {
	changed := *export
	changed.Spec.Policy = spec
	return &changed
}

// takeName returns a name that no export has yet, so that applying a new one overwrites none.
func (p *planner) takeName(wanted string) string {
	if p.takenNames == nil {
		p.takenNames = map[string]bool{}
	}
	name := wanted
	for n := 2; p.takenNames[name]; n++ {
		name = fmt.Sprint(wanted, "-", n)
	}
	p.takenNames[name] = true
	return name
}

func lastWriter(local *antrea.Policy) string {
	if local.LastWrite.Manager == "" {
		return "There is no record of who last wrote it."
	}
	return "It was last written by " + local.LastWrite.Manager + "."
}

func differences(leaders, local *antrea.Policy) (lines []string) {
	for _, change := range local.ChangesFrom(leaders) {
		line := fmt.Sprintf("  %s: %s here, %s on the leader", change.Field, change.Actual, change.Wanted)
		lines = append(lines, line)
	}
	return lines
}
