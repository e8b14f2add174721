package e2e

import (
	"strconv"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// importedWeb returns the imports of Service a/web, and what Antrea makes of them.
func importedWeb() []Object { return append(importsOf("a", "web"), localsOf("a", "web")...) }

func importsOf(namespace, name string) []Object {
	return []Object{Import("ServiceImport", namespace, name), Import("Endpoints", namespace, name)}
}

func localsOf(namespace, name string) []Object {
	return []Object{Service(namespace, name), Endpoints(namespace, name), ServiceImport(namespace, name)}
}

func exportsOf(id, namespace, name string) []Object {
	return []Object{Export(id, "Service", namespace, name), Export(id, "Endpoints", namespace, name)}
}

func kept(object Object) Object { return Labelled(object, "mcgc/keep", "true") }

// several returns n objects.
func several(n int, object func(name string) Object) []Object {
	objects := make([]Object, n)
	for i := range objects {
		objects[i] = object("n" + strconv.Itoa(i))
	}
	return objects
}
