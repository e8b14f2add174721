package recorded_test

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/diagnose/explain"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/test/recorded"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// order stores an operator's order to drain the member.
func order(w *recorded.World, id string) {
	hash := sha256.Sum256([]byte(sandbox.LeaderNamespace + "/" + id))
	data := `data: {version: "1", action: drain, namespace: ` + sandbox.LeaderNamespace + ", clusterID: " + id + "}"
	configMap := sandbox.New("v1", "ConfigMap", "mcgc-system", fmt.Sprintf("mcgc-drain-%x", hash[:10]), data)
	w.Leader.Add(sandbox.Labelled(configMap, "mcgc/orders-for", sandbox.LeaderNamespace))
}

// drainWest puts west in maintenance and drains its export of web, and has all else follow.
func drainWest(w *recorded.World, ofEast, ofWest string) {
	const ports = "ports: [{port: 80, protocol: TCP}]"
	ready := fmt.Sprintf("{addresses: [{ip: %s}], %s}", ofEast, ports)
	drained := fmt.Sprintf("{notReadyAddresses: [{ip: %s}], %s}", ofWest, ports)
	order(w, "west")
	export := w.Leader.Find("ResourceExport", "west-shop-web-endpoints")
	sandbox.With(export, "spec: {endpoints: {subsets: ["+drained+"]}}")
	sandbox.Annotated(export, "mcgc/drained", w.Now.Format(time.RFC3339))
	sandbox.Annotated(export, "mcgc/drained-by-order", "mcgc-system")

	merged := "subsets: [" + ready + ", " + drained + "]"
	w.Leader.Patch("ResourceImport", "shop-web-endpoints", "spec: {endpoints: {"+merged+"}}")
	for _, m := range members(w) {
		m.Patch("Endpoints", "antrea-mc-web", merged)
	}
}

// drainSharedAddress has west export the address that east has for web, as for a database outside both.
func drainSharedAddress(w *recorded.World) {
	const address = "172.16.0.1"
	w.West.Patch("EndpointSlice", "web", "endpoints: [{addresses: ["+address+"], conditions: {ready: true}}]")
	drainWest(w, address, address)
}

// silenceInMaintenance has west go unheard while it is in maintenance, and is the only member to serve web.
func silenceInMaintenance(w *recorded.World) {
	w.East.Remove("ServiceExport", "web")
	w.Leader.Remove("ResourceExport", "east-shop-web-service", "east-shop-web-endpoints")
	address := sandbox.Field(w.West.Find("Service", "web"), "spec", "clusterIP")
	sandbox.Serving(w.Leader.Find("ResourceImport", "shop-web-endpoints"), address)
	for _, m := range members(w) {
		sandbox.Serving(m.Find("Endpoints", "antrea-mc-web"), address)
	}
	order(w, "west")
	silence(w, "connection refused")
}

func TestDrains(t *testing.T) {
	const podRoutesOfWest = "the network's routes to Pods of west"
	run(t, []fault{{
		name: "a member in maintenance is silent, and another serves its Service", recording: recorded.PodIP,
		spoil: func(w *recorded.World) {
			drainWest(w, "172.16.0.1", "172.17.0.1")
			silence(w, "connection refused")
		},
		causes: []string{"warning Maintenance west"}, neverSays: "shop/web",
	}, {
		name: "a member in maintenance is silent, and alone serves a Service", spoil: silenceInMaintenance,
		causes: []string{"warning Maintenance west"}, says: "no other member that is heard serves shop/web",
		cells: toWest,
	}, {
		name: "the same, from the leader", contexts: []string{"leader"}, spoil: silenceInMaintenance,
		causes: []string{"warning Maintenance west"}, says: "no other member that is heard serves shop/web",
		cells: toWest, gaps: []string{"all of east", "all of west"},
	}, {
		name: "a drained member shares its address", recording: recorded.PodIP, spoil: drainSharedAddress,
		causes: []string{"problem DrainStuck west", "warning Maintenance west"},
		says:   `Service shop/web gets no traffic at 172.16.0.1 .*mcgc repair --context=leader\n`,
		cells:  web, gaps: []string{podRoutesOfWest},
	}, {
		name: "the same, from a member", recording: recorded.PodIP, contexts: []string{"east"},
		spoil: func(w *recorded.World) {
			drainSharedAddress(w)
			w.Leader.Forbidden = []string{"configmaps"} // as they are to a member's token
		},
		causes: []string{"problem DrainStuck west", "warning Maintenance west"},
		says:   "Service shop/web gets no traffic at 172.16.0.1 .*all its traffic back.*mcgc undrain west",
		cells:  web,
		gaps: []string{
			"some objects of leader", "all of west", podRoutesOfWest, "the network's routes to Pods of east",
		},
	}, {
		name:   "a member in maintenance is yet to be drained",
		spoil:  func(w *recorded.World) { order(w, "west") },
		causes: []string{"warning Maintenance west"}, says: "still does for 1 more.*mcgc drain west",
	}, {
		name: "an import has an address both ready and not ready", recording: recorded.PodIP,
		spoil: func(w *recorded.World) {
			const both = "subsets: [{addresses: [{ip: 172.16.0.1}, {ip: 172.17.0.1}], " +
				"notReadyAddresses: [{ip: 172.17.0.1}], ports: [{port: 80, protocol: TCP}]}]"
			w.Leader.Patch("ResourceImport", "shop-web-endpoints", "spec: {endpoints: {"+both+"}}")
			for _, m := range members(w) {
				m.Patch("Endpoints", "antrea-mc-web", both)
			}
		},
		causes: []string{"problem Outdated leader"}, cells: web,
	}})
}

func firstBrokenLink(t *testing.T, explanation *explain.Explanation) explain.Link {
	at := slices.IndexFunc(explanation.Chain, func(link explain.Link) bool { return link.First })
	require.GreaterOrEqual(t, at, 0, "no link is broken")
	return explanation.Chain[at]
}

func TestExplainTakesAnAddressThatIsAlsoNotReadyForNotReady(t *testing.T) {
	w := recorded.Load(t, recorded.PodIP)
	drainSharedAddress(w)
	w.East.Mirror()
	w.West.Mirror()
	explanation := w.Explain("shop", "web")

	assert.Equal(t, "west-shop-web-endpoints", firstBrokenLink(t, explanation).Name)
	assert.Equal(t, "no ready address", explanation.Chain[len(explanation.Chain)-1].Detail)
	want := model.Ends{Cluster: "east", Asked: "port 80 to 172.16.0.1:80", InEffect: "port 80 to no ready address"}
	assert.Contains(t, explanation.Ends, want)
}

func TestExplainShowsThatTheOnlyServerIsSilentInMaintenance(t *testing.T) {
	w := recorded.Load(t, recorded.ClusterIP)
	silenceInMaintenance(w)

	broken := firstBrokenLink(t, w.Explain("shop", "web"))
	assert.Equal(t, "west-shop-web-endpoints", broken.Name)
	assert.Contains(t, broken.Detail, "west is in maintenance")
	assert.Empty(t, w.Explain("shop", "pay").Problems)
}

func TestExplainSaysWhetherASilentMemberIsDrained(t *testing.T) {
	for name, c := range map[string]struct{ drainAfter, next string }{
		"no controller":   {"", "by default drains what others can serve"},
		"the default":     {"30s", "^the controller drains what others can serve after 30s of silence"},
		"draining is off": {"0s", "^the controller evicts it"},
	} {
		t.Run(name, func(t *testing.T) {
			w := recorded.Load(t, recorded.ClusterIP)
			silence(w, "connection refused")
			if c.drainAfter != "" {
				data := "data: {grace: 30s, drain-after: " + c.drainAfter + "}"
				settings := sandbox.New("v1", "ConfigMap", "mcgc-system", "mcgc-leader."+sandbox.LeaderNamespace, data)
				status := fmt.Sprintf(`{"time": %q}`, w.Now.Format(time.RFC3339))
				w.Leader.Add(sandbox.Annotated(settings, "mcgc/status", status))
			}
			assert.Regexp(t, c.next, firstBrokenLink(t, w.Check().ExplainMember("west")).Next)
		})
	}
}
