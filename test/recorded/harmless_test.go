package recorded_test

import "regexp"

// harmless has the changes that check may pass. Each pattern is for "recording, cluster, name: Kind.path".
var harmless = []struct {
	pattern *regexp.Regexp
	reason  string
}{}

func whyHarmless(change string) string {
	for _, each := range harmless {
		if each.pattern.MatchString(change) {
			return each.reason
		}
	}
	return ""
}
