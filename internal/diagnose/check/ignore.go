package check

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Ignore accepts the problems that have one reason, and whose cluster/namespace/name fits a glob.
type Ignore struct {
	reason, glob string
}

// ParseIgnore reads REASON or REASON:GLOB.
func ParseIgnore(text string) (Ignore, error) {
	reason, glob, hasGlob := strings.Cut(text, ":")
	if !slices.Contains(Reasons(), reason) {
		return Ignore{}, fmt.Errorf("there is no reason %q; use one of: %s", reason, strings.Join(Reasons(), ", "))
	}
	if !hasGlob {
		glob = "*"
	}
	if _, err := path.Match(glob, ""); err != nil || glob == "" {
		return Ignore{}, fmt.Errorf("%q is no glob over cluster/namespace/name; write it like west/shop/*", glob)
	}
	return Ignore{reason, glob}, nil
}

// matches lets a star stand for slashes too, so that west/* is all that is on west.
func (i Ignore) matches(p *Problem) bool {
	hideSlashes := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	fits, _ := path.Match(hideSlashes(i.glob), hideSlashes(p.Cluster+"/"+p.Namespace+"/"+p.Name)) // it has been parsed
	return fits && p.Reason == i.reason
}

// setAside comes before problems are collapsed, so that one which is ignored hides no other.
func setAside(problems []*Problem, ignores []Ignore) (counted, ignored []*Problem) {
	for _, problem := range problems {
		if slices.ContainsFunc(ignores, func(ignore Ignore) bool { return ignore.matches(problem) }) {
			ignored = append(ignored, problem)
		} else {
			counted = append(counted, problem)
		}
	}
	return counted, ignored
}
