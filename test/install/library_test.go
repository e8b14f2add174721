//go:build install

package install_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// buildAsAnotherModule builds a program in testdata against this checkout. The binary is ./widgets.
func buildAsAnotherModule(t *testing.T, program string) shell {
	const mcgc = "github.com/multicluster-gc/mcgc"
	module := shell{dir: t.TempDir(), env: []string{"GOWORK=off", "GOFLAGS=-mod=mod"}}
	require.NoError(t, os.CopyFS(module.dir, os.DirFS("testdata/"+program)))
	module.run(t, "cp", sandbox.Path("go.sum"), ".")
	module.run(t, "go", "mod", "init", "example.com/widgets")
	module.run(t, "go", "mod", "edit", "-require="+mcgc+"@v0.0.0", "-replace="+mcgc+"="+sandbox.Path())
	module.run(t, "go", "build")
	return module
}

func TestProgramForTheFirstReleaseStillRuns(t *testing.T) {
	output := buildAsAnotherModule(t, "first-release").run(t, "./widgets")
	assert.Equal(t, []string{
		"leader", "leader", "member",
		"2", "1m0s", "member", "acnp",
		"MassDeletion", "FleetSilent", "NoClusterSet", "EmptyLeader",
	}, strings.Fields(output))
}

// The program in testdata/library is as it was in the release 896cf35, and must not change.
func TestAnotherModuleUsesTheLibrary(t *testing.T) {
	module := buildAsAnotherModule(t, "library")

	set := startClusterSet(t)
	const crdSpec = `spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions: [{name: v1, served: true, storage: true, ` +
		`schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]`
	crd := sandbox.New("apiextensions.k8s.io/v1", "CustomResourceDefinition", "", "widgets.example.com", crdSpec)
	require.NoError(t, set.member.Add(t.Context(), crd))
	widget := func(name, size string) sandbox.Object {
		return sandbox.New("example.com/v1", "Widget", "shop", name, "data: {colour: red, size: "+size+"}")
	}
	require.Eventually(t, func() bool {
		return set.member.Add(t.Context(), widget("right", "large")) == nil
	}, time.Minute, 100*time.Millisecond)
	for _, object := range []sandbox.Object{
		widget("outdated", "small"),
		widget("unwanted", "small"),
		sandbox.Labelled(widget("kept", "small"), "mcgc/keep", "true"),
	} {
		require.NoError(t, set.member.Add(t.Context(), object))
	}
	for _, name := range []string{"right", "outdated", "missing", "kept"} {
		order := sandbox.New("v1", "ConfigMap", "shop", name, "data: {size: large}")
		require.NoError(t, set.member.Add(t.Context(), order))
	}

	var reports []sandbox.Report
	printed := module.run(t, "./widgets", set.leader.Kubeconfig, set.member.Kubeconfig)
	require.NoError(t, json.Unmarshal([]byte(printed), &reports))
	assert.Empty(t, append(reports[0].Errors, reports[1].Errors...))
	assert.Equal(t, []string{"Widget shop/missing", "Widget shop/outdated"}, reports[1].With("repaired"))
	set.assertSwept(t)

	widgets, err := set.member.All(t.Context(), widget("", "").GroupVersionKind().GroupKind())
	require.NoError(t, err)
	left := map[string]string{}
	for _, w := range widgets {
		left[w.GetName()] = sandbox.Field(w, "data", "size") + " " + sandbox.Field(w, "data", "colour")
	}
	assert.Equal(t, map[string]string{
		"right":    "large red",
		"outdated": "large red",
		"missing":  "large ",
		"kept":     "small red",
	}, left)
}
