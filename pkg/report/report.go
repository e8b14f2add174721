// Package report is the record of one sweep. The printed report, the exit code,
// the log, the Events and the metrics are all made from it.
package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// Outcome is what became of an object.
type Outcome string

// The outcomes.
const (
	Deleted     Outcome = "deleted"
	WouldDelete Outcome = "would-delete"
	Restored    Outcome = "restored"
	Repaired    Outcome = "repaired"
	WouldRepair Outcome = "would-repair"
	Missing     Outcome = "missing"
	Outdated    Outcome = "outdated"
	Drained     Outcome = "drained"
	WouldDrain  Outcome = "would-drain"
	Undrained   Outcome = "undrained"
	Waiting     Outcome = "waiting"
	Held        Outcome = "held"
	Protected   Outcome = "protected"
	Foreign     Outcome = "foreign"
	Stuck       Outcome = "stuck"
	Failed      Outcome = "failed"
	Live        Outcome = "live"
)

// Outcomes lists every outcome, the most pressing first.
var Outcomes = []Outcome{
	Failed, Stuck, Deleted, WouldDelete, Restored, Repaired, WouldRepair, Drained, WouldDrain, Undrained,
	Missing, Outdated, Held, Waiting, Protected, Foreign, Live,
}

// IsWrite reports whether the outcome tells of a write that was made.
func (o Outcome) IsWrite() bool {
	return o == Deleted || o == Restored || o == Repaired || o == Drained || o == Undrained
}

// Report says what a sweep looked at, found and did.
type Report struct {
	Role     string    `json:"role"`
	DryRun   bool      `json:"dryRun"`
	Clusters []Cluster `json:"clusters"`
	// Findings has every object that is not plainly live.
	Findings []Finding `json:"findings"`
	Holds    []Hold    `json:"holds"`
	Errors   []Error   `json:"errors"`
	Warnings []Warning `json:"warnings,omitempty"`
	Notes    []string  `json:"notes,omitempty"`
	Summary  Counts    `json:"summary"`
	// Rules has the counts of each rule that could judge.
	Rules map[string]Counts `json:"rules"`

	LeaderReachable bool     `json:"leaderReachable"`
	Members         []Member `json:"members,omitempty"`
	// InMaintenance is set on a member whose exports are drained by an operator's order.
	InMaintenance bool `json:"inMaintenance,omitempty"`
	// MissingExports names the ServiceExports that the leader does not know of.
	MissingExports []string `json:"missingExports,omitempty"`
	// ExportAgain is the commands that bring the missing exports back.
	ExportAgain []string `json:"exportAgain,omitempty"`
	// Repair is the command that sets right what is missing or outdated.
	Repair string `json:"repair,omitempty"`

	// Problems is what a controller's latest check has found. Other runs leave it empty.
	Problems []Problem `json:"-"`
	// Timers is nil unless the leader role has read the heartbeats.
	Timers *Timers `json:"-"`

	// unlisted counts the objects that have no finding.
	unlisted map[string]Counts
	// leastRecheck is how much later a second look must come to confirm this one.
	leastRecheck time.Duration
}

// Counts is a number of objects for each outcome.
type Counts map[Outcome]int

// Cluster is a server and namespace that the sweep looked at.
type Cluster struct {
	Name      string `json:"name"`
	Server    string `json:"server"`
	Namespace string `json:"namespace"`
	ClusterID string `json:"clusterID,omitempty"`
}

// Finding is what became of one object, and why.
type Finding struct {
	Rule      string    `json:"rule"`
	Cluster   string    `json:"cluster"`
	Kind      string    `json:"kind"`
	Namespace string    `json:"namespace"`
	Name      string    `json:"name"`
	UID       types.UID `json:"uid,omitempty"`
	// Unit names the owner of the objects that were judged together with this one.
	Unit    string  `json:"unit,omitempty"`
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason"`
	Message string  `json:"message"`
	// Drift is Missing or Outdated for an object that has drifted, whatever became of its repair.
	Drift Outcome `json:"drift,omitempty"`
	// Obstacle is the reason why drift cannot be repaired, if there is one.
	Obstacle string `json:"obstacle,omitempty"`
	// Changes has the fields of an outdated object that differ.
	Changes Changes `json:"changes,omitempty"`
}

// Object names the finding's object, as in "Service shop/web".
func (f Finding) Object() string {
	return f.Kind + " " + strings.TrimPrefix(f.Namespace+"/"+f.Name, "/")
}

// Hold is a reason to delete nothing of a set of stale objects.
type Hold struct {
	Name    string `json:"name"`
	Rule    string `json:"rule,omitempty"`
	Objects int    `json:"objects"`
	Message string `json:"message"`
	// Command goes past the report's holds. It is empty if no command can go past this one.
	Command string `json:"command"`
	// LastCopies names what it covers, and nothing could make again.
	LastCopies []string `json:"-"`
}

// Error is a failure that is not about one object, with the rules it stopped.
type Error struct {
	Rules   []string `json:"rules,omitempty"`
	Message string   `json:"message"`
}

// Warning is trouble that stops no rule, and that mcgc cannot mend.
type Warning struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
	// Remedy is commands to run, in order.
	Remedy []string `json:"remedy,omitempty"`
	// Object is set if the remedy concerns one.
	Object types.NamespacedName `json:"-"`
}

// Problem is a problem or a warning of `mcgc check`, as a controller finds it by itself.
type Problem struct {
	Severity, Reason               string
	Cluster, Kind, Namespace, Name string
	// Message may change from one check to the next while the problem stays the same.
	Message string
}

// MemberState is how a member stands with the leader.
type MemberState string

// The states of a member.
const (
	MemberLive      MemberState = "live"
	MemberSilent    MemberState = "silent"
	MemberLeaving   MemberState = "leaving"
	MemberHeld      MemberState = "held"
	MemberProtected MemberState = "protected"
	MemberEvicted   MemberState = "evicted"
	// MemberMaintenance is a member that is drained by an operator's order, heard or not.
	MemberMaintenance MemberState = "maintenance"
)

// Member is what the leader knew of one member when the sweep began.
type Member struct {
	ClusterID     string      `json:"clusterID"`
	State         MemberState `json:"state"`
	LastHeard     time.Time   `json:"lastHeard,omitzero"`
	SilentSeconds int64       `json:"silentSeconds"`
	// Silent is set, whatever the state, once the member has missed its heartbeats.
	Silent bool `json:"silent,omitempty"`
	// EvictionInSeconds is the time left if the silence goes on, grace aside.
	EvictionInSeconds *int64    `json:"evictionInSeconds,omitempty"`
	Exports           int       `json:"exports"`
	Drained           int       `json:"drained,omitempty"`
	Parked            int       `json:"parked"`
	ParkedUntil       time.Time `json:"parkedUntil,omitzero"`
}

// New returns an empty report, whose lists encode as [] rather than null.
func New(role string, dryRun bool) *Report {
	return &Report{
		Role: role, DryRun: dryRun,
		Clusters: []Cluster{}, Findings: []Finding{}, Holds: []Hold{}, Errors: []Error{},
		unlisted: map[string]Counts{},
	}
}

// CountLive records that a rule judged, and found so many objects plainly live.
func (r *Report) CountLive(rule string, objects int) { r.Count(rule, Live, objects) }

// Count records objects that are not worth a finding each.
func (r *Report) Count(rule string, outcome Outcome, objects int) {
	if r.unlisted[rule] == nil {
		r.unlisted[rule] = Counts{}
	}
	r.unlisted[rule][outcome] += objects
}

// Fail records an error, and the rules that it stopped. Equal errors merge.
func (r *Report) Fail(message string, rules ...string) {
	at := slices.IndexFunc(r.Errors, func(e Error) bool { return e.Message == message })
	if at < 0 {
		at = len(r.Errors)
		r.Errors = append(r.Errors, Error{Message: message})
	}
	for _, rule := range rules {
		if !slices.Contains(r.Errors[at].Rules, rule) {
			r.Errors[at].Rules = append(r.Errors[at].Rules, rule)
		}
	}
}

// Note records something worth knowing that is no failure.
func (r *Report) Note(note string) {
	if !slices.Contains(r.Notes, note) {
		r.Notes = append(r.Notes, note)
	}
}

// Finish sorts the findings and counts them.
func (r *Report) Finish() {
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		if a.Outcome != b.Outcome {
			return slices.Index(Outcomes, a.Outcome) - slices.Index(Outcomes, b.Outcome)
		}
		return cmp.Or(cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Kind, b.Kind),
			cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name), cmp.Compare(a.UID, b.UID))
	})
	r.Summary, r.Rules = Counts{}, map[string]Counts{}
	count := func(rule string, outcome Outcome, objects int) {
		if r.Rules[rule] == nil {
			r.Rules[rule] = Counts{}
		}
		r.Rules[rule][outcome] += objects
		r.Summary[outcome] += objects
	}
	for rule, counts := range r.unlisted {
		for outcome, objects := range counts {
			count(rule, outcome, objects)
		}
	}
	for _, finding := range r.Findings {
		count(finding.Rule, finding.Outcome, 1)
	}
}

// Holding reports whether a hold of that name stands.
func (r *Report) Holding(name string) bool {
	return slices.ContainsFunc(r.Holds, func(hold Hold) bool { return hold.Name == name })
}

// Warns reports whether there is a warning with that reason.
func (r *Report) Warns(reason string) bool {
	return slices.ContainsFunc(r.Warnings, func(warning Warning) bool { return warning.Reason == reason })
}

// Troubled reports whether something failed, is stuck or could not be judged.
func (r *Report) Troubled() bool {
	return len(r.Errors) > 0 || r.Summary[Failed] > 0 || r.Summary[Stuck] > 0
}

// StillDrifted counts the objects that have outlasted grace or are held, and have not been repaired.
func (r *Report) StillDrifted() (objects int) {
	for _, f := range r.Findings {
		inTransit := f.Outcome == Waiting && f.Reason != ReasonBlocked
		settled := f.Outcome == Repaired || f.Outcome == Protected
		if f.Drift != "" && !inTransit && !settled {
			objects++
		}
	}
	return objects
}

// Writes counts the writes that were made.
func (c Counts) Writes() (writes int) {
	for outcome, objects := range c {
		if outcome.IsWrite() {
			writes += objects
		}
	}
	return writes
}
