package stale

// Remembered is the number of subjects that the engine knows anything of.
func (e *Engine) Remembered() int { return len(e.subjects) + len(e.attempts) }
