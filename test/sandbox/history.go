package sandbox

import (
	"slices"
	"time"
)

// History is what `mcgc history -o json` prints, as docs/cli.md describes it.
type History struct {
	Entries []HistoryEntry
	Errors  []struct{ Context, Message string }
}

// HistoryEntry is one object that was deleted or overwritten.
type HistoryEntry struct {
	ID, Cluster, Action   string
	Kind, Namespace, Name string
	Reason, Message, By   string
	Time                  time.Time
}

// On returns the newest entry of the object, or the zero value.
func (h *History) On(object Object) HistoryEntry {
	at := slices.IndexFunc(h.Entries, func(e HistoryEntry) bool {
		return e.Kind == object.GetKind() && e.Namespace == object.GetNamespace() && e.Name == object.GetName()
	})
	if at < 0 {
		return HistoryEntry{}
	}
	return h.Entries[at]
}
