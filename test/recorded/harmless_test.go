package recorded_test

import (
	"regexp"
	"strings"
)

// exception is a kind of change that check need not fail for.
type exception struct {
	reason  string
	pattern *regexp.Regexp
}

// because takes patterns for the end of "recording, cluster, name: Kind.path". One that names a field also
// covers what is inside it, and its removal.
func because(reason string, patterns ...string) exception {
	return exception{reason, regexp.MustCompile(`(^| )(` + strings.Join(patterns, "|") + `)([.\[ ].*)?$`)}
}

// harmless has the changes that leave traffic and policy as they were asked for.
var harmless = []exception{
	because("the field was at its default",
		`\S+\.(protocol|enableLogging|internalTrafficPolicy|ipFamilyPolicy) removed`,
		`(Service|ServiceImport|ResourceImport)\.\S*spec\.type removed`,
		`EndpointSlice\.ports\[\]\.name removed`,
		`antrea-mc-\S+: EndpointSlice\.endpoints\[\]\.conditions(\.ready)? removed`,
		`\S+\.conf\.(antreaProxy(\.enable)?|noSNAT|traffic\w+Mode|tunnelPort|tunnelType) removed`,
		`ClusterIP, .*yaml\.endpointIPType removed`),
	because("under PodIP, no Gateway needs AntreaProxy", `PodIP, .*\.conf\.antreaProxy\.enable`),
	because("no proxy reads it",
		`antrea-mc-\S+: EndpointSlice\.metadata\.(annotations|generateName|ownerReferences)`,
		`antrea-mc-\S+: EndpointSlice\.metadata\.labels\.endpointslice\.kubernetes\.io/managed-by`),
	because("a policy without a status is not judged by one, and this one still says that all Nodes have it",
		`ClusterNetworkPolicy\.status(\.phase|\.desiredNodesRealized)? removed`,
		`ClusterNetworkPolicy\.status\.(observedGeneration|currentNodesRealized$)`),
	because("what a ClusterGroup selects is each cluster's own, as long as what it names is there",
		`ClusterGroup\.spec(\.childGroups(\[\])?|\.serviceReference(\.name)?)? removed`),
	because("a status only reports; of an export's, Antrea reads no more than whether a Service's is False",
		`(ClusterSet|ServiceExport|ResourceImport|Service|Namespace)\.status`,
		`ResourceExport\.status(\.conditions(\[\](\.status)?)?)? removed`,
		`ResourceExport\.status\.conditions\[\]\.(type|lastTransitionTime)`,
		`(\S+-endpoints|lockdown): ResourceExport\.status`),
	because("only the presence of this mark counts",
		`\S+\.annotations\.multicluster\.antrea\.io/(imported-\w+|gateway)$`),
	because("Antrea does not read it",
		`Node\.spec`, `Node\.status\.(nodeInfo|daemonEndpoints)`, `Node\.status\.conditions\[\]\.last\w+`,
		`Namespace\.spec`, `Secret\.type`, `(Pod|EndpointSlice)\.metadata\.name`,
		`\S+-clusterinfo: Resource(Export|Import)\.spec\.(name|namespace)`,
		`\S+-(clusterinfo|[0-9a-f]{16}): ResourceExport\.metadata\.labels`,
		`ResourceExport\.spec\.service\.serviceSpec\.ports\[\]\.targetPort`,
		`ResourceImport\.spec\.serviceImport\.(metadata|status)`,
		`leader, .*yaml\.endpointIPType`),
	because("this endpointIPType does not export it",
		`ClusterIP, \w+, (web|pay): EndpointSlice\.(ports|endpoints\[\]\.addresses)`,
		`PodIP, \w+, (web|pay): Service\.spec\.clusterIP`),
	because("it is the owner's choice among the same addresses, or Kubernetes keeps it in step with clusterIP",
		`Service\.spec\.(sessionAffinity|ipFamilyPolicy|clusterIPs|ports\[\]\.targetPort)`,
		`Service\.spec\.ipFamilies(\[\])? removed`,
		`(web|pay): Service\.spec\.(internalTrafficPolicy|ipFamilies|clusterIP removed)`),
	because("a workload may run on other members only, so a namespace that is absent is only a warning",
		`ClusterGroup\.spec\.serviceReference\.namespace$`),
	because("a Tier's priority is each cluster's own", `Tier\.spec`),
	because("before v1.12 a Gateway has none, and the export keeps its own", `Gateway\.serviceCIDR removed`),
	because("Kubernetes or Antrea's webhook puts it back, or refuses the change",
		`Namespace\.metadata\.labels`, `leader, \S+: Namespace`,
		`lockdown: ResourceExport\.metadata\.labels`,
		`MemberClusterAnnounce\.(clusterID|clusterSetID|leaderClusterID|metadata\.name)`),
	because("what a lost finalizer leaves behind is reported as Stale, once there is any",
		`(ResourceExport|MemberClusterAnnounce)\.metadata\.finalizers`),
	because("the content is the same under the new name; a change that then goes astray is reported",
		`(\S+-(service|endpoints|[0-9a-f]{16}|antreaclusternetworkpolicy)|lockdown): `+
			`Resource(Export|Import)\.metadata\.name`),
	because("a member is heard by the server's record of the write, not by the member's clock",
		`MemberClusterAnnounce\.metadata\.annotations`),
	because("the leader still takes the tokens; one that it refuses is reported", `ServiceAccount`),
	because("up to v1.12 a leader's ID is in a ClusterClaim, and no leader reads its spec.namespace",
		`leader, set: ClusterSet\.spec\.(clusterID removed|namespace)`),
}

// unknowable has the changes after which check cannot tell. It must then say what was not checked.
var unknowable = []exception{
	because("without its settings, nothing says what a program was asked to do",
		`ConfigMap removed`, `ConfigMap\.metadata`, `ConfigMap\.data(\.\S+\.(conf|yaml))? removed`),
	because("the network may route to Pods", `\S+\.enablePodToPodConnectivity`),
	because("the member is heard, so it may only be this machine that cannot reach the address",
		`ClusterSet\.spec\.leaders\[\]\.server`),
	because("a ClusterSet that is not found may be one that cannot be read",
		`leader, set: ClusterSet( removed|\.metadata\.namespace)`),
}

// reasonFor is empty if the change is none of the exceptions.
func reasonFor(change string, exceptions []exception) string {
	for _, each := range exceptions {
		if each.pattern.MatchString(change) {
			return each.reason
		}
	}
	return ""
}
