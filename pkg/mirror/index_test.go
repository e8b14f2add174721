package mirror

import (
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/types"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

var sharedKey = []Key{{Name: "shared"}}

type indexedRecord struct {
	kube.Meta
	keys []Key
}

func (r *indexedRecord) IndexKeys() []Key { return r.keys }

func newRecord(i int, keys []Key) *indexedRecord {
	name := fmt.Sprint("r", i)
	return &indexedRecord{kube.Meta{Name: name, UID: types.UID(name)}, keys}
}

func TestChangeUnderASharedKeyCopiesNothing(t *testing.T) {
	table := newTable()
	for i := range 1000 {
		table.apply(newRecord(i, sharedKey), false)
	}
	changed, moved := newRecord(500, sharedKey), newRecord(500, nil)
	assert.Zero(t, testing.AllocsPerRun(100, func() {
		table.apply(moved, false)
		table.apply(changed, false)
	}))
}

func TestReaderOfAnIndexMissesNothingThatStays(t *testing.T) {
	table := newTable()
	for i := range 5 {
		table.apply(newRecord(i, sharedKey), false)
	}
	var read []string
	for next := table.nextUnder(sharedKey[0], nil); next != nil; next = table.nextUnder(sharedKey[0], next) {
		read = append(read, next.Metadata().Name)
		table.apply(next, true)
		table.apply(newRecord(3, nil), false)
	}
	assert.Equal(t, []string{"r0", "r1", "r2", "r4"}, read)
}

func TestProofKeepsOnlyTheNewsThatItNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		table := newTable()
		for i := 1; i <= 1000; i++ {
			table.hear(newRecord(0, nil), false)
			table.hear(newRecord(i, nil), false)
			table.hear(newRecord(i, nil), true)
			time.Sleep(time.Second)
		}
		assert.LessOrEqual(t, len(table.news.written), 62)
		for name, heard := range map[string]bool{"r0": true, "r1": false, "r999": true} {
			assert.Equal(t, heard, table.hasHeard(func(o kube.Object) bool { return o.Metadata().Name == name }), name)
		}
	})
}
