package antrea

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	everyone = "leader,east,west"
	// secret is the start of a command that patches a member's Secret.
	secret = "kubectl -n kube-system patch secret leader-token --type=merge -p "
)

// paste runs each remedy once, from top to bottom.
func paste(set *clusterset.Set, diagnosis *sandbox.Diagnosis) {
	pasted := map[string]bool{}
	for _, problem := range diagnosis.Problems {
		if !pasted[problem.Remedy] {
			pasted[problem.Remedy] = true
			set.Shell(0, problem.Remedy)
		}
	}
}

// mend pastes the remedies, and waits until check has nothing more to say.
func mend(set *clusterset.Set, contexts string, diagnosis *sandbox.Diagnosis) {
	paste(set, diagnosis)
	set.AwaitCauses(contexts)
}

// awaitCause waits until check has that cause, among whatever others.
func awaitCause(set *clusterset.Set, cause string) (diagnosis *sandbox.Diagnosis) {
	set.Await(cause, func() bool {
		diagnosis = set.Diagnose("check --recheck=1s --contexts=" + everyone)
		return slices.Contains(diagnosis.Causes(), cause)
	})
	return diagnosis
}

func explain(set *clusterset.Set, subject string) *sandbox.Diagnosis {
	return set.Diagnose("explain " + subject + " --recheck=1s --all-contexts")
}

func TestCheckServicesAndPolicies(t *testing.T) {
	set := start(t)

	set.Run("a healthy ClusterSet passes, from any side", func(t *testing.T) {
		healthy := set.AwaitCauses(everyone)
		assert.Empty(t, healthy.Notes)
		assert.Empty(t, healthy.Gaps())
		assert.Equal(t, []string{"all of east", "all of west"}, set.Diagnose("check --context=leader").Gaps())
		for _, context := range strings.Split(everyone, ",") {
			assert.Empty(t, set.Diagnose("check --context="+context).Causes(), context)
		}
		shown := set.Shell(0, "mcgc check --all-contexts")
		assert.Regexp(t, `^ClusterSet set, leader leader, mcgc: none seen

MEMBER +HEARD +GATEWAY +MCGC
east +\d+s ago +192.0.2.10 +none seen
west +\d+s ago +192.0.2.20 +none seen

SERVICE +SERVED BY +east +west
shop/pay +east +ok +ok
shop/web +east, west +ok +ok

\d+ checks passed. No packet was sent.
$`, shown)
		assert.Equal(t, []sandbox.ServedService{
			{Namespace: shop, Name: "pay", ServedBy: []string{"east"}},
			{Namespace: shop, Name: "web", ServedBy: []string{"east", "west"}},
		}, healthy.Services)
		assert.Equal(t, "192.0.2.20", healthy.Members[1].Gateway)
		assert.Contains(t, set.Shell(0, set.Runbook("Start here")[0]), "Service shop/web in ClusterSet set")
		for _, subject := range []string{
			"service shop/web",
			"service shop/antrea-mc-pay",
			"policy antrea-mc-lockdown",
			"member east",
		} {
			explanation := explain(set, subject)
			assert.Empty(t, explanation.Causes(), subject)
			assert.GreaterOrEqual(t, len(explanation.Chain), 4, subject)
			for _, link := range explanation.Chain {
				assert.Equal(t, "ok", link.State, "%s: %+v", subject, link)
			}
		}
	})

	set.Run("two members export different ports", func(t *testing.T) {
		set.West.Shell(0, `kubectl -n shop patch service web --type=merge -p '{"spec":{"ports":[{"port":8080}]}}'`)
		diagnosis := set.AwaitCauses(everyone, "problem ExportConflict west")
		const conflict = "west exports Service shop/web with port 8080, but the ClusterSet has 80 from east"
		assert.Equal(t, conflict, diagnosis.Problems[0].Message)
		assert.Equal(t, "west-shop-web-service", explain(set, "service shop/web").FirstBroken().Name)
		paste(set, diagnosis)
		set.Await("the conflict to end", func() bool {
			diagnosis = set.Diagnose("check --contexts=" + everyone)
			return len(diagnosis.Problems) == 0 || strings.Contains(diagnosis.Problems[0].Message, "still marked")
		})
		mend(set, everyone, diagnosis) // Antrea up to v2.6 leaves that mark

		// That remedy restarts the leader's Antrea, whose webhook each heartbeat passes.
		set.East.AwaitHeartbeat()
		set.East.AwaitHeartbeat()
		ports := sandbox.JSON(set.West.Find(sandbox.PlainService(shop, "web")), "spec.ports")
		assert.Contains(t, ports, `"targetPort":8080`)
	})

	set.Run("a member cannot take an import", func(t *testing.T) {
		set.West.Create(sandbox.PlainService(shop, "antrea-mc-db"))
		set.East.Export("db")
		set.East.Create(sandbox.Namespace("bank"), sandbox.Tier("gold"))
		for _, name := range []string{"loans", "cards"} {
			set.East.Create(
				sandbox.PlainService("bank", name),
				sandbox.ReadySlice("bank", name),
				sandbox.ServiceExport("bank", name),
			)
		}
		set.Policy("vault", "tier: gold")
		set.East.AwaitPresent(
			sandbox.Service("bank", "loans"),
			sandbox.Service("bank", "cards"),
			sandbox.Policy("vault"),
		)
		diagnosis := set.AwaitCauses(everyone,
			"problem NameTaken west", "problem TierMissing west", "warning NamespaceMissing west")
		broken := explain(set, "policy vault").FirstBroken()
		assert.Equal(t, "west antrea-mc-vault", broken.Cluster+" "+broken.Name)
		mend(set, everyone, diagnosis)
		set.West.AwaitTraffic("db", "east")
		set.West.AwaitPresent(sandbox.Service("bank", "loans"), sandbox.Policy("vault"))
		set.Shell(0, "grep -q 'name: antrea-mc-db' antrea-mc-db.yaml")
	})

	set.Run("ServiceExports come to nothing", func(t *testing.T) {
		set.East.Shell(0, `kubectl -n shop patch service db --type=merge `+
			`-p '{"spec":{"type":"ExternalName","externalName":"db.example.com"}}'`)
		set.West.Create(
			sandbox.ServiceExport(shop, "typo"),
			sandbox.PlainService(shop, "idle"),
			sandbox.ServiceExport(shop, "idle"),
		)
		diagnosis := set.AwaitCauses(everyone,
			"problem NotExportable east", "problem NotExportable west", "warning NoEndpoints west")
		assert.Regexp(t, "ExternalName.*still send traffic", diagnosis.Problems[0].Message)
		assert.Equal(t, "ServiceExport", explain(set, "service shop/typo").FirstBroken().Kind)
		set.West.Create(sandbox.ReadySlice(shop, "idle")) // as the remedy asks
		mend(set, everyone, diagnosis)
		set.West.AwaitTraffic("db")
	})

	set.Run("objects are stale, outdated and missing", func(t *testing.T) {
		set.West.Create(sandbox.Service(shop, "old"), sandbox.Endpoints(shop, "old"))
		set.West.Remove(sandbox.Service(shop, "pay"))
		set.East.Shell(0, `kubectl patch clusternetworkpolicies.crd.antrea.io antrea-mc-lockdown --type=merge `+
			`-p '{"spec":{"priority":9}}'`)
		diagnosis := set.AwaitCauses(everyone, "problem Stale west", "problem Missing west", "problem Outdated east")
		assert.Contains(t, explain(set, "service shop/pay").FirstBroken().Next, "only with --repair")
		mend(set, everyone, diagnosis)
		awaitWhole(set)
	})

	set.Run("a hold stands", func(t *testing.T) {
		for i := range 12 {
			set.West.Create(sandbox.Policy(fmt.Sprint("old", i)))
		}
		mend(set, everyone, set.AwaitCauses(everyone, "problem MassDeletion west"))
		assert.NotNil(t, set.West.Find(sandbox.Policy("lockdown")))
	})
}

func TestCheckLinks(t *testing.T) {
	set := start(t)
	set.Leader.RunKubernetes("serviceaccount-token")
	set.AwaitCauses(everyone)

	set.Run("only this machine has no route to the leader", func(t *testing.T) {
		set.East.AdmitNewcomers(false)
		alone := set.AwaitCauses("east", "error east", "problem LeaderUnreachable east").Problems[0]
		assert.Contains(t, alone.Message, "cannot be reached from here")
		assert.Contains(t, alone.Remedy, "leader's own context")
		set.East.Remove(sandbox.Policy("lockdown"))
		mend(set, "east,leader", set.AwaitCauses("east,leader", "problem Missing east"))
		set.East.AdmitNewcomers(true)
	})

	set.Run("a token expires soon", func(t *testing.T) {
		const createToken = "kubectl -n antrea-multicluster create token west --duration=48h"
		token := strings.TrimSpace(set.Leader.Shell(0, createToken))
		set.West.Shell(0, secret+`'{"stringData":{"token":"`+token+`"}}'`)
		mend(set, everyone, set.AwaitCauses(everyone, "warning TokenExpiring west"))
		lasting := set.Leader.Shell(0, "kubectl -n antrea-multicluster get secrets -o jsonpath={..data.token}")
		assert.NotEmpty(t, lasting)
		inUse := set.West.Shell(0, "kubectl -n kube-system get secret leader-token -o jsonpath={.data.token}")
		assert.Equal(t, lasting, inUse)
	})

	set.Run("a CA is wrong", func(*testing.T) {
		set.East.Shell(0, secret+fmt.Sprintf(`'{"stringData":{"ca.crt":%q}}'`, set.West.Config.CAData))
		mend(set, everyone, set.AwaitCauses(everyone, "problem LeaderUntrusted east"))
	})

	set.Run("a token is refused", func(t *testing.T) {
		set.Leader.Shell(0, "kubectl -n antrea-multicluster delete serviceaccount east")
		diagnosis := set.AwaitCauses(everyone, "problem TokenRefused east")
		assert.Equal(t, "Secret", explain(set, "member east").FirstBroken().Kind)
		mend(set, everyone, diagnosis)
		set.East.AwaitHeartbeat()
	})

	set.Run("a token has no rights, and a Secret is gone", func(*testing.T) {
		set.Leader.Shell(0, "kubectl -n antrea-multicluster delete rolebinding west")
		set.East.Shell(0, "kubectl -n kube-system delete secret leader-token")
		mend(set, everyone, set.AwaitCauses(everyone, "problem TokenRefused east", "problem TokenRefused west"))
		set.East.AwaitHeartbeat()
		set.West.AwaitHeartbeat()
	})

	set.Run("a member cannot reach the leader", func(t *testing.T) {
		set.West.CutOff()
		diagnosis := set.AwaitCauses(everyone, "problem LeaderUnreachable west")
		assert.Contains(t, diagnosis.Problems[0].Remedy, "Open the way")
		set.West.Reconnect()
		set.AwaitCauses(everyone)
	})
}

func TestCheckJoins(t *testing.T) {
	set := start(t)
	set.Leader.RunKubernetes("serviceaccount-token")
	set.AwaitCauses(everyone)

	set.Run("a ClusterSet names the wrong namespace", func(t *testing.T) {
		set.West.StopAntrea()
		set.West.Shell(0, `kubectl -n kube-system patch clustersets set --type=merge `+
			`-p '{"spec":{"namespace":"kube-system"}}'`)
		set.West.StartAntrea()
		fromWest := set.AwaitCauses("west", "problem ClusterSetMismatch west")
		assert.Contains(t, fromWest.Problems[0].Message, "spec.namespace")
		mend(set, everyone, set.AwaitCauses(everyone, "problem ClusterSetMismatch west"))
		set.West.AwaitHeartbeat()
		awaitWhole(set)
	})

	set.Run("members share one token", func(t *testing.T) {
		token := set.Leader.Shell(0, `kubectl -n antrea-multicluster delete serviceaccount east west >&2
kubectl -n antrea-multicluster create serviceaccount shared >&2
kubectl -n antrea-multicluster create rolebinding shared --role=antrea-mc-member-cluster-role `+
			`--serviceaccount=antrea-multicluster:shared >&2
kubectl -n antrea-multicluster create token shared --duration=720h`)
		for _, member := range []*clusterset.Member{set.East, set.West} {
			member.Shell(0, secret+`'{"stringData":{"token":"`+strings.TrimSpace(token)+`"}}'`)
			member.RestartAntrea()
		}
		if set.BindsIDs() {
			diagnosis := set.AwaitCauses(everyone, "problem TokenRefused east", "problem TokenRefused west")
			assert.Contains(t, diagnosis.Problems[0].Message, "is for shared")
			paste(set, diagnosis)
			set.Shell(0, diagnosis.Problems[0].Remedy) // as after it has stopped halfway
		}
		set.East.AwaitHeartbeat()
		set.West.AwaitHeartbeat()
		set.AwaitCauses(everyone)
		set.East.Export("new")
		set.West.AwaitTraffic("new", "east")
	})
}

func TestCheckSilences(t *testing.T) {
	set := start(t)
	set.AwaitCauses(everyone)

	deleteImports := func() {
		set.Leader.Remove(
			sandbox.Import("Endpoints", shop, "web"),
			sandbox.Import("Endpoints", shop, "pay"),
			sandbox.PolicyImport("lockdown"),
		)
	}

	set.Run("imports were deleted", func(t *testing.T) {
		deleteImports()
		diagnosis := set.AwaitCauses(everyone, "problem ImportPending leader")
		assert.Equal(t, "mcgc repair --context=leader", diagnosis.Problems[0].Remedy)
		assert.Contains(t, set.Shell(0, "mcgc status --context=leader"), "mcgc repair --context=leader")
		mend(set, everyone, diagnosis)
		awaitWhole(set)
	})

	set.Run("Antrea's leader controller is down", func(t *testing.T) {
		deleteImports()
		set.Leader.StopAntrea()
		var diagnosis *sandbox.Diagnosis
		set.Await("the heartbeats to be late", func() bool {
			diagnosis = set.AwaitCauses(everyone, "problem ImportPending leader")
			return strings.Contains(diagnosis.Problems[0].Message, "leader controller is down")
		})
		assert.Contains(t, diagnosis.Problems[0].Message, "3 more exports")
		mend(set, everyone, diagnosis)
		awaitWhole(set)
	})

	set.Run("a member is drained, and its heartbeat has stopped while it lives", func(t *testing.T) {
		set.East.AwaitHeartbeat()
		set.West.AwaitHeartbeat()
		controller := set.Leader.StartMcgc("--drain-after=30s", "--stale-after=5m")
		set.East.IssueToken("member-token")
		set.East.UseToken("member-token")
		if !set.East.Stalls() {
			set.East.StopAntrea()
		}
		diagnosis := set.AwaitCauses(everyone, "problem HeartbeatStopped east", "warning Drained east")
		stopped := diagnosis.Problem("HeartbeatStopped")
		assert.Regexp(t, `eviction is due in \dm`, stopped.Message, "by the controller's --stale-after")
		assert.Regexp(t, `evicts it in \dm`, explain(set, "member east").FirstBroken().Next)
		status := set.Leader.Shell(0, "mcgc status")
		assert.Regexp(t, `(?s)east +silent, drained.* in \dm.*taken from the controller.*--stale-after=5m0s`, status)

		controller.Stop()
		set.Shell(0, diagnosis.Problem("Drained").Remedy)
		set.West.AwaitTraffic("web", "east", "west")
		mend(set, everyone, set.AwaitCauses(everyone, "problem HeartbeatStopped east"))
	})

	set.Run("a member is silent, parked, back, and then gone", func(t *testing.T) {
		const others = "leader,west"
		set.East.StopAntrea()
		silent := set.AwaitCauses(others, "problem MemberSilent east")
		// At so short a --stale-after, west seems silent between two heartbeats,
		// which must not count as a fleet's outage.
		set.Leader.Shell(0, "mcgc --role=leader --once --stale-after=20s --keep-members=west --max-delete-percent=100")
		parked := set.AwaitCauses(others, "warning Parked east")
		assert.Contains(t, parked.Problems[0].Remedy, "mcgc evict --context=leader east")

		set.East.StartAntrea()
		set.Leader.AwaitPresent(sandbox.NewAnnounce("east"))
		returned := set.Diagnose("check --recheck=0 --context=leader").Problem("Parked")
		assert.Contains(t, returned.Message, "though it is back")
		set.Shell(0, returned.Remedy)
		set.West.AwaitTraffic("pay", "east")

		set.East.StopAntrea()
		set.Shell(0, set.AwaitCauses(others, "problem MemberSilent east").Problems[0].Remedy)
		set.West.AwaitTraffic("web", "west")
		set.AwaitCauses(others, "warning Maintenance east")
		_, evict, _ := strings.Cut(silent.Problems[0].Remedy, "gone for good: ")
		assert.Contains(t, set.Shell(0, evict), "delete serviceaccount east")
		mend(set, others, set.AwaitCauses(others, "warning LeftoverAccess east"))
		set.West.AwaitTraffic("web", "west")
	})
}

func TestCheckIdentities(t *testing.T) {
	set := start(t)
	set.AwaitCauses(everyone)

	set.Run("a member has no Gateway", func(t *testing.T) {
		dead := sandbox.Node("the-last", "192.0.2.21", false)
		set.West.Create(dead)
		set.West.Shell(0, "kubectl annotate node node multicluster.antrea.io/gateway-")
		mend(set, everyone, set.AwaitCauses(everyone, "problem NoGateway west"))
		assert.Empty(t, set.West.Find(dead).GetAnnotations())
	})

	set.Run("Service CIDRs overlap", func(t *testing.T) {
		set.West.Shell(0, `kubectl -n kube-system patch gateways.multicluster.crd.antrea.io node --type=merge `+
			`-p '{"serviceCIDR":"10.97.128.0/17"}'`)
		diagnosis := set.AwaitCauses(everyone, "problem CIDROverlap west", "problem Unroutable west")
		overlap := diagnosis.Problem("CIDROverlap")
		assert.Contains(t, overlap.Message, "10.97.128.0/17, overlaps that of east, 10.97.0.0/16")
		set.Shell(0, overlap.Remedy)
		set.AwaitCauses("leader,east", "warning LeftoverAccess west")
		set.East.AwaitTraffic("web", "east")
	})
}
