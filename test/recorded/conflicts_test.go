package recorded_test

import (
	"testing"

	"github.com/multicluster-gc/mcgc/test/recorded"
)

// refuse has Antrea's leader mark the member's export of web as in conflict.
func refuse(w *recorded.World, id string) {
	w.Leader.Patch("ResourceExport", id+"-shop-web-service",
		`status: {conditions: [{type: Succeeded, status: "False", reason: ConvergeFailure}]}`)
}

// changePort moves the member's web to port 81, which Antrea exports and then refuses.
func changePort(w *recorded.World, id string) {
	const ports = "ports: [{port: 81, protocol: TCP, targetPort: 80}]"
	w.Cluster(id).Patch("Service", "web", "spec: {"+ports+"}")
	w.Leader.Patch("ResourceExport", id+"-shop-web-service", "spec: {service: {serviceSpec: {"+ports+"}}}")
	refuse(w, id)
}

func TestConflicts(t *testing.T) {
	run(t, []fault{{
		name: "one member has changed a port", recording: recorded.PodIP,
		spoil:  func(w *recorded.World) { changePort(w, "west") },
		causes: []string{"problem ExportConflict west"}, says: `has 80 from east.*"port":80.* service -- web`,
		cells: web,
	}, {
		name: "all members have changed it", recording: recorded.PodIP,
		spoil: func(w *recorded.World) {
			changePort(w, "east")
			changePort(w, "west")
		},
		causes: []string{"problem ExportConflict east", "problem ExportConflict west"},
		says:   `no member exports any more.*shop-web-service .*"port":81.*sourceName=web.*xargs`,
		cells:  web,
	}, {
		name:   "an export is still marked, though its ports are right",
		spoil:  func(w *recorded.World) { refuse(w, "west") },
		causes: []string{"problem ExportConflict west"}, says: "still marked.*west-shop-web-service",
		neverSays: "east-shop-web-service", cells: []string{"shop/web west"},
	}})
}
