//go:build traffic

package traffic

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// Here Kubernetes' own controllers make all EndpointSlices, and Pods come and go while check looks.
func (w *world) testNoAlarm(t *testing.T) {
	const check = "mcgc check --all-contexts --fail-on=warning,unchecked"
	t.Log(w.Shell(0, check+" --wait=2m"))

	for _, member := range w.members() {
		member.Shell(0, "kubectl -n shop rollout restart deployment/web")
	}
	for range 3 {
		w.Shell(0, check)
	}
	w.awaitServed(t, "web")
	for _, site := range w.Sites() {
		assert.NotContains(t, w.mcgcOn(site, readmeNamespace).log(t), `"Problem"`)
	}
}
