package checks

import (
	"fmt"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// NotMirrored means that an imported Service's EndpointSlices, which the proxies read, are not what its Endpoints say.
const NotMirrored = "NotMirrored"

var proxies = &Check{
	Title:    "The proxies see the imported addresses",
	InMember: true,
	reasons:  []string{NotMirrored},
	needs:    []need{needMembers, needSlices},
	find:     findUnmirrored,
}

func needSlices(s *model.Set) (unchecked []Unchecked) {
	for _, c := range s.Compared {
		for _, endpoints := range c.Inventory.InEffect.Endpoints {
			if endpoints.Routing.Subsets.HasReady() && !c.ShowsSlices(endpoints) {
				unchecked = append(unchecked, Unchecked{
					Cluster: c.ID,
					What:    "the EndpointSlices",
					Message: "Kubernetes has made none there, for any Service",
					Remedy:  "run kube-controller-manager",
				})
				break
			}
		}
	}
	return unchecked
}

func findUnmirrored(s *model.Set) (problems []*Problem) {
	for _, c := range s.Compared {
		for name, endpoints := range c.Inventory.InEffect.Endpoints {
			// Kubernetes rightly mirrors nothing for a Service that is missing or has a selector.
			service := c.Inventory.InEffect.Services[name]
			isSound := service != nil && len(service.Misroutes()) == 0
			if isSound && c.ShowsSlices(endpoints) {
				problems = append(problems, unmirrored(c, model.Target(name), endpoints)...)
			}
		}
	}
	return problems
}

func unmirrored(c *model.MemberCluster, service model.Target, endpoints *antrea.Local) (problems []*Problem) {
	wanted := model.Mirrored(endpoints.Routing.Subsets)
	all := c.SlicesOf(service)
	if model.Proxied(all...).Digest() == wanted.Digest() {
		return nil
	}

	var mirrored []*antrea.Slice
	for _, slice := range all {
		switch extra := model.Without(model.Proxied(slice), wanted); {
		case slice.IsMirrored:
			mirrored = append(mirrored, slice)
		case len(extra) > 0 && !slice.BySelector: // one that a selector has left is LeftoverSlices
			problems = append(problems, foreignSlice(c, service, slice, extra))
		}
	}

	lacking := model.Without(wanted, model.Proxied(all...))
	outdated := model.Without(model.Proxied(mirrored...), wanted)
	if len(lacking)+len(outdated) > 0 {
		problems = append(problems, lagsBehindEndpoints(c, service, endpoints, lacking, outdated))
	}
	return problems
}

func foreignSlice(c *model.MemberCluster, service model.Target, slice *antrea.Slice, extra antrea.Subsets) *Problem {
	return &Problem{
		Reason:  NotMirrored,
		Cluster: c.ID,
		Object:  Object{"EndpointSlice", slice.Namespace, slice.Name},
		Message: fmt.Sprintf("EndpointSlice %s, which Kubernetes has not made, sends traffic of Service %s on %s to %s",
			slice.Name, service, c.ID, model.Destinations(extra)),
		Remedy:   remedy.DeleteForeignSlice(c, slice),
		Stage:    RestoreImports,
		Impact:   Impact{Breaks: on(service, c.ID)},
		Evidence: stillThere,
	}
}

func lagsBehindEndpoints(
	c *model.MemberCluster, service model.Target, endpoints *antrea.Local, lacking, outdated antrea.Subsets,
) *Problem {
	difference := "do not see " + model.Destinations(lacking)
	if len(outdated) > 0 {
		difference = "still see " + model.Destinations(outdated)
	}
	problem := &Problem{
		Reason:   NotMirrored,
		Cluster:  c.ID,
		Object:   Object{"Endpoints", endpoints.Namespace, endpoints.Name},
		Message:  fmt.Sprintf("the proxies of %s %s for Service %s: ", c.ID, difference, service),
		Stage:    RestoreImports,
		Impact:   Impact{Breaks: on(service, c.ID)},
		Evidence: stillThere,
	}

	switch mirroring := endpoints.Routing.Mirroring; {
	case mirroring.Label != "":
		problem.Message += "its Endpoints have the label " + mirroring.Label
		problem.Remedy = remedy.Unmark(c, endpoints, "label", mirroring.Label)
	case mirroring.Annotation != "":
		problem.Message += "its Endpoints have the annotation " + mirroring.Annotation
		problem.Remedy = remedy.Unmark(c, endpoints, "annotate", mirroring.Annotation)
	case mirroring.IsCutShort && len(outdated) == 0:
		problem.Message += fmt.Sprintf("Kubernetes mirrors only %d addresses that have the same ports",
			antrea.MaxMirrored)
		problem.Remedy = remedy.Advice(fmt.Sprintf(
			"Have it served by at most %d addresses, as by splitting it into several Services.", antrea.MaxMirrored))
	default:
		problem.Message += "Kubernetes has not mirrored its Endpoints into EndpointSlices"
		problem.Remedy = remedy.Advice("Start kube-controller-manager on " + c.ID +
			", with its controller endpointslicemirroring. If that runs, its log says what stops it.")
		problem.Group = Group{Key: "mirroring", Noun: "Service"}
		problem.Evidence = "resourceVersion " + endpoints.ResourceVersion
	}
	return problem
}
