package report

// IsDeed reports whether the outcome tells of a write that was made.
//
// Deprecated: use IsWrite.
func (o Outcome) IsDeed() bool { return o.IsWrite() }

// Deeds counts the writes that were made.
//
// Deprecated: use Writes.
func (c Counts) Deeds() int { return c.Writes() }
