//go:build traffic

package traffic

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	// registry stands for the docs' REGISTRY. It is only a part of the image's name, which each Node has.
	registry = "example.com"
	// readmeNamespace is where the README installs mcgc.
	readmeNamespace = "mcgc-system"
	// otherNamespace is not the default of --state-namespace.
	otherNamespace = "gc"
)

// documented returns the first group that the pattern matches in a page, with the registry filled in.
func documented(t *testing.T, page, pattern string) string {
	t.Helper()
	text, err := os.ReadFile(sandbox.Path(page))
	require.NoError(t, err)
	match := regexp.MustCompile(pattern).FindSubmatch(text)
	require.NotNil(t, match, "%s has nothing like %s", page, pattern)
	return strings.ReplaceAll(string(match[1]), "REGISTRY", registry)
}

// installByReadme runs the README's command, with role=leader on the leader as it says, and waits for the Pods.
func (w *world) installByReadme(t *testing.T, sites ...*clusterset.Site) {
	t.Helper()
	command := documented(t, "README.md", `(?m)^(helm install .*role=member.*)$`)
	for _, site := range sites {
		site.Shell(0, strings.Replace(command, "role=member", "role="+site.Role(), 1))
	}
	for _, site := range sites {
		w.mcgcOn(site, readmeNamespace).awaitHolder(t)
	}
}

// upgrade sets further values in the README's release, and shortens the grace period.
func upgrade(site *clusterset.Site, values string) {
	site.Shell(0, "helm upgrade mcgc charts/mcgc -n "+readmeNamespace+
		" --reuse-values --set 'extraArgs={--grace=1s}' --set "+values)
}

// uninstall removes the README's release where there is one, and waits until its Pods have gone.
func (w *world) uninstall(t *testing.T, sites ...*clusterset.Site) {
	t.Helper()
	for _, site := range sites {
		site.Shell(0, "helm uninstall mcgc --ignore-not-found -n "+readmeNamespace)
	}
	for _, site := range sites {
		site.Shell(0, "kubectl wait pods -l app.kubernetes.io/name=mcgc --for=delete --timeout=2m -n "+readmeNamespace)
	}
}

const shortGrace = `patches:
  - target: {kind: Deployment|Job}
    patch: '[{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": "--grace=1s"}]'`

// applyKustomization applies the kustomization of docs/install.md into otherNamespace, with a short grace period.
// Its base is a folder of this checkout's manifests/.
func (w *world) applyKustomization(t *testing.T, site *clusterset.Site, base string) {
	t.Helper()
	sample := documented(t, "docs/install.md", "(?s)\n## kustomize\n.*?```yaml\n(.*?)```")
	adapt := strings.NewReplacer(
		"https://github.com/multicluster-gc/mcgc//manifests/member?ref=main", "../manifests/"+base,
		"https://github.com/multicluster-gc/mcgc//", "../",
		"?ref=main", "",
		readmeNamespace, otherNamespace,
		"member-east-token", "leader-token",
		sandbox.MemberNamespace, site.AntreaNamespace(),
	)
	require.NoError(t, os.MkdirAll(w.Path("own"), 0o700))
	require.NoError(t, os.WriteFile(w.Path("own/kustomization.yaml"), []byte(adapt.Replace(sample)+shortGrace), 0o600))
	site.Shell(0, "kubectl apply --warnings-as-errors -k own")
}
