package antrea_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

var heartbeats = map[string]time.Time{
	"2025-06-01T12:00:00Z":                                at(12),
	"2025-06-01T14:00:00+02:00":                           at(12),
	"2025-06-01T12:00:00.25Z":                             at(12).Add(250 * time.Millisecond),
	"2025-06-01 12:00:00 +0000 UTC":                       at(12),
	"2025-06-01 17:45:00 +0545 +0545":                     at(12),
	"2025-06-01 05:00:00.000000123 -0700 PDT m=+10.00012": at(12).Add(123),
	"":                     {},
	"yesterday at noon":    {},
	"1748779200":           {},
	"2025-06-01":           {},
	"2025-06-01T12:00:00":  {},
	"2025-06-01 12:00:00":  {},
	"2025-13-01T12:00:00Z": {},
}

func touched(t *testing.T, heartbeat string) time.Time {
	t.Helper()
	quoted, err := json.Marshal(heartbeat)
	require.NoError(t, err)
	raw := `{"metadata":{"annotations":{"touch-ts":` + string(quoted) + `}}}`
	return decode(t, antrea.Announces(nil, ""), raw).Touched.UTC()
}

func TestHeartbeatSpellings(t *testing.T) {
	for text, want := range heartbeats {
		assert.Equal(t, want, touched(t, text), text)
	}
}

// No text may make an announce unreadable, since that would stop the rule for
// every member; and any time must survive both of Antrea's spellings.
func FuzzHeartbeat(f *testing.F) {
	for text, when := range heartbeats {
		f.Add(text, uint32(max(when.Unix(), 0)), uint32(when.Nanosecond()), int8(len(text)-20))
	}
	f.Fuzz(func(t *testing.T, text string, seconds, nanoseconds uint32, quarterHours int8) {
		if got := touched(t, text); !got.IsZero() {
			assert.Regexp(t, `^\D*\d{4}-\d\d-\d\d`, text, "was read as %s", got)
		}
		when := time.Unix(int64(seconds), int64(nanoseconds)).In(time.FixedZone("", int(quarterHours)%57*15*60))
		for _, spelling := range []string{when.Format(time.RFC3339Nano), when.String(), when.String() + " m=+1.5"} {
			assert.Equal(t, when.UTC(), touched(t, spelling), spelling)
		}
	})
}
