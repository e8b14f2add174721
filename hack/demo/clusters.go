package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
	"github.com/multicluster-gc/mcgc/test/standin"
)

const (
	shop = "shop"
	tier = "securityops"
)

// clusterSet is a leader and two members. A stand-in plays Antrea's controller on each.
type clusterSet struct {
	hub, east, west *sandbox.Cluster
	// kubeconfig has a context for each.
	kubeconfig string
	stops      []func()
}

func (c *clusterSet) stop() {
	for _, stop := range slices.Backward(c.stops) {
		stop()
	}
}

// start has both members serve web, west alone serve db, and an admin export the policy lockdown.
func (c *clusterSet) start(ctx context.Context, dir string) error {
	plane := sandbox.Plane{
		CRDs:         sandbox.Path("examples", "crds.yaml"),
		ServiceCIDRs: map[string]string{"east": "10.97.0.0/16", "west": "10.98.0.0/16"},
		PackagedEtcd: true,
	}
	clusters, err := plane.Start(dir, "hub", "east", "west")
	if err != nil {
		return err
	}
	contexts := map[string]*rest.Config{}
	for name, cluster := range clusters {
		c.stops = append(c.stops, cluster.Stop)
		contexts[name] = cluster.Operator
	}
	c.hub = clusters["hub"]
	c.east = clusters["east"]
	c.west = clusters["west"]
	c.kubeconfig = filepath.Join(dir, "all.kubeconfig")

	return errors.Join(
		sandbox.WriteContexts(c.kubeconfig, "", contexts),
		c.startLeader(ctx),
		c.join(ctx, c.east, "east", "192.0.2.11", "web"),
		c.join(ctx, c.west, "west", "192.0.2.12", "web", "db"),
	)
}

func (c *clusterSet) startLeader(ctx context.Context) error {
	const spec = "{priority: 1, tier: " + tier + ", appliedTo: [{namespaceSelector: {}}], ingress: [{action: Drop}]}"
	err := create(ctx, c.hub,
		sandbox.Namespace(sandbox.LeaderNamespace),
		sandbox.Namespace("mcgc-system"),
		sandbox.ClusterSet(sandbox.LeaderNamespace, "hub", "", ""),
		sandbox.In(sandbox.LeaderNamespace, sandbox.Settings("")),
		sandbox.With(sandbox.PolicyExport("", "lockdown"), "spec: {clusterNetworkPolicy: "+spec+"}"),
	)
	if err != nil {
		return err
	}
	antrea := &standin.Leader{Merges: true}
	c.stops = append(c.stops, antrea.Crash)
	return antrea.Start(ctx, c.hub)
}

func (c *clusterSet) join(
	ctx context.Context, member *sandbox.Cluster, id, gatewayIP string, services ...string,
) error {
	objects := []sandbox.Object{
		sandbox.Namespace(shop),
		sandbox.Namespace("mcgc-system"),
		sandbox.Tier(tier),
		sandbox.Settings(""),
		sandbox.AntreaConfig(""),
		sandbox.Annotated(sandbox.Node("node", gatewayIP, true), "multicluster.antrea.io/gateway", "true"),
	}
	for _, name := range services {
		objects = append(objects,
			sandbox.PlainService(shop, name), sandbox.ReadySlice(shop, name), sandbox.ServiceExport(shop, name))
	}
	token, err := c.hub.Admit(ctx, id)
	if err != nil {
		return err
	}
	if err := errors.Join(create(ctx, member, objects...), member.Join(ctx, id, token)); err != nil {
		return err
	}

	running, stopAntrea := context.WithCancel(ctx)
	var antrea wait.Group
	antrea.Start(func() { standin.RunMember(running, member, standin.Settings{}) })
	c.stops = append(c.stops, antrea.Wait, stopAntrea)

	stopMirror, err := member.RunControllers("endpointslicemirroring")
	if errors.Is(err, sandbox.ErrNoControllerManager) {
		return nil // check then says that it could not look at the EndpointSlices
	}
	if err != nil {
		return fmt.Errorf("cannot start kube-controller-manager: %w", err)
	}
	c.stops = append(c.stops, stopMirror)
	return nil
}

func create(ctx context.Context, cluster *sandbox.Cluster, objects ...sandbox.Object) error {
	for _, object := range objects {
		if err := cluster.Add(ctx, object); err != nil {
			return err
		}
	}
	return nil
}
