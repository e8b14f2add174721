//go:build !linux

package nodes

// CanIsolate returns ErrRefused, since only Linux has the namespaces.
func CanIsolate() error { return ErrRefused }

// Isolate returns ErrRefused too.
func Isolate() (code int, err error) { return 0, ErrRefused }
