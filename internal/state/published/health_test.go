package published

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func TestHealth(t *testing.T) {
	const second, minute, term = time.Second, time.Minute, 15 * time.Second
	ago := func(age time.Duration) time.Time { return noon.Add(-age) }
	reported := func(age time.Duration) *Status { return &Status{Time: ago(age)} }
	failing := func(span time.Duration) *Status {
		return &Status{Time: noon, Errors: []string{"no leader", "other"}, FailingSince: ago(span)}
	}
	renewed := func(age time.Duration) *lease { return &lease{renewed: ago(age), duration: term} }
	released := func(age time.Duration) *lease { return &lease{renewed: ago(age), released: true} }
	forbidden := apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))
	running := Health{State: Running}

	for name, c := range map[string]struct {
		signs signsOfLife
		want  Health
	}{
		"with a Lease":    {signsOfLife{status: reported(minute), lease: renewed(second)}, running},
		"without a Lease": {signsOfLife{status: reported(179 * second)}, running},
		"old report":      {signsOfLife{status: reported(3 * minute)}, Health{Down, "its last report is 3m old"}},
		"unreadable Lease": {
			signsOfLife{status: reported(minute), leaseErr: forbidden}, running},
		"old report, live Lease": {
			signsOfLife{status: reported(5 * minute), lease: renewed(second)},
			Health{HealthUnknown, "it holds its Lease, but its last report is 5m old"}},
		"killed": {
			signsOfLife{status: reported(minute), lease: renewed(term + handover)},
			Health{Down, "its Lease ran out 30s ago"}},
		"stopped": {
			signsOfLife{status: failing(time.Hour), lease: released(5 * minute)},
			Health{Down, "its Lease was released 5m ago"}},
		"takeover after a crash": {
			signsOfLife{status: reported(minute), lease: renewed(term + 5*second)},
			Health{HealthUnknown, "its Lease ran out 5s ago, and another replica may be about to take it"}},
		"rollout": {
			signsOfLife{status: reported(minute), lease: released(29 * second)},
			Health{HealthUnknown, "its Lease was released 29s ago, and another replica may be about to take it"}},
		"released this second": {
			signsOfLife{status: reported(minute), lease: released(-second / 2)},
			Health{HealthUnknown, "its Lease was released 0s ago, and another replica may be about to take it"}},
		"slow clock": {
			signsOfLife{status: &Status{Time: noon, ClockAheadSeconds: -3600}, lease: renewed(time.Hour)}, running},
		"fast clock, killed": {
			signsOfLife{status: &Status{Time: ago(minute), ClockAheadSeconds: 3600}, lease: renewed(-59 * minute)},
			Health{Down, "its Lease ran out 45s ago"}},
		"successor with a slower clock": {
			signsOfLife{
				status: &Status{Time: ago(minute), ClockAheadSeconds: 3600},
				lease:  &lease{renewed: noon, written: noon, duration: term},
			}, running},
		"blip": {signsOfLife{status: failing(59 * second)}, running},
		"failing": {
			signsOfLife{status: failing(5 * minute), lease: renewed(second)},
			Health{Failing, "its sweeps have failed for 5m: no leader"}},

		"no status, live Lease": {signsOfLife{lease: renewed(second)}, running},
		"no status, slow clock": {
			signsOfLife{lease: &lease{renewed: ago(time.Hour), written: ago(second), duration: term}}, running},
		"no status, killed": {
			signsOfLife{lease: renewed(term + 5*minute)}, Health{Down, "its Lease ran out 5m ago"}},
		"no status, no Lease": {signsOfLife{}, Health{HealthUnknown, "it publishes no time, and has no Lease"}},
		"no status, no right": {
			signsOfLife{leaseErr: forbidden},
			Health{HealthUnknown, "it publishes no time, and its Lease may not be read"}},
		"no status, an error": {
			signsOfLife{leaseErr: errors.New("timeout")},
			Health{HealthUnknown, "it publishes no time, and its Lease cannot be read: timeout"}},
	} {
		assert.Equal(t, c.want, c.signs.health(noon), name)
	}
	assert.Equal(t, HealthUnknown, signsOfLife{status: reported(0)}.health(time.Time{}).State)
}
