//go:build traffic

package traffic

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

// request is one that the client has sent.
type request struct {
	sent, ended time.Time
	// answer is the name of who answered. It is empty if the request failed.
	answer string
}

// requests are in the order in which they were sent.
type requests []request

func (all requests) where(keep func(request) bool) requests {
	return slices.DeleteFunc(slices.Clone(all), func(r request) bool { return !keep(r) })
}

func (all requests) since(start time.Time) requests {
	return all.where(func(r request) bool { return r.sent.After(start) })
}

func (all requests) answeredBy(server string) requests {
	return all.where(func(r request) bool { return r.answer == server })
}

func (all requests) failed() requests { return all.answeredBy("") }

// servers names who answered, in alphabetical order.
func (all requests) servers() []string {
	var names []string
	for _, r := range all {
		if r.answer != "" {
			names = append(names, r.answer)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (all requests) String() string {
	text := fmt.Sprintf("%d requests: %d failed", len(all), len(all.failed()))
	for _, server := range all.servers() {
		text += fmt.Sprintf(", %s answered %d", server, len(all.answeredBy(server)))
	}
	return text
}

// assertServedBy checks that no request failed, and that exactly those servers answered.
func assertServedBy(t *testing.T, all requests, servers ...string) {
	t.Helper()
	assert.Zero(t, len(all.failed()), all.String())
	assert.Equal(t, servers, all.servers(), all.String())
}
