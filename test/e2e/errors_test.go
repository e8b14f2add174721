package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestBadUsageExitsBeforeAnyRequest(t *testing.T) {
	w := newWorld(t)
	for line, complaint := range map[string]string{
		"":                      "--role=leader or --role=member",
		"--role=hub":            "use one of: leader, member",
		"--role=member --onec":  "unknown flag",
		"--role=member --force": "--force needs --once",
		"--role=member --once --force=FleetSilent":        "use one of: MassDeletion, NoClusterSet, EmptyLeader",
		"--role=member --once --force EmptyLeader":        "write --force=HOLD",
		"--role=member --once --exit-code":                "needs --once and --dry-run",
		"--role=member --stale-after=5m":                  "means nothing to --role=member",
		"--role=member --skip-rules=acnps":                "use one of: acnp,",
		"--role=member --once --grace=1h":                 "--timeout must be longer",
		"--role=member --drain-after=1m":                  "means nothing to --role=member",
		"--role=leader --drain-after=29s":                 "at least 30s",
		"--role=leader --drain-after=-1m":                 "at least 30s",
		"--role=leader --drain-after=24h":                 "less than --stale-after",
		"--role=leader --drain-after=1m --once":           "needs a controller",
		"--role=leader --drain-after=1m --undrain":        "leave --drain-after out",
		"--role=member -o=xml":                            "table, json, yaml",
		"--role=member --settle=-1s":                      "0 turns LeaderRebuilt off",
		"--role=leader --settle=1m":                       "means nothing to --role=leader",
		"--role=member --qps=NaN":                         "--qps",
		"--role=member --concurrency=0":                   "from 1 to 10000",
		"--role=member --concurrency=9223372036854775807": "from 1 to 10000",
		"check --wait=-1s":                                "0 does not wait",
		"check --fail-on=":                                "--fail-on is empty",
		"--role=member --backup-dir=":                     "name a directory",
		"--role=leader --stale-after=5":                   "missing unit",
		"--role=leader --stale-after=0":                   "above zero",
		"--role=leader -n=A/b":                            "not a namespace's name",
		"--role=leader --max-delete-percent=101":          "from 0 to 100",
		"--role=leader --metrics-bind-address=80":         "write it like :8080",
		"status --role=hub":                               "use one of: leader, member",
		"--role=member --skip-namespaces=a,B":             "not a namespace's name",
		"--role=leader --skip-namespaces=a":               "means nothing to --role=leader",
		"check --contexts=a":                              `no context "a"; it has: sandbox`,
		"check --contexts=":                               "--contexts is empty",
		"check --contexts=sandbox --all-contexts":         "none of the others",
		"check --recheck=-1s":                             "0 looks once",
		"check --skip-rules=acnps":                        "use one of:",
		"explain":                                         "say what to explain",
		"explain pod a/b":                                 "unknown command",
		"explain service":                                 "name exactly one",
		"explain service web":                             "write NAMESPACE/NAME",
		"explain policy a/b":                              "names no policy",
		"evict --yes":                                     "name the members",
		"evict east --all --yes":                          "not both",
		"evict east":                                      "no terminal",
	} {
		p := w.run(2, member, strings.Fields(line)...)
		assert.Contains(t, p.stderr.String(), complaint, line)
		assert.Empty(t, p.stdout.String(), line)
	}
	assert.Empty(t, w.requests(anyCall))
}

func TestEachFaultOfTheSetupGetsItsCauseAndFix(t *testing.T) {
	join := func(w *world, config *rest.Config) { w.ok(member.Join(ctx, "east", config)) }
	joinWell := func(w *world) { join(w, w.withToken(leader, eastToken)) }
	unserved := func(cluster *Cluster) func(*world) {
		return func(w *world) {
			joinWell(w)
			w.intercept(func(call *Call) {
				if call.Cluster == cluster && call.Verb == "discover" && strings.Contains(call.Name, Exports.Group) {
					call.Fail(http.StatusNotFound)
				}
			})
		}
	}
	for name, c := range map[string]struct {
		setUp      func(*world)
		cluster    *Cluster
		flag       string
		cause, fix string
	}{
		"no kubeconfig":          {joinWell, member, "--kubeconfig=/absent", "no such file", "--kubeconfig"},
		"no such context":        {joinWell, member, "--context=absent", "absent", "--context"},
		"no CRD on the leader":   {unserved(leader), member, "", "does not serve", "name the leader"},
		"no announces served":    {unserved(leader), leader, "", "does not serve", "--role=member"},
		"no namespace":           {joinWell, leader, "-n=absent", "no such namespace", "with -n"},
		"wrong leader namespace": {joinWell, member, "--leader-namespace=absent", "forbidden", "grant list"},
		"no server": {func(w *world) {
			w.add(ClusterSet(MemberNamespace, "east", "", "leader-token"), TokenSecret(leader.Config))
		},
			member, "", "no spec.leaders[0].server", "set it"},
		"no Secret": {func(w *world) {
			joinWell(w)
			w.ok(member.Delete(ctx, TokenSecret(leader.Config)))
		}, member, "", "Secret kube-system/leader-token, which does not exist", "create it"},
		"no key": {func(w *world) {
			join(w, w.withToken(leader, ""))
		}, member, "", "has no key token", "copy it"},
		"expired token": {func(w *world) {
			join(w, w.withToken(leader, "expired"))
		}, member, "", "rejects the credentials", "renew them in Secret kube-system/leader-token"},
		"wrong CA": {func(w *world) {
			config := w.withToken(leader, eastToken)
			config.CAData = member.Config.CAData
			join(w, config)
		}, member, "", "is not trusted", "check the CA"},
		"Secret refused": {func(w *world) {
			joinWell(w)
			w.refuse("get", "secrets", http.StatusForbidden)
		}, member, "", "cannot get Secret leader-token", "manifests/member/token/kustomization.yaml"},
		"leader unreachable": {func(w *world) {
			joinWell(w)
			w.proxies[leader].Close()
		}, member, "", "cannot reach the leader cluster", "check its address"},
		"leader role on a member": {joinWell, member, "--role=leader", "no such namespace", "pass --role=member"},
		"member role on a leader": {func(w *world) {
			w.ok(leader.Add(ctx, ClusterSet(LeaderNamespace, "hub", "", "")))
		}, leader, "--role=member -n=" + LeaderNamespace, "it is a leader's", "pass --role=leader"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.live(Policy("old"), PolicyImport("orphan"))
			c.setUp(w)
			complaint := w.run(1, c.cluster, onceFlags(c.cluster, strings.Fields(c.flag)...)...).stderr.String()
			assert.Contains(t, complaint, c.cause)
			assert.Contains(t, complaint, c.fix)
			assert.Empty(t, w.requests(changes))
		})
	}
}

func TestTokenIsInNoLog(t *testing.T) {
	w := newMember(t)
	w.live(importedWeb()...)
	log := w.run(0, member, onceFlags(member, "-v=10")...).stderr.String()
	assert.Contains(t, log, "resourceimports", "requests are logged")
	assert.NotContains(t, log, eastToken[len(eastToken)-40:])
	assert.NotContains(t, log, Field(TokenSecret(w.withToken(leader, eastToken)), "data", "token")[:40])
}

func TestTimeoutEndsAHang(t *testing.T) {
	w := newMember(t)
	w.live(Policy("old"))
	w.intercept(func(call *Call) {
		if call.Cluster == leader {
			call.Hang()
		}
	})
	complaint := w.run(1, member, onceFlags(member, "--timeout=2s")...).stderr.String()
	assert.Contains(t, complaint, "--timeout of 2s ran out")
}

func TestClusterTextStaysText(t *testing.T) {
	w := newWorld(t)
	const id = "../\x1b[2J\n,a=b"
	announce, export := Announce("odd", time.Hour), ClusterInfoExport("odd")
	announce.Object["clusterID"], export.Object["spec"].(map[string]any)["clusterID"] = id, id
	w.live(Announce("west", 0))
	w.garbage(Finalized(announce), export)
	dir := t.TempDir()

	status := w.run(0, leader, "status", "--role=leader", "--recheck=0")
	backupFlag := "--backup-dir=" + filepath.Join(dir, "backup")
	swept := w.run(0, leader, "--role=leader", "--once", "--grace=0s", fiveMinutes, backupFlag)
	for _, text := range []string{status.stdout.String(), swept.stdout.String(), swept.stderr.String()} {
		assert.Contains(t, text, `x1b[2J`)
		assert.NotContains(t, text, "\x1b")
	}
	w.checkClean()
	entries, err := os.ReadDir(dir)
	require.NoError(t, err)
	assert.Len(t, entries, 1)
	assert.Equal(t, []string{export.GetName()}, w.parked())
}
