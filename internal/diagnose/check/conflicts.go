package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/multicluster-gc/mcgc/internal/antrea"
)

// conflict says why Antrea refuses a Service export.
// If no cause can be found, Antrea is about to lift the refusal, and there is no problem.
func (c *clusterSet) conflict(export *antrea.Export) []Problem {
	service := targetOf(export.Offers)
	imported := c.imports[export.Offers]
	problem := Problem{
		Severity:       SeverityProblem,
		Reason:         ExportConflict,
		Cluster:        export.ClusterID,
		Kind:           "ServiceExport",
		Namespace:      service.namespace,
		Name:           service.name,
		affected:       []memberTarget{{service, export.ClusterID}},
		ofExport:       true,
		mayBeTransient: true,
	}
	if imported == nil {
		other := c.importsNamed[service.namespace+"-"+service.name+"-service"]
		if other == nil {
			return nil
		}
		problem.Reason = NameTaken
		problem.Remedy = comment("Rename one of the two Services.")
		problem.Message = fmt.Sprintf("Service %s of %s cannot be imported, "+
			"since the import of %s has the name that it needs",
			service, export.ClusterID, antrea.Describe(other.Needs))
		return []Problem{problem}
	}
	if imported.Content == nil || export.Content == nil {
		return nil
	}

	inForce := imported.Content.Ports
	switch {
	case portsOf(export).Same(inForce):
		problem.Message = fmt.Sprintf("the export of Service %s from %s is still marked as in conflict, though its "+
			"ports are the ClusterSet's, so Antrea takes no change of its addresses", service, export.ClusterID)
		problem.Remedy = script(c.mergeAgain([]*antrea.Export{export}))
	case len(c.exportersWith(export, portsOf(export))) == len(c.offering[export.Offers]):
		problem.Message = c.portsMessage(export, inForce)
		problem.Remedy = script(c.adoptPorts(export, imported))
	default:
		problem.Message = c.portsMessage(export, inForce)
		problem.Remedy = c.portsRemedy(export, inForce)
	}
	return []Problem{problem}
}

func portsOf(export *antrea.Export) antrea.Ports {
	if export.Content == nil {
		return nil
	}
	return export.Content.Ports
}

// exportersWith names the members that export the same Service with those ports.
func (c *clusterSet) exportersWith(export *antrea.Export, ports antrea.Ports) (ids []string) {
	for _, other := range c.offering[export.Offers] {
		if portsOf(other).Same(ports) {
			ids = append(ids, other.ClusterID)
		}
	}
	slices.Sort(ids)
	return ids
}

func (c *clusterSet) portsMessage(export *antrea.Export, inForce antrea.Ports) string {
	whose := ", which no member exports any more"
	if holders := c.exportersWith(export, inForce); len(holders) > 0 {
		whose = " from " + nameFirstFew(holders)
	}
	return fmt.Sprintf("%s exports Service %s with port %s, but the ClusterSet has %s%s",
		export.ClusterID, targetOf(export.Offers), portsOf(export), inForce, whose)
}

// adoptPorts is for ports on which all exporters agree. Antrea changes an import's ports only while it has one export.
func (c *clusterSet) adoptPorts(export *antrea.Export, imported *antrea.Import) []string {
	var ports antrea.Ports
	for _, port := range portsOf(export) {
		ports = append(ports, antrea.Port{Name: port.Name, Port: port.Port, Protocol: port.Protocol})
	}
	text, _ := json.Marshal(ports) // it has nothing that could fail to encode
	kubectl, _ := c.leaderKubectl(nil)
	patch := kubectl.Command("patch", "resourceimports."+antrea.Group, imported.Name, "--type=merge",
		"-p", `{"spec":{"serviceImport":{"spec":{"ports":`+string(text)+`}}}}`)
	advice := comment("Every member that exports it has these ports, so this gives them to the ClusterSet.")
	return slices.Concat(lines(advice), c.mergeAgain(c.offering[export.Offers], patch))
}

const clearConflict = `{"status":{"conditions":[{"type":"Succeeded","status":"True"}]}}`

// mergeAgain runs the first commands, and then clears the exports' marks, which Antrea up to v2.6 would leave.
// The restart has it merge their addresses now, where its own retry can be many minutes away.
func (c *clusterSet) mergeAgain(exports []*antrea.Export, first ...string) []string {
	kubectl, hint := c.leaderKubectl(nil)
	commands := first
	for _, name := range slices.Sorted(slices.Values(namesOf(exports))) {
		commands = append(commands,
			kubectl.Command("patch", resourceExports, name,
				"--subresource=status", "--type=merge", "-p", clearConflict))
	}
	cost := comment("It restarts Antrea's leader controller, whose webhooks refuse exports and heartbeats meanwhile.")
	return slices.Concat(hint, lines(cost, andThen(append(commands, kubectl.Restart()...)...)))
}

func (c *clusterSet) portsRemedy(export *antrea.Export, inForce antrea.Ports) string {
	service := targetOf(export.Offers)
	forward := comment("To change the ClusterSet's ports instead, change them on every member that exports it, " +
		"and check again.")
	patch := portsPatch(export.Content.TargetPorts, inForce)
	if patch == "" {
		return script(lines(comment(fmt.Sprintf("Give Service %s on %s exactly these ports, in this order: %s.",
			service, export.ClusterID, inForce)), forward))
	}
	kubectl, hint := c.kubectlIn(export.ClusterID, service.namespace)
	return script(hint, lines(
		comment("This changes the port for its clients in "+export.ClusterID+" too. Its Pods keep theirs."),
		kubectl.Command("patch", "--type=merge", "-p", patch, "service", "--", service.name),
		forward,
	))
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
