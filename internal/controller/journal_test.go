package controller

import (
	"testing"

	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/report"
)

func TestOutageIsLoggedOnceAndOnceWhenItIsOver(t *testing.T) {
	var lines []string
	j := journal{log: funcr.New(func(_, line string) { lines = append(lines, line) }, funcr.Options{})}
	logged := func(errors ...string) int {
		lines = nil
		sweep := report.New("member", false)
		for _, message := range errors {
			sweep.Fail(message)
		}
		j.write(sweep, false)
		return len(lines)
	}
	const leader = "cannot reach the leader cluster at https://192.0.2.1:6443: "

	assert.Equal(t, 1, logged(leader+"EOF", "a watch broke: "+leader+"connection reset by peer"))
	assert.Zero(t, logged(leader+"it did not answer in time"))
	assert.Equal(t, 1, logged("the leader rejects the credentials"), "another fault is news")
	assert.Zero(t, logged(leader+"connection refused"))
	assert.Equal(t, 1, logged("cannot reach the member cluster at https://192.0.2.2: EOF"), "so is another cluster")
	assert.Equal(t, 1, logged())
	assert.Contains(t, lines[0], "Sweeps are complete again")
	assert.Equal(t, 1, logged(leader+"EOF"), "and so is the next outage")
}

func TestEachOutageIsLoggedBesideAnErrorThatStands(t *testing.T) {
	lines := 0
	j := journal{log: funcr.New(func(_, _ string) { lines++ }, funcr.Options{})}
	for _, isReachable := range []bool{true, false, false, true, true, false, true} {
		sweep := report.New("leader", false)
		sweep.LeaderReachable = isReachable
		sweep.Fail("a shard is damaged")
		if !isReachable {
			sweep.Fail("cannot reach the leader cluster at https://192.0.2.1: EOF")
		}
		j.write(sweep, false)
	}
	assert.Equal(t, 5, lines, "the shard, and the start and end of two outages")
}
