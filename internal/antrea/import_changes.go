package antrea

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
)

// IsCopyOf reports, at little cost, that an import has the content of an export that is not of Endpoints.
// If it says no, ImportChanges may still find no difference.
func (c *Content) IsCopyOf(exported *Content) bool {
	if c.Digest != exported.Digest {
		return false
	}
	return len(c.Ports) == 0 || c.Type == clusterSetIP && c.Ports.Same(exported.Ports)
}

// ImportChanges lists the fields in which the content of an import is not the wanted one. The actual one may be nil.
func ImportChanges(kind Kind, actual, wanted *Content) []diff.Change {
	if actual == nil {
		actual = &Content{}
	}
	switch kind {
	case KindServiceImport:
		return portChanges(actual, wanted)
	case KindEndpoints:
		changes, _ := AddressChanges(actual.Subsets, wanted.Subsets, nil)
		return changes
	case KindClusterInfo:
		return changesIn("spec.clusterinfo", orZero(actual.ClusterInfo), *wanted.ClusterInfo)
	}
	return importedPolicyChanges(orZero(actual.Policy), *wanted.Policy)
}

// portChanges minds the order of the ports, as Antrea does when it looks for a conflict.
func portChanges(actual, wanted *Content) []diff.Change {
	const spec = "spec.serviceImport.spec"
	if len(actual.Ports) == 0 {
		return diff.Between(spec+".ports", nil, wanted.Ports)
	}
	changes := diff.Between(spec+".type", actual.Type, wanted.Type)
	if !actual.Ports.Same(wanted.Ports) {
		changes = append(changes, diff.Between(spec+".ports", actual.Ports, wanted.Ports)...)
	}
	return changes
}

// importedPolicyChanges leaves out what only comes of Antrea's decoding an export and encoding it again.
func importedPolicyChanges(actual, wanted Policy) []diff.Change {
	actualTree, _ := canonical(actual.Spec)
	wantedTree, _ := canonical(wanted.Spec)
	changes := diff.Between("spec.clusternetworkpolicy", actualTree, wantedTree)
	changes = slices.DeleteFunc(changes, isZeroOrAbsent)
	if len(changes) > 0 {
		return changes
	}
	return diff.Between("rule names", actual.RuleNames, wanted.RuleNames)
}

// isZeroOrAbsent reports whether one side of the change lacks a field that the other has at its zero value.
// An empty label does mean something, and so does a zero in most numbers, such as an ICMP type.
func isZeroOrAbsent(change diff.Change) bool {
	var value string
	switch {
	case diff.IsLack(change):
		value = change.Wanted
	case diff.IsSurplus(change):
		value = change.Actual
	}
	if strings.Contains(change.Field, ".matchLabels.") || strings.HasSuffix(change.Field, "]") {
		return false
	}
	return value == `""` || value == "false" || value == "0" && strings.HasSuffix(change.Field, ".priority")
}

// AddressChanges has a change for each address that is not as wanted. One of the tolerated addresses is right
// on any port, ready or not. OnlyLacks reports whether each of the changes is a wanted address that gets no traffic.
func AddressChanges(actual, wanted, tolerated Subsets) (changes []diff.Change, onlyLacks bool) {
	actualUses, wantedUses, toleratedUses := actual.uses(), wanted.uses(), tolerated.uses()
	onlyLacks = true
	for _, ip := range sets.List(sets.KeySet(actualUses).Union(sets.KeySet(wantedUses))) {
		has, wants := actualUses[ip], wantedUses[ip]
		isTolerated := has != nil && toleratedUses[ip] != nil
		if isTolerated || has.same(wants) {
			continue
		}
		changes = append(changes, diff.OfText("address "+ip, has.words(), wants.words()))
		isLacking := has == nil || wants != nil && len(has.ready) == 0 && has.notReady.Equal(wants.ready)
		onlyLacks = onlyLacks && isLacking
	}
	return changes, onlyLacks
}

// addressUse has the ports on which an address is ready, and those on which it is not.
// It is nil for an address that is absent.
type addressUse struct{ ready, notReady sets.Set[string] }

// uses returns the use of each address, by its IP.
func (s Subsets) uses() map[string]*addressUse {
	uses := map[string]*addressUse{}
	of := func(address Address) *addressUse {
		if uses[address.IP] == nil {
			uses[address.IP] = &addressUse{sets.New[string](), sets.New[string]()}
		}
		return uses[address.IP]
	}
	for _, subset := range s.EachPort() {
		port := cmp.Or(subset.Ports.Brief(), "no port")
		for _, address := range subset.Ready {
			of(address).ready.Insert(port)
		}
		for _, address := range subset.NotReady {
			of(address).notReady.Insert(port)
		}
	}
	return uses
}

func (u *addressUse) same(other *addressUse) bool {
	if u == nil || other == nil {
		return u == other
	}
	return u.ready.Equal(other.ready) && u.notReady.Equal(other.notReady)
}

// words is empty for an address that is absent.
func (u *addressUse) words() string {
	if u == nil {
		return ""
	}
	var parts []string
	if len(u.ready) > 0 {
		parts = append(parts, "ready on "+strings.Join(sets.List(u.ready), ", "))
	}
	if len(u.notReady) > 0 {
		parts = append(parts, "not ready on "+strings.Join(sets.List(u.notReady), ", "))
	}
	return strings.Join(parts, " and ")
}
