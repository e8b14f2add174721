package remedy

import (
	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file has the remedies for what keeps a Service from being exported or imported.

// GetPodReady is for a Service without a ready endpoint.
func GetPodReady(c *model.MemberCluster, service model.Target) string {
	return Script(
		Advice("Get one of its Pods ready. This shows which it selects:"),
		kubectlIn(c, service.Namespace).Command("describe", "service", service.Name),
	)
}

// ProvideService is for a ServiceExport whose Service Antrea does not export.
func ProvideService(c *model.MemberCluster, service model.Target) string {
	return Script(
		Advice("Give it a Service of that name with an IPv4 ClusterIP, or else withdraw it:"),
		kubectlIn(c, service.Namespace).Command("delete", "serviceexport", service.Name),
	)
}

// ShortenName is for a Service whose name is too long to be imported.
func ShortenName(m *model.Member, service model.Target) string {
	return withdraw(m, service, "Export a Service with a shorter name, and withdraw this one:")
}

// withdraw deletes the ServiceExport, after the advice.
func withdraw(m *model.Member, service model.Target, advice string) string {
	kubectl, hint := kubectlOf(m, service.Namespace)
	return Script(hint, Advice(advice), kubectl.Command("delete", "serviceexport", "--", service.Name))
}

// CreateNamespace lets the member import the Services of a namespace.
func CreateNamespace(c *model.MemberCluster, namespace string) string {
	create := kubectlIn(c, "").Command("create", "namespace", namespace)
	return Script(Advice("If its Pods need that:"), create, c.Commands.Repair)
}

// resourceOfKind has kubectl's name for each kind of object that can take the name of an import.
var resourceOfKind = map[string]string{
	"Service":        "service",
	"Endpoints":      "endpoints",
	model.PolicyKind: policyResource,
}

// FreeName is for the finding of an object that has the name which an import or an export needs.
func FreeName(c *model.MemberCluster, f report.Finding) string {
	isLocalObject := f.Kind != "ResourceExport" && f.UID != ""
	if !isLocalObject {
		return Script(Advice("Do as the message says. Then:"), c.Commands.Repair)
	}
	kubectl := kubectlIn(c, f.Namespace)
	resource := resourceOfKind[f.Kind]
	return Script(
		Advice("This saves it to a file, from which to create it under another name, and deletes it."),
		andThen(saveToFile(kubectl, resource, f.Name), kubectl.Command("delete", resource, f.Name)),
		c.Commands.Repair,
	)
}

// Relabel gives an export of a Service or Endpoints the source labels of its spec.
func Relabel(l *model.Leader, export *antrea.Export) string {
	service := model.TargetOf(export.Offers)
	return Script(leaderHint(l), l.Commands.Kubectl.Command("label", "--overwrite", resourceExports, export.Name,
		"sourceClusterID="+export.ClusterID, "sourceKind="+string(export.Kind),
		"sourceNamespace="+service.Namespace, "sourceName="+service.Name))
}

// DeleteSlice is for an EndpointSlice that a selector has left behind.
func DeleteSlice(commands model.Commands, namespace, name string) string {
	kubectl := commands.Kubectl
	kubectl.Namespace = namespace
	return kubectl.Command("delete", "endpointslice", name)
}

// DeleteForeignSlice is for one that somebody has added to an imported Service.
func DeleteForeignSlice(c *model.MemberCluster, slice *antrea.Slice) string {
	save := saveToFile(kubectlIn(c, slice.Namespace), "endpointslice", slice.Name)
	return Script(
		Advice("This saves it to a file, and deletes it."),
		andThen(save, DeleteSlice(c.Commands, slice.Namespace, slice.Name)),
	)
}

// Unmark takes a label or an annotation off imported Endpoints. The verb is kubectl's for that.
func Unmark(c *model.MemberCluster, endpoints *antrea.Local, verb, key string) string {
	return kubectlIn(c, endpoints.Namespace).Command(verb, "endpoints", endpoints.Name, key+"-")
}

// AddPorts is for an exported Service that has none.
func AddPorts(m *model.Member, service model.Target) string {
	return withdraw(m, service, "Give the Service the ports that its clients use, or else withdraw it:")
}
