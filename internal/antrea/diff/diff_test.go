package diff_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/internal/antrea/diff"
)

func TestSummary(t *testing.T) {
	long := strings.Repeat("é", 100)
	for name, c := range map[string]struct{ actual, wanted, want string }{
		"equal, in another order": {`{"a":1,"b":2}`, `{"b":2,"a":1}`, ""},
		"a value":                 {`{"a":{"b":1}}`, `{"a":{"b":2}}`, "spec.a.b: 1, should be 2"},
		"a dropped field":         {`{"a":[{}]}`, `{"a":[{"b":["x"]}]}`, `spec.a[0].b: absent, should be ["x"]`},
		"an extra item":           {`[1,2]`, `[1]`, "spec[1]: 2, should be absent"},
		"a long value":            {`"` + long + `"`, `1`, `spec: "` + strings.Repeat("é", 79) + "..., should be 1"},
		"many changes": {`[1,1,1,1,1,1,1]`, `[0,0,0,0,0,0,0]`, "spec[0]: 1, should be 0; spec[1]: 1, should be 0; " +
			"spec[2]: 1, should be 0; spec[3]: 1, should be 0; spec[4]: 1, should be 0; and 2 more"},
	} {
		t.Run(name, func(t *testing.T) {
			changes := diff.Between("spec", json.RawMessage(c.actual), json.RawMessage(c.wanted))
			assert.Equal(t, c.want, diff.Summary(changes))
		})
	}
}
