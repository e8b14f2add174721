package mirror

// Key is something that objects provide, and that a rule can ask for without
// knowing their names. Its parts stay apart, so no two keys run together.
type Key struct {
	Kind, Namespace, Name string
}
