package main

import (
	"fmt"
	"slices"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// These are the sizes of a member cluster.
const (
	namespaces    = 100
	services      = 1_000 // There are this many live imported Services, and as many orphans.
	identities    = 8_000 // There are this many live LabelIdentities, and as many orphans.
	otherServices = 2_000 // These are the member's own, and are not imported.
	pods          = 20_000
	workloads     = 2_000 // A workload is a set of Pods with the same labels, and has one label export.
)

// These are the sizes of the fleet on the leader.
const (
	members          = 200
	exportsPerMember = 100
	totalExports     = members * exportsPerMember
)

func namespace(i int) string {
	return fmt.Sprint("team-", i%namespaces)
}

func memberID(i int) string {
	return fmt.Sprint("member-", i%members)
}

func liveName(i int) string {
	return fmt.Sprint("live", i)
}

func fleetServiceName(i int) string {
	return fmt.Sprint("service-", i)
}

func address(i int) string {
	return fmt.Sprintf("172.16.%d.%d", i/250, 1+i%250)
}

// label returns the labels of a workload in the form that a LabelIdentity holds.
func label(app string, i int) string {
	const format = "ns:kubernetes.io/metadata.name=%s&pod:app=%s-%d,pod-template-hash=5d8f7c9b64"
	return fmt.Sprintf(format, namespace(i), app, i)
}

// pod is about as large as a Deployment's Pod is before it has a status.
func pod(i int) sandbox.Object {
	app := fmt.Sprint("live-", i%workloads)
	p := sandbox.New("v1", "Pod", namespace(i), fmt.Sprintf("%s-5d8f7c9b64-%d", app, i), `spec:
  containers:
  - name: main
    image: example.com/app:1.0
    env: [{name: MODE, value: production}, {name: REGION, value: east}]
    ports: [{name: http, containerPort: 8080}]
    resources: {requests: {cpu: 100m, memory: 128Mi}, limits: {memory: 256Mi}}
    readinessProbe: {httpGet: {path: /ready, port: http}}`)
	p.SetLabels(map[string]string{"app": app, "pod-template-hash": "5d8f7c9b64"})
	return p
}

func ownSlice(i int) sandbox.Object {
	return sandbox.ReadySlice(namespace(i), fmt.Sprint("own", i))
}

// importedObjects returns what Antrea creates on a member for its imports.
// fillMember relies on the order: ServiceImports, LabelIdentities, then Services.
func importedObjects(prefix string) []sandbox.Object {
	serviceImports := generate(services, func(i int) sandbox.Object {
		return sandbox.ServiceImport(namespace(i), fmt.Sprint(prefix, i))
	})
	labelIdentities := generate(identities, func(i int) sandbox.Object {
		return sandbox.LabelIdentity(label(prefix, i))
	})
	importedServices := generate(services, func(i int) sandbox.Object {
		return sandbox.Service(namespace(i), fmt.Sprint(prefix, i))
	})
	return slices.Concat(serviceImports, labelIdentities, importedServices)
}

// localEndpoints returns the member's Endpoints for the first n live Services.
func localEndpoints(n int) []sandbox.Object {
	return generate(n, func(i int) sandbox.Object {
		endpoints := sandbox.Endpoints(namespace(i), liveName(i))
		return sandbox.Serving(endpoints, address(i))
	})
}

// endpointsImports returns the leader's ResourceImports that match localEndpoints.
func endpointsImports(n int) []sandbox.Object {
	return generate(n, func(i int) sandbox.Object {
		resourceImport := sandbox.Import("Endpoints", namespace(i), liveName(i))
		return sandbox.Serving(resourceImport, address(i))
	})
}

func leaderNamespaces() []sandbox.Object {
	return []sandbox.Object{sandbox.Namespace(sandbox.LeaderNamespace), sandbox.Namespace("mcgc-system")}
}

// exportsPerService counts a Service export and an Endpoints export from each of two members.
const exportsPerService = 4

func fleetExports() []sandbox.Object {
	kinds := []string{"Service", "Endpoints"}
	return generate(totalExports, func(i int) sandbox.Object {
		return sandbox.Export(memberID(i/2), kinds[i%2], "shop", fleetServiceName(i/exportsPerService))
	})
}

func fleetAnnounces() []sandbox.Object {
	return generate(members, func(i int) sandbox.Object {
		return sandbox.NewAnnounce(memberID(i))
	})
}

func generate(n int, object func(i int) sandbox.Object) []sandbox.Object {
	objects := make([]sandbox.Object, n)
	for i := range objects {
		objects[i] = object(i)
	}
	return objects
}
