package antrea

import (
	"encoding/base64"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

func TestBadNight(t *testing.T) {
	set := startReal(t)

	set.Run("one repair mends every cluster, and the Events say what it changed", func(t *testing.T) {
		set.West.Shell(0, `kubectl patch clusternetworkpolicies.crd.antrea.io antrea-mc-lockdown --type=merge `+
			`-p '{"spec":{"priority":99}}'`)
		set.East.Remove(sandbox.Endpoints(shop, "web"))
		set.Leader.Remove(sandbox.Export("east", "Endpoints", shop, "pay"))
		set.West.AwaitTraffic("pay")
		const deadAddress = `{"spec":{"endpoints":{"subsets":` +
			`[{"addresses":[{"ip":"192.0.2.66"}],"ports":[{"port":80}]}]}}}`
		require.NoError(t, set.Leader.Merge(t.Context(), sandbox.Import("Endpoints", shop, "web"), deadAddress))
		set.West.AwaitTraffic("web", "192.0.2.66")
		set.West.Create(sandbox.Service(shop, "gone"), sandbox.Policy("revoked"))

		const change = "spec.priority: 99, should be 1"
		assert.Contains(t, set.Shell(4, "mcgc check --all-contexts --recheck=0"), change)
		assert.Contains(t, set.Shell(0, "mcgc repair --all-contexts --dry-run"), change)
		shown := set.Shell(0, set.Runbook("Repair a ClusterSet")[0])
		t.Log(shown)
		const notDeleted = `not deleted: ClusterNetworkPolicy antrea-mc-revoked.*\n` +
			`.*mcgc recover-policies --context=west`
		assert.Regexp(t, notDeleted, shown)
		awaitWhole(set)
		assert.Nil(t, set.West.Find(sandbox.Service(shop, "gone")))
		events := set.West.Shell(0, set.Runbook("See what mcgc has changed")[0])
		assert.Regexp(t, `Repaired.*ClusterNetworkPolicy antrea-mc-lockdown \(`+change, events)

		left := set.AwaitCauses(everyone, "problem Stale west")
		assert.Equal(t, "antrea-mc-revoked", left.Problems[0].Name)
		mend(set, everyone, left)
	})

	set.Run("a pipeline accepts one problem, and no other", func(t *testing.T) {
		gate := set.Runbook("Gate a pipeline")
		set.East.Create(
			sandbox.Namespace("lab"),
			sandbox.PlainService("lab", "db"),
			sandbox.ReadySlice("lab", "db"),
			sandbox.ServiceExport("lab", "db"),
		)
		set.Await("the missing namespace", func() bool {
			return set.Diagnose("check --all-contexts --recheck=1s").Problem("NamespaceMissing").Cluster == "west"
		})
		assert.Contains(t, set.Shell(0, gate[0]), "1 ignored.")
		set.Leader.Shell(0, "mcgc drain west")
		impatient := strings.Replace(gate[0], "--wait=5m", "--wait=3s", 1)
		assert.Contains(t, set.Shell(4, impatient), "1 warning, 1 ignored.")
		set.Leader.Shell(0, "mcgc undrain west")
	})

	set.Run("each cluster has a file, with the same names inside", func(t *testing.T) {
		for _, site := range set.Sites() {
			require.NoError(t, sandbox.WriteKubeconfig(set.Path(site.Name+".yaml"), site.Operator))
		}
		shown := set.Shell(0, set.Runbook("Gate a pipeline")[1])
		assert.Regexp(t, `(?s)leader leader.yaml:.*\neast .*\nwest `, shown)
		paste(set, set.Diagnose("check --kubeconfig=leader.yaml --kubeconfig=east.yaml --kubeconfig=west.yaml"))
		set.West.AwaitPresent(sandbox.Service("lab", "db"))
		set.AwaitCauses(everyone)
	})
}

func TestTokenIsRotated(t *testing.T) {
	set := startReal(t)
	steps := set.Runbook("Rotate a member's token")
	set.Leader.RunKubernetes("serviceaccount-token")
	const tokenType = "type: kubernetes.io/service-account-token"
	old := sandbox.New("v1", "Secret", sandbox.LeaderNamespace, "west-token", tokenType)
	set.Leader.Create(sandbox.Annotated(old, "kubernetes.io/service-account.name", "west"))
	oldToken := func() string { return sandbox.Field(set.Leader.Find(old), "data", "token") }
	set.Await("the old token", func() bool { return oldToken() != "" })
	set.West.Shell(0, secret+`'{"data":{"token":"`+oldToken()+`"}}'`)
	set.West.RestartAntrea()
	set.West.AwaitHeartbeat()
	leader, west := set.Leader.StartMcgc("--drain-after=30s", "--stale-after=1m"), set.West.StartMcgc()
	before := set.East.Inventory()

	set.Shell(0, steps[0])
	set.Shell(0, steps[1])
	set.West.AwaitHeartbeat()
	set.Shell(0, steps[2])
	for range 3 { // the server remembers a token for 10 s
		set.West.AwaitHeartbeat()
	}
	set.West.Export("later")
	set.East.AwaitTraffic("later", "west")
	set.AwaitCauses(everyone)
	assert.Subset(t, set.East.Inventory(), before)
	assert.NotContains(t, leader.Log.String(), `"Drained"`)
	assertDeletedNothing(t, leader, west)
}

func TestMoveToANewLeader(t *testing.T) {
	if !suite.Real() {
		t.Skip("it needs -real")
	}
	withSecondLeader := suite
	withSecondLeader.SecondLeader = true
	set := startIn(t, withSecondLeader)
	steps := set.Runbook("Move to a new leader")
	members := []*clusterset.Member{set.East, set.West}
	set.West.Create(sandbox.Tier("regional"))
	set.Policy("only-on-west", "tier: regional")
	set.West.AwaitPresent(sandbox.Policy("only-on-west"))
	regional := set.West.Find(sandbox.Policy("only-on-west"))
	policies := map[string]sandbox.Object{}
	for _, member := range members {
		credentials, err := set.NewLeader.Admit(t.Context(), member.Name)
		require.NoError(t, err)
		require.NoError(t, os.Mkdir(set.Path(member.Name), 0o700))
		for _, key := range []string{"token", "ca.crt"} {
			value, err := base64.StdEncoding.DecodeString(sandbox.Field(sandbox.TokenSecret(credentials), "data", key))
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(set.Path(filepath.Join(member.Name, key)), value, 0o600))
		}
		policies[member.Name] = member.Find(sandbox.Policy("lockdown"))
		member.StartMcgc()
	}

	set.Shell(0, steps[0])
	set.Shell(0, steps[1])
	set.Shell(0, "NEW_LEADER="+set.NewLeader.Config.Host+"\n"+steps[2])
	set.Leader.StopAntrea()
	set.NewLeader.AwaitPresent(sandbox.NewAnnounce("east"), sandbox.NewAnnounce("west"))
	set.Await("only the Tier to be missing, as before", func() bool {
		set.Shell(0, steps[3])
		diagnosis := set.Diagnose("check --contexts=new,east,west")
		return slices.Equal(diagnosis.Causes(), []string{"problem TierMissing east"}) && len(diagnosis.Unchecked) == 0
	})
	assert.Equal(t, regional.GetUID(), set.West.Find(regional).GetUID())
	set.East.Create(sandbox.Tier("regional"))
	set.Shell(0, steps[3])
	set.AwaitCauses("new,east,west")
	awaitWhole(set)
	for _, member := range members {
		now := member.Find(sandbox.Policy("lockdown"))
		assert.Equal(t, policies[member.Name].GetUID(), now.GetUID(), "the policy was in force throughout")
		assert.Equal(t, sandbox.JSON(policies[member.Name], "spec"), sandbox.JSON(now, "spec"))
	}
}
