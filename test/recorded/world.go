package recorded

import (
	"cmp"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// Contexts names the clusters of a World.
var Contexts = []string{"leader", "east", "west"}

// World is a recorded ClusterSet. Its clocks stand at the last heartbeat.
type World struct {
	Leader, East, West *Cluster
	// Now is the time of that heartbeat.
	Now time.Time
	// LeaderURL is the loopback address at which the members' tokens are tried.
	LeaderURL string

	t testing.TB
}

const token = "token"

// Load returns a World that lasts until the test ends.
func Load(t testing.TB, recording string) *World {
	w := &World{Leader: &Cluster{}, East: &Cluster{}, West: &Cluster{}, t: t}
	for _, name := range Contexts {
		text, err := os.ReadFile(filepath.Join(Dir(recording), name+".yaml"))
		require.NoError(t, err)
		w.Cluster(name).Objects, err = sandbox.Decode(text)
		require.NoError(t, err)
	}
	for _, announce := range w.Leader.Objects {
		touched, _ := time.Parse(time.RFC3339, announce.GetAnnotations()["touch-ts"]) // zero for other objects
		if touched.After(w.Now) {
			w.Now = touched
		}
	}
	w.Wait(0)

	server := httptest.NewUnstartedServer(http.HandlerFunc(w.serveMembers))
	server.Config.ErrorLog = log.New(io.Discard, "", 0) // some tests are about a handshake that fails
	server.TLS = &tls.Config{MinVersion: tls.VersionTLS13}
	server.StartTLS()
	t.Cleanup(server.Close)
	w.LeaderURL = server.URL
	encode := base64.StdEncoding.EncodeToString
	for _, m := range []*Cluster{w.East, w.West} {
		m.Patch("Secret", "leader-token",
			fmt.Sprintf("data: {token: %s, ca.crt: %s}", encode([]byte(token)), encode(sandbox.CertificateOf(server))))
		w.Point(m, server.URL)
	}
	return w
}

// Point has a member's ClusterSet name that address for its leader.
func (w *World) Point(m *Cluster, url string) {
	leader := fmt.Sprintf("{clusterID: hub, secret: leader-token, server: %q}", url)
	m.Patch("ClusterSet", "set", "spec: {leaders: ["+leader+"]}")
}

// Wait moves the clocks on. No heartbeat comes meanwhile.
func (w *World) Wait(delay time.Duration) {
	w.Now = w.Now.Add(delay)
	for _, name := range Contexts {
		w.Cluster(name).now = w.Now
	}
}

// Cluster returns the one that has the context.
func (w *World) Cluster(context string) *Cluster {
	return map[string]*Cluster{"leader": w.Leader, "east": w.East, "west": w.West}[context]
}

func (w *World) serveMembers(reply http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Authorization") != "Bearer "+token {
		fake.Fail(reply, apierrors.NewUnauthorized("Unauthorized"))
		return
	}
	w.Leader.ServeHTTP(reply, r)
}

// Check does what `mcgc check --recheck=0` does on the contexts, or with none on all.
func (w *World) Check(contexts ...string) *check.Result { return check.Run(w.look(contexts), nil) }

// Explain does what `mcgc explain service` does on all contexts.
func (w *World) Explain(namespace, name string) *check.Explanation {
	surveyed := w.look(nil)
	return check.Run(surveyed, nil).ExplainImport(namespace, name, surveyed.Objects(w.t.Context(), namespace, name))
}

func (w *World) look(contexts []string) *survey.Survey {
	if len(contexts) == 0 {
		contexts = Contexts
	}
	request := survey.Request{StateNamespace: "mcgc-system", OptionsFor: w.optionsFor}
	for _, name := range contexts {
		config := fake.Config(name, w.Cluster(name))
		request.Contexts = append(request.Contexts, survey.Context{Name: name, Config: config})
	}
	surveyed := survey.Begin(w.t.Context(), request)
	surveyed.Look(w.t.Context())
	return surveyed
}

func (w *World) optionsFor(participant *survey.Participant) survey.Options {
	cluster := cmp.Or(w.Cluster(participant.Context), w.Leader) // it may be read through a member
	once := func(flags ...string) string {
		return strings.Join(append([]string{"mcgc --once --context=" + participant.Context}, flags...), " ")
	}
	return survey.Options{
		Engine: stale.Options{
			SkipRules:        cluster.SkipRules,
			DryRun:           true,
			Advise:           remedy.Sweep{Recover: "mcgc recover-policies"}.Advise,
			MaxDeletePercent: 50,
			ForceCommand:     func(holds string) string { return once("--force=" + holds) },
		},
		AsLeader:       leader.Options{Namespace: participant.Namespace, MaxDeletePercent: 50},
		AsMember:       member.Options{Namespace: participant.Namespace},
		RecoverCommand: "mcgc recover-policies",
		OnceCommand:    once,
		RepairCommand:  "mcgc repair --context=" + participant.Context,
		LeaderCommand:  func(verb string, ids ...string) string { return "mcgc " + verb + " " + strings.Join(ids, " ") },
	}
}
