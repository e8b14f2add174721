package antrea

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/test/clusterset"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// drift is the outcome that each object is expected to have.
type drift map[sandbox.Object]string

// awaitDrift waits until status reports the drift, and checks that looking has changed nothing.
func awaitDrift(t *testing.T, set *clusterset.Set, member *clusterset.Member, want drift) (status *sandbox.Report) {
	t.Helper()
	set.Await("drift on "+member.Name, func() bool {
		status = member.Status()
		for object, outcome := range want {
			if status.On(object).Outcome != outcome {
				return false
			}
		}
		return true
	})
	again := member.Shell(0, "mcgc --role=member --once")
	for object, outcome := range want {
		assert.Regexp(t, outcome+" .*"+object.GetName(), again,
			"Antrea does not set it right, nor does a sweep without --repair")
	}
	return status
}

// repair runs controllers with --repair until all is right, and logs how long that took.
func repair(t *testing.T, set *clusterset.Set, right func() bool, members ...*clusterset.Member) {
	t.Helper()
	var controllers []*clusterset.Controller
	for _, member := range members {
		controllers = append(controllers, member.StartRepair())
	}
	began := time.Now()
	set.Await("the repair", right)
	t.Logf("right %.1f s after the first sweep, with a grace of 2 s", time.Since(began).Seconds())
	awaitAllClear(set)
	for _, controller := range controllers {
		assert.NotRegexp(t, `"Failed"|"Holding"|forbidden`, controller.Log.String())
	}
}

func serves(member *clusterset.Member, name string, members ...string) bool {
	return fmt.Sprint(member.Traffic(name)) == fmt.Sprint(members)
}

func identityOf(app string) sandbox.Object {
	return sandbox.LabelIdentity(sandbox.Label(shop, "app="+app))
}

func TestImportsDrift(t *testing.T) {
	set := start(t)
	policy, pay := sandbox.Policy("lockdown"), identityOf("pay")
	set.West.AwaitPresent(pay)

	set.Run("someone deletes imported objects", func(t *testing.T) {
		untouched := set.West.Find(sandbox.Service(shop, "web"))
		set.West.Remove(sandbox.Service(shop, "pay"), policy, pay)
		awaitDrift(t, set, set.West, drift{
			sandbox.Service(shop, "pay"):   "missing",
			sandbox.Endpoints(shop, "pay"): "missing",
			policy:                         "missing",
			pay:                            "missing",
		})
		repair(t, set, func() bool {
			service := set.West.Find(sandbox.Service(shop, "pay"))
			if service == nil {
				return false
			}
			importedIPs := sandbox.JSON(set.West.Find(sandbox.ServiceImport(shop, "pay")), "spec.ips")
			return importedIPs == sandbox.JSON(service, "spec.clusterIPs") &&
				serves(set.West, "pay", "east") &&
				set.West.Find(policy) != nil &&
				set.West.Find(pay) != nil
		}, set.West)
		assert.Equal(t, untouched, set.West.Find(untouched))
	})

	set.Run("Antrea adopts what was repaired", func(*testing.T) {
		set.West.Export("pay")
		set.West.AwaitTraffic("pay", "east", "west")
		set.West.Unexport("pay")
		set.West.AwaitTraffic("pay", "east")
	})

	set.Run("someone edits imported objects", func(t *testing.T) {
		spec := sandbox.JSON(set.West.Find(policy), "spec")
		const editEndpoints = `kubectl -n shop patch endpoints antrea-mc-web --type=merge ` +
			`-p '{"subsets":[{"addresses":[{"ip":"192.0.2.66"}],"ports":[{"port":80}]}]}'`
		const editPolicy = `kubectl patch clusternetworkpolicies.crd.antrea.io antrea-mc-lockdown --type=merge ` +
			`-p '{"spec":{"ingress":[{"action":"Allow"}]}}'`
		set.West.Shell(0, editEndpoints+"\n"+editPolicy)
		status := awaitDrift(t, set, set.West, drift{sandbox.Endpoints(shop, "web"): "outdated", policy: "outdated"})
		assert.Contains(t, status.On(policy).Message, "kubectl-patch")
		assert.Equal(t, "mcgc repair", status.Repair)
		assert.Regexp(t, "2 repaired", set.West.Shell(0, set.Runbook("Repair a ClusterSet")[0]))
		assert.True(t, serves(set.West, "web", "east", "west"))
		assert.Equal(t, spec, sandbox.JSON(set.West.Find(policy), "spec"))
	})

	set.Run("a LabelIdentity is changed in place", func(t *testing.T) {
		before, untouched := set.West.Find(pay), set.West.Find(policy)
		setID := "kubectl patch labelidentities " + pay.GetName() + ` --type=merge -p '{"spec":{"id":%s}}'`
		set.West.Shell(0, fmt.Sprintf(setID, "9999"))
		set.West.Shell(0, fmt.Sprintf(setID, sandbox.JSON(before, "spec.id")))
		status := awaitDrift(t, set, set.West, drift{pay: "outdated"})
		assert.Contains(t, status.On(pay).Message, "changed in place")

		assert.Regexp(t, "1 repaired", set.West.Shell(0, set.Runbook("Repair a ClusterSet")[0]))
		after := set.West.Find(pay)
		assert.EqualValues(t, 1, after.GetGeneration())
		assert.Equal(t, sandbox.JSON(before, "spec"), sandbox.JSON(after, "spec"))
		assert.Equal(t, untouched, set.West.Find(policy))
	})

	set.Run("things are made anew while east is cut off", func(t *testing.T) {
		set.West.Export("cart")
		old, label := set.Policy("old"), sandbox.LabelImport(sandbox.Label(shop, "app=cart"))
		set.East.AwaitTraffic("cart", "west")
		set.East.AwaitPresent(sandbox.Policy("old"), identityOf("cart"))

		set.East.CutOff()
		set.Leader.Remove(old)
		set.West.Discard("cart")
		set.Leader.AwaitAbsent(old, label, sandbox.Import("Endpoints", shop, "cart"), sandbox.PolicyImport("old"))
		set.West.Create(sandbox.Labelled(sandbox.Pod(shop, "other"), "app", "other")) // it takes the ID
		set.Leader.AwaitPresent(sandbox.LabelImport(sandbox.Label(shop, "app=other")))
		set.West.Export("cart")
		set.Policy("old", "priority: 7")
		set.Leader.AwaitPresent(label, sandbox.Import("Endpoints", shop, "cart"), sandbox.PolicyImport("old"))
		if set.Real() { // a watch would replay it all
			require.NoError(t, set.Leader.WhileDown(func() {}))
		}
		set.East.Reconnect()
		set.East.AwaitPresent(identityOf("other"))

		awaitDrift(t, set, set.East, drift{
			sandbox.Endpoints(shop, "cart"): "outdated",
			sandbox.Policy("old"):           "outdated",
			identityOf("cart"):              "outdated",
		})
		repair(t, set, func() bool {
			if !serves(set.East, "cart", "west") {
				return false
			}
			if sandbox.JSON(set.East.Find(sandbox.Policy("old")), "spec.priority") != "7" {
				return false
			}
			localID := sandbox.JSON(set.East.Find(identityOf("cart")), "spec.id")
			return localID == sandbox.JSON(set.Leader.Find(label), "spec.labelIdentity.id")
		}, set.East)
		assert.EqualValues(t, 1, set.East.Find(identityOf("cart")).GetGeneration())
	})
}

func TestExportsDrift(t *testing.T) {
	set := start(t)
	ports, addresses := sandbox.Export("east", "Service", shop, "pay"), sandbox.Export("east", "Endpoints", shop, "pay")
	set.West.AwaitPresent(identityOf("pay"))

	set.Run("exports vanish", func(t *testing.T) {
		before := map[sandbox.Object]sandbox.Object{
			ports:     set.Leader.Find(ports),
			addresses: set.Leader.Find(addresses),
		}
		set.Leader.Remove(ports, addresses)
		set.West.AwaitTraffic("pay")
		awaitDrift(t, set, set.East, drift{ports: "missing", addresses: "missing"})
		repair(t, set, func() bool { return serves(set.West, "pay", "east") }, set.East)
		for export, antreas := range before {
			if set.Real() {
				for _, field := range []string{"spec", "metadata.labels"} {
					want := sandbox.JSON(antreas, field)
					assert.Equal(t, want, sandbox.JSON(set.Leader.Find(export), field), "it is what Antrea wrote")
				}
			}
		}
	})

	set.Run("every leader lets go of a repaired export", func(t *testing.T) {
		assert.Contains(t, set.Leader.Find(ports).GetFinalizers(), "resourceexport.finalizers.antrea.io")
		set.East.Unexport("pay")
		set.Leader.AwaitAbsent(ports, addresses)
		set.East.Create(sandbox.ServiceExport(shop, "pay"))
		awaitWhole(set)
	})

	set.Run("a Service becomes ExternalName", func(t *testing.T) {
		set.East.Export("db")
		set.West.AwaitTraffic("db", "east")
		set.East.Shell(0, `kubectl -n shop patch service db --type=merge `+
			`-p '{"spec":{"type":"ExternalName","externalName":"db.example.com"}}'`)
		awaitDrift(t, set, set.East, drift{sandbox.Export("east", "Endpoints", shop, "db"): "outdated"})
		assert.NotEmpty(t, set.West.Traffic("db"))
		repair(t, set, func() bool { return serves(set.West, "db") }, set.East)
		assert.True(t, serves(set.West, "pay", "east"))
	})

	set.Run("the leader is emptied", func(t *testing.T) {
		exports := sandbox.Names(set.Leader.Objects(sandbox.Exports))
		set.Leader.Remove(sandbox.NewAnnounce("east"), sandbox.NewAnnounce("west"))
		set.Await("the leader to be empty", func() bool { return len(set.East.Exports())+len(set.West.Exports()) == 0 })
		set.Leader.AwaitPresent(sandbox.NewAnnounce("east"), sandbox.NewAnnounce("west"))
		set.West.AwaitTraffic("web")
		awaitDrift(t, set, set.East, drift{
			addresses:                         "missing",
			sandbox.ClusterInfoExport("east"): "missing",
			sandbox.LabelExport("east", sandbox.Label(shop, "app=pay")): "missing",
		})
		repair(t, set, func() bool {
			return serves(set.West, "web", "east", "west") &&
				serves(set.East, "web", "east", "west") &&
				set.West.Find(sandbox.ClusterInfoImport("east")) != nil
		}, set.East, set.West)
		assert.Equal(t, exports, sandbox.Names(set.Leader.Objects(sandbox.Exports)))
	})

	set.Run("a Service gets another ClusterIP while its member is evicted", func(t *testing.T) {
		set.East.StopAntrea()
		set.Leader.Shell(0, "kubectl create namespace mcgc-system")
		set.Await("east to be evicted", func() bool {
			set.Leader.Shell(0, "mcgc --role=leader --once --stale-after=15s --keep-members=west "+
				"--max-delete-percent=100 --skip-rules=resource-import")
			return len(set.East.Exports()) == 0
		})
		set.East.Remove(sandbox.PlainService(shop, "pay"))
		set.East.Create(sandbox.PlainService(shop, "pay"))
		set.East.StartAntrea()
		set.Leader.StartMcgc()
		set.Await("the dead address to be put back", func() bool {
			return len(set.West.Traffic("pay")) == 1 && !serves(set.West, "pay", "east")
		})
		awaitDrift(t, set, set.East, drift{addresses: "outdated"})
		repair(t, set, func() bool { return serves(set.West, "pay", "east") }, set.East)
	})
}
