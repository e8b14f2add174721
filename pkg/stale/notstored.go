package stale

import (
	"errors"
	"time"
)

// notStoredRest is how long a write that the server has altered is not made again.
const notStoredRest = time.Hour

// notStored is the error of a write that the server accepted, but did not store as it was sent.
type notStored struct{ difference string }

func (n notStored) Error() string {
	return "the server stored something else (" + n.difference + "); " +
		"the CRD drops those fields, or an admission webhook changes them"
}

func isNotStored(err error) bool { return errors.As(err, &notStored{}) }

// verify compares the server's reply with the write's goal.
func (w *Write) verify(stored []byte) error {
	if w.Verify == nil {
		return nil
	}
	if difference := w.Verify(stored); difference != "" {
		return notStored{difference}
	}
	return nil
}

// followsNotStored reports whether the retry waits because the server altered the last write.
func (r *retry) followsNotStored() bool { return r != nil && isNotStored(r.failed.result.err) }
