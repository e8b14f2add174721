//go:build install

package install_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// released returns a file as the last release had it.
func released(t *testing.T, path string) string {
	return shell{dir: sandbox.Path()}.run(t, "git", "show", sandbox.LastRelease+":"+path)
}

// anotherModule returns a module with one file, which uses this checkout. Its binary would be ./widgets.
func anotherModule(t *testing.T, file, source string) shell {
	const mcgc = "github.com/multicluster-gc/mcgc"
	module := shell{dir: t.TempDir(), env: []string{"GOWORK=off", "GOFLAGS=-mod=mod"}}
	require.NoError(t, os.WriteFile(filepath.Join(module.dir, file), []byte(source), 0o600))
	module.run(t, "cp", sandbox.Path("go.sum"), ".")
	module.run(t, "go", "mod", "init", "example.com/widgets")
	module.run(t, "go", "mod", "edit", "-require="+mcgc+"@v0.0.0", "-replace="+mcgc+"="+sandbox.Path())
	return module
}

func TestExamplesOfTheLastReleaseStillRun(t *testing.T) {
	t.Parallel()
	module := anotherModule(t, "example_test.go", released(t, "pkg/stale/example_test.go"))
	assert.Equal(t, 3, strings.Count(module.run(t, "go", "test", "-v"), "--- PASS: Example"))
}

// aroundSnippet makes a program of the lines in the manual. It gives them a cluster that has left its ClusterSet.
const aroundSnippet = `package main

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func main() {
	ctx, config := context.Background(), fake.InMemory(fake.ACNP("old"))
	own, _ := kube.Connect("own", "memory", config)
	pods := mirror.DefineCounts(kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: own},
		func(pod *metav1.ObjectMeta) mirror.Key { return mirror.Key{Name: pod.Name} })
	myRule := stale.Rule{Name: "mine", Dependents: pods.Collection}
	myRule.Judge = func(mirror.View, kube.Object) stale.Verdict { return stale.Verdict{} }
	%s
	fmt.Println(err, len(sweep.Errors), sweep.Holds[0].Name)
}`

func TestSnippetOfTheLastReleaseStillRuns(t *testing.T) {
	t.Parallel()
	_, section, _ := strings.Cut(released(t, "docs/architecture.md"), "## Use it from Go\n\n```go\n")
	snippet, _, _ := strings.Cut(section, "```")
	module := anotherModule(t, "main.go", fmt.Sprintf(aroundSnippet, snippet))
	assert.Equal(t, "<nil> 0 NoClusterSet", module.run(t, "go", "run", "."))
}

func TestLibraryProgramOfTheLastReleaseStillRuns(t *testing.T) {
	t.Parallel()
	const program = "test/install/testdata/library/main.go"
	source := released(t, program)
	require.Equal(t, source+"\n", string(read(t, sandbox.Path(program))), "the manual shows this program")
	module := anotherModule(t, "main.go", source)
	module.run(t, "go", "build")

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
