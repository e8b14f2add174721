package model

import "slices"

// claimDeadContexts returns the failures that no maintenance explains. A cluster that is down cannot say which member
// it is. So it counts as one in maintenance if it has that member's name, or if no other cluster lacks a context.
func (s *Set) claimDeadContexts(failures []Failure, isOnlySet bool) []Failure {
	var away []*Member
	othersHaveContexts := isOnlySet && s.Leader.Readable && s.Leader.HasContext
	for _, m := range s.Members {
		switch {
		case len(m.Clusters) > 0, m.Gone():
		case m.InMaintenance:
			away = append(away, m)
		default:
			othersHaveContexts = false
		}
	}

	unclaimed := []Failure{}
	var down []string
	for _, f := range failures {
		namesake := slices.IndexFunc(away, func(m *Member) bool { return m.ID == f.Context })
		if f.IsDown && namesake >= 0 {
			away[namesake].takeDeadContext(f.Context)
			away = slices.Delete(away, namesake, namesake+1)
			continue
		}
		unclaimed = append(unclaimed, f)
		if f.IsDown {
			down = append(down, f.Context)
		}
	}
	if !othersHaveContexts || len(down) > len(away) {
		return unclaimed
	}
	for i, context := range down {
		away[i].takeDeadContext(context)
	}
	return slices.DeleteFunc(unclaimed, func(f Failure) bool { return f.IsDown })
}

func (m *Member) takeDeadContext(context string) {
	m.DeadContext = context
	m.MayHaveDeadContext = true
}

// matchDeadContexts finds the other members whose contexts were given, and do not answer. Those stay errors.
func (s *Set) matchDeadContexts(failures []Failure) {
	lacksContext := func(m *Member) bool { return len(m.Clusters) == 0 && m.DeadContext == "" }
	hasNameless := false
	for _, f := range failures {
		switch {
		case !f.IsDown:
		case s.Has(f.Context) && lacksContext(s.Member(f.Context)):
			s.Member(f.Context).takeDeadContext(f.Context)
		default:
			hasNameless = true
		}
	}
	for _, m := range s.Members {
		if hasNameless && lacksContext(m) && m.Unheard() {
			m.MayHaveDeadContext = true
		}
	}
}
