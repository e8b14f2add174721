package survey

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/schema"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// rereadSchemaAfter is long, because the document is large and changes only when Antrea is upgraded.
const rereadSchemaAfter = 5 * time.Minute

// Setup is what traffic and policies need on a member, and no rule reads. Each error says why its part is unknown.
type Setup struct {
	Config    *antrea.Config
	ConfigErr error
	// Nodes has the Gateway's Node. If there is no Gateway, it has the Nodes that are annotated to be one.
	Nodes    []*antrea.Node
	NodesErr error
	// PolicySchema is that of a policy's spec. It is read only if the leader has a policy.
	PolicySchema *schema.Schema
	SchemaErr    error

	// Referents has each object that a policy names, also by way of a ClusterGroup. It is nil for one that is
	// missing. One that could not be looked for is left out, and ReferentsErr says why.
	Referents    map[antrea.Reference]*antrea.Referent
	ReferentsErr error

	schemaRead time.Time
}

// readSetup needs the member's Inventory.
func (m *Member) readSetup(ctx context.Context, imports []*antrea.Import) {
	setup := &m.Setup
	setup.Config, setup.ConfigErr = readConfig(ctx, m.Cluster, m.Namespace)
	setup.Nodes, setup.NodesErr = readNodes(ctx, m.Cluster, m.Inventory.Gateways)
	setup.Referents, setup.ReferentsErr = readReferents(ctx, m.Cluster, imports)

	hasPolicy := slices.ContainsFunc(imports, func(i *antrea.Import) bool { return i.Kind == antrea.KindACNP })
	schemaIsCurrent := setup.SchemaErr == nil && time.Since(setup.schemaRead) < rereadSchemaAfter
	if hasPolicy && !schemaIsCurrent {
		var root *schema.Schema
		root, setup.SchemaErr = schema.Read(ctx, antrea.ACNPs(m.Cluster).Collection)
		setup.PolicySchema, _ = root.Field("spec")
		setup.schemaRead = time.Now()
	}
}

// readConfig looks by name first, which needs the fewest rights. Some distributions name the ConfigMap otherwise.
func readConfig(ctx context.Context, cluster *kube.Cluster, namespace string) (*antrea.Config, error) {
	namespaces := slices.Compact([]string{namespace, antrea.MemberNamespace})
	found, err := firstFound(ctx, cluster, antrea.ConfigIn, namespaces)
	if len(found) == 0 && err == nil {
		found, err = firstFound(ctx, cluster, antrea.ConfigsIn, namespaces)
		err = unexpected(err) // a controller has no right to this list
	}

	switch {
	case len(found) == 0 && err != nil:
		return nil, err
	case len(found) == 0:
		return nil, fmt.Errorf("there is no ConfigMap %s in %s", antrea.ConfigName, strings.Join(namespaces, " or "))
	case len(found) > 1:
		return nil, fmt.Errorf("namespace %s has %d ConfigMaps with %s, and none is named %s",
			found[0].Namespace, len(found), antrea.AgentFile, antrea.ConfigName)
	}
	return found[0], nil
}

// firstFound returns the objects of the first namespace that has any, or else the last error.
func firstFound[T kube.Object](
	ctx context.Context, cluster *kube.Cluster, in func(*kube.Cluster, string) mirror.Of[T], namespaces []string,
) (_ []T, lastErr error) {
	for _, namespace := range namespaces {
		found, err := list(ctx, in(cluster, namespace))
		if len(found) > 0 {
			return found, nil
		}
		if err != nil {
			lastErr = err
		}
	}
	return nil, lastErr
}

// readNodes lists all Nodes only if there is no Gateway, and then only their metadata.
func readNodes(ctx context.Context, cluster *kube.Cluster, gateways []*antrea.Gateway) ([]*antrea.Node, error) {
	var names []string
	for _, gateway := range gateways {
		names = append(names, gateway.Name)
	}
	if len(gateways) == 0 {
		annotated, err := list(ctx, antrea.AnnotatedNodes(cluster))
		if err != nil {
			return nil, err
		}
		for _, node := range annotated {
			names = append(names, node.Name)
		}
	}

	var nodes []*antrea.Node
	for _, name := range slices.Sorted(slices.Values(names)) {
		found := find(ctx, antrea.Nodes(cluster), "", name)
		if found.Err != nil {
			return nil, found.Err
		}
		if found.Object != nil {
			nodes = append(nodes, found.Object)
		}
	}
	return nodes, nil
}

func (l *Leader) readSettings(ctx context.Context) {
	settings := antrea.SettingsIn(l.Cluster, l.Namespace)
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{settings.Collection})
	l.Settings, l.SettingsErr = antrea.ReadSettings(view, settings)
}
