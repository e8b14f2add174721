package main

import (
	"context"
	"fmt"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// create creates the batches in order, since a batch may need the one before it.
func create(ctx context.Context, cluster *sandbox.Cluster, batches ...[]sandbox.Object) error {
	for _, batch := range batches {
		err := sandbox.Each(batch, func(object sandbox.Object) error {
			// The copy keeps the original fit to be created again in a later round.
			return cluster.Add(ctx, object.DeepCopy(), sandbox.Antrea)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// join adds a member to the ClusterSet, with everything that mcgc needs to detect drift there.
func (b *bench) join(ctx context.Context, member *sandbox.Cluster, id string) error {
	token, err := b.leader.Admit(ctx, id)
	if err != nil {
		return err
	}
	if err := member.Join(ctx, id, token); err != nil {
		return err
	}
	if err := b.leader.Add(ctx, sandbox.NewAnnounce(id)); err != nil {
		return err
	}
	objects := generate(namespaces, func(i int) sandbox.Object {
		return sandbox.Namespace(namespace(i))
	})
	objects = append(objects, sandbox.Namespace("mcgc-system"))
	objects = append(objects, sandbox.Settings("enableStretchedNetworkPolicy: true"))
	return create(ctx, member, objects)
}

// fillMember joins a member and gives it the live objects, none of which mcgc should change.
func (b *bench) fillMember(ctx context.Context, member *sandbox.Cluster, id string) error {
	live := importedObjects("live")
	serviceImports := live[:services]
	importedServices := live[services+identities:]
	for i := range services {
		// A ServiceImport has drifted unless it holds the ClusterIP of its Service.
		clusterIP := fmt.Sprintf("10.96.%d.%d", 1+i/250, 1+i%250)
		sandbox.With(serviceImports[i], "spec: {ips: ["+clusterIP+"]}")
		sandbox.With(importedServices[i], "spec: {clusterIP: "+clusterIP+"}")
	}
	if err := b.join(ctx, member, id); err != nil {
		return err
	}
	labelExports := generate(workloads, func(i int) sandbox.Object {
		return sandbox.LabelExport(id, label("live", i))
	})
	if err := create(ctx, b.leader, labelExports); err != nil {
		return err
	}
	ownServices := generate(otherServices, func(i int) sandbox.Object {
		return sandbox.PlainService(namespace(i), fmt.Sprint("own", i))
	})
	ownSlices := generate(otherServices, ownSlice)
	allPods := generate(pods, pod)
	return create(ctx, member, live, localEndpoints(services), ownServices, ownSlices, allPods)
}
