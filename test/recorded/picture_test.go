package recorded_test

import (
	"flag"
	"fmt"
	"html"
	"io"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/recorded"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

var draw = flag.Bool("draw", false, "write the README's picture, in place of comparing it")

// The README's picture is what the real binary prints on a terminal, for a recorded ClusterSet with two faults.
func TestPicture(t *testing.T) {
	w := recorded.Load(t, recorded.ClusterIP)
	w.West.Patch("ClusterNetworkPolicy", "antrea-mc-lockdown", "spec: {priority: 99}")
	w.West.Find("ClusterNetworkPolicy", "antrea-mc-lockdown").SetManagedFields(nil) // it was not Antrea that wrote it
	w.East.Remove("Endpoints", "antrea-mc-web")

	w.East.Mirror()

	const line = "check --all-contexts"
	picture := toSVG("$ mcgc " + line + "\n" + onTerminal(t, w, strings.Fields(line)...))
	path := sandbox.Path("docs", "check.svg")
	if *draw {
		require.NoError(t, os.WriteFile(path, []byte(picture), 0o600))
	}
	committed, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, picture, string(committed), "run make picture")
}

func onTerminal(t *testing.T, w *recorded.World, arguments ...string) string {
	dir := t.TempDir()
	binary, err := sandbox.Build(dir)
	require.NoError(t, err)
	contexts := map[string]*rest.Config{}
	for _, name := range recorded.Contexts {
		server := httptest.NewServer(w.Cluster(name))
		t.Cleanup(server.Close)
		contexts[name] = &rest.Config{Host: server.URL}
	}
	kubeconfig := filepath.Join(dir, "kubeconfig")
	require.NoError(t, sandbox.WriteContexts(kubeconfig, "", contexts))

	screen, terminal, err := pty.Open()
	require.NoError(t, err)
	defer screen.Close()
	command := exec.Command(binary, arguments...)
	command.Env = []string{"KUBECONFIG=" + kubeconfig, "TERM=xterm"}
	command.Stdout = terminal
	require.NoError(t, command.Start())
	require.NoError(t, terminal.Close())
	shown, _ := io.ReadAll(screen) // it ends in an error when mcgc exits
	require.EqualError(t, command.Wait(), "exit status 4", "%s", shown)
	return strings.ReplaceAll(string(shown), "\r", "")
}

var (
	// styled matches a text between the escape sequences that begin and end one style.
	styled = regexp.MustCompile("\x1b\\[(\\d+)m(.*?)\x1b\\[[0-9;]+m")
	styles = map[string]string{
		"1": `font-weight="bold"`, "2": `fill="#8b949e"`,
		"31": `fill="#ff7b72"`, "32": `fill="#56d364"`, "33": `fill="#e3b341"`, "36": `fill="#56d4dd"`,
	}
)

func toSVG(screen string) string {
	const columnWidth, lineHeight, margin = 8, 18, 16
	var texts strings.Builder
	lines := strings.Split(strings.TrimSpace(screen), "\n")
	columns := 0
	for i, line := range lines {
		columns = max(columns, utf8.RuneCountInString(styled.ReplaceAllString(line, "$2")))
		spans := styled.ReplaceAllStringFunc(html.EscapeString(line), func(span string) string {
			parts := styled.FindStringSubmatch(span)
			return "<tspan " + styles[parts[1]] + ">" + parts[2] + "</tspan>"
		})
		baseline := margin + (i+1)*lineHeight - 4
		fmt.Fprintf(&texts, `<text x="%d" y="%d" xml:space="preserve">%s</text>`+"\n", margin, baseline, spans)
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" `+
		`font-family="Menlo,Consolas,monospace" font-size="13" fill="#e6edf3">
<rect width="100%%" height="100%%" rx="6" fill="#0d1117"/>
%s</svg>
`, 2*margin+columns*columnWidth, 2*margin+len(lines)*lineHeight, &texts)
}
