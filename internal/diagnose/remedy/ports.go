package remedy

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
)

// This file has the remedies for an export that is in conflict over a Service's ports.

// ClearConflict is for an export that is marked as in conflict, though it has the ClusterSet's ports.
func ClearConflict(l *model.Leader, export *antrea.Export) string {
	return mergeAgain(l, clearConflict(l, resourceExports, export.Name))
}

// AdoptPorts is for ports on which all exporters agree. Antrea changes an import's ports only while it has one export.
func AdoptPorts(l *model.Leader, imported *antrea.Import, agreed antrea.Ports) string {
	var ports antrea.Ports
	for _, port := range agreed {
		ports = append(ports, antrea.Port{Name: port.Name, Port: port.Port, Protocol: port.Protocol})
	}
	text, _ := json.Marshal(ports) // it has nothing that could fail to encode
	patch := l.Commands.Kubectl.Command("patch", resourceImports, imported.Name, "--type=merge",
		"-p", `{"spec":{"serviceImport":{"spec":{"ports":`+string(text)+`}}}}`)
	advice := Advice("Every member that exports it has these ports, so this gives them to the ClusterSet.")

	// One command clears the marks of all exports, so the remedy does not grow with the members.
	selector, err := labels.ValidatedSelectorFromSet(labels.Set{
		"sourceKind":      string(antrea.KindService),
		"sourceNamespace": imported.Needs.Namespace,
		"sourceName":      imported.Needs.Name,
	})
	if err != nil {
		return Advice("No Service can have that name, so delete its exports.")
	}
	listExports := l.Commands.Kubectl.Command("get", resourceExports, "--selector="+selector.String(), "-o", "name")
	return Script(advice, mergeAgain(l, patch, listExports+" |\n  xargs "+clearConflict(l)))
}

// clearConflict takes the mark off the exports that follow it, which Antrea up to v2.6 would leave.
func clearConflict(l *model.Leader, exports ...string) string {
	const succeeded = `{"status":{"conditions":[{"type":"Succeeded","status":"True"}]}}`
	words := []string{"patch", "--subresource=status", "--type=merge", "-p", succeeded}
	return l.Commands.Kubectl.Command(append(words, exports...)...)
}

// mergeAgain runs the commands, and restarts Antrea. It then merges the addresses at once, where its own retry can be
// many minutes away.
func mergeAgain(l *model.Leader, commands ...string) string {
	kubectl := l.Commands.Kubectl
	cost := Advice("It restarts Antrea's leader controller, whose webhooks refuse exports and heartbeats meanwhile.")
	return Script(leaderHint(l), cost, andThen(append(commands, kubectl.Restart()...)...))
}

// ChangePorts gives the member's Service, which the export is of, the ports that are in force.
func ChangePorts(m *model.Member, export *antrea.Export, inForce antrea.Ports) string {
	service := model.TargetOf(export.Offers)
	otherwise := Advice("To change the ClusterSet's ports instead, change them on every member that exports it, " +
		"and check again.")
	patch := portsPatch(export.Content.TargetPorts, inForce)
	if patch == "" {
		byHand := fmt.Sprintf("Give Service %s on %s exactly these ports, in this order: %s.", service, m.ID, inForce)
		return Script(Advice(byHand), otherwise)
	}
	kubectl, hint := kubectlOf(m, service.Namespace)
	return Script(
		hint,
		Advice("This changes the port for its clients in "+m.ID+" too. Its Pods keep theirs."),
		kubectl.Command("patch", "--type=merge", "-p", patch, "service", "--", service.Name),
		Advice("Then check again: Antrea up to v2.6 leaves the export marked as in conflict."),
		otherwise,
	)
}

// portsPatch returns a patch that gives a Service the wanted ports. Each keeps the target port of the port that it
// replaces. The patch is empty if the two lists cannot be paired up.
func portsPatch(own []antrea.ExportedPort, wanted antrea.Ports) string {
	var patch struct {
		Spec struct {
			Ports []antrea.ExportedPort `json:"ports"`
		} `json:"spec"`
	}
	left := slices.Clone(own)
	for _, port := range wanted {
		at := slices.IndexFunc(left, func(p antrea.ExportedPort) bool { return p.Name == port.Name || len(own) == 1 })
		if at < 0 {
			at = slices.IndexFunc(left, func(p antrea.ExportedPort) bool { return p.Port.Port == port.Port })
		}
		if at < 0 || left[at].Protocol != port.Protocol {
			return ""
		}
		changed := left[at]
		changed.TargetPort = cmp.Or(changed.TargetPort, intstr.FromInt32(changed.Port.Port))
		changed.Name = port.Name
		changed.Port.Port = port.Port
		patch.Spec.Ports = append(patch.Spec.Ports, changed)
		left = slices.Delete(left, at, at+1)
	}
	text, err := json.Marshal(patch)
	if err != nil || len(left) > 0 {
		return ""
	}
	return string(text)
}
