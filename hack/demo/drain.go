package main

import (
	"context"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// A drain takes 30 s of watching, so it has a ClusterSet of its own, which runs beside the other steps.
const drainNamespace = "second-clusterset"

var silentExport = sandbox.In(drainNamespace,
	sandbox.Serving(sandbox.Export("red", "Endpoints", "shop", "web"), "192.0.2.20"))

func announceToDrain(id string) sandbox.Object {
	return sandbox.In(drainNamespace, sandbox.NewAnnounce(id))
}

func (s *story) beginDrain(ctx context.Context) (stop func(), err error) {
	printHeading("Meanwhile, in a second ClusterSet, blue and red serve one Service, and red has just died")
	for _, object := range []sandbox.Object{
		sandbox.Namespace(drainNamespace),
		announceToDrain("blue"),
		announceToDrain("red"),
		silentExport,
		sandbox.Export("red", "Service", "shop", "web"),
		sandbox.Export("blue", "Service", "shop", "web"),
		sandbox.Serving(sandbox.Export("blue", "Endpoints", "shop", "web"), "192.0.2.10"),
		sandbox.Serving(sandbox.Import("Endpoints", "shop", "web"), "192.0.2.10", "192.0.2.20"),
	} {
		if err := s.leader.Add(ctx, sandbox.In(drainNamespace, object.DeepCopy()), sandbox.Antrea); err != nil {
			return nil, err
		}
	}
	s.sendHeartbeats(ctx, announceToDrain("blue"))
	return s.startController(ctx, "--role=leader", "-n", drainNamespace, "--drain-after=30s")
}

func (s *story) finishDrain(ctx context.Context) error {
	printHeading("Back in the second ClusterSet: once red has been silent for 30 s, it is drained")
	if err := s.showSubsets(ctx, s.leader, silentExport, "spec.endpoints.subsets", "notReadyAddresses"); err != nil {
		return err
	}
	if err := s.show(ctx, s.leader, "status", "-n", drainNamespace); err != nil {
		return err
	}
	printHeading("Red is heard again")
	s.sendHeartbeats(ctx, announceToDrain("red"))
	return s.showSubsets(ctx, s.leader, silentExport, "spec.endpoints.subsets", `"addresses"`)
}

func (s *story) maintain(ctx context.Context) error {
	printHeading("Red is due for an upgrade")
	merging, stop := context.WithCancel(ctx)
	defer stop()
	go wait.UntilWithContext(merging, s.mergeAsAntrea, 100*time.Millisecond)
	if err := s.show(ctx, s.leader, "drain", "red", "-n", drainNamespace, "--yes"); err != nil {
		return err
	}
	printHeading("The upgrade is done")
	return s.show(ctx, s.leader, "undrain", "red", "-n", drainNamespace)
}

// mergeAsAntrea gives the import blue's address, and red's as its export has it. No Antrea runs in the demo.
func (s *story) mergeAsAntrea(ctx context.Context) {
	export, err := s.leader.Current(ctx, silentExport)
	if err != nil {
		return // the next turn tries again
	}
	const blue = `{"addresses":[{"ip":"192.0.2.10"}],"ports":[{"port":80,"protocol":"TCP"}]}`
	subsets := "[" + blue + "," + strings.TrimPrefix(sandbox.JSON(export, "spec.endpoints.subsets"), "[")
	imported := sandbox.In(drainNamespace, sandbox.Import("Endpoints", "shop", "web"))
	_ = s.leader.Merge(ctx, imported, `{"spec":{"endpoints":{"subsets":`+subsets+`}}}`) // as above
}
