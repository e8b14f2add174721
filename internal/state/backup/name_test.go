package backup

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

var services = &kube.Collection{Resource: kube.Core("Service", "services")}

func TestFileNameStaysInsideTheDirectory(t *testing.T) {
	texts := []string{
		"web", "", ".", "..", "../../x", "/abs", `..\x`, "C:x", "a\x00\n\x1bb", "-rf *", strings.Repeat("é/", 300),
	}
	for _, text := range texts {
		name := fileName(&kube.Meta{Collection: services, Namespace: text, Name: text})
		assert.Regexp(t, `^service_[\w.%+~-]*\.yaml$`, name)
		assert.LessOrEqual(t, len(name), 255)
	}
}

func TestFileNameDiffersForEachObjectAndVersion(t *testing.T) {
	long := strings.Repeat("a", 250)
	names := map[string]bool{}
	objects := []kube.Meta{
		{Name: long + "1", UID: "1", ResourceVersion: "11"},
		{Name: long + "2", UID: "11", ResourceVersion: "1"},
		{Name: long + "1", UID: "1", ResourceVersion: "12"},
	}
	for _, object := range objects {
		object.Collection = services
		names[fileName(&object)] = true
	}
	assert.Len(t, names, len(objects))
}
