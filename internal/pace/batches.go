package pace

import (
	"iter"
	"time"
)

// Batches gathers items until one of them has waited as long as its patience.
// The last batch, which may be empty, comes with true once the channel is closed.
func Batches[T any](items <-chan T, patience func(T) time.Duration) iter.Seq2[[]T, bool] {
	return func(yield func([]T, bool) bool) {
		var batch []T
		var deadline time.Time
		var due <-chan time.Time
		for {
			select {
			case item, open := <-items:
				if !open {
					yield(batch, true)
					return
				}
				if limit := time.Now().Add(patience(item)); due == nil || limit.Before(deadline) {
					deadline, due = limit, time.After(time.Until(limit))
				}
				batch = append(batch, item)
			case <-due:
				if !yield(batch, false) {
					return
				}
				batch, due = nil, nil
			}
		}
	}
}
