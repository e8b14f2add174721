package member

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// This file compares the three objects of an imported Service with their imports.

const otherPorts = "its ports are not those of its ResourceImport"

func (j driftJudge) importedServiceSlots(view mirror.View) iter.Seq[slot] {
	return func(yield func(slot) bool) {
		for s := range j.importSlots(j.services, antrea.KindServiceImport, antrea.ImportedPrefix)(view) {
			service, exists := j.services.Named(view, s.Namespace, s.Name)
			if exists && service.Misroutes().NeedNewService() {
				s.toReplace = service
			}
			if !yield(s) {
				return
			}
		}
	}
}

func (j driftJudge) service(view mirror.View, s slot, imported *antrea.Import, service *antrea.Local) stale.Verdict {
	goal := imported.Content.Digest
	switch {
	case service == nil:
		return j.createService(view, s, imported)
	case !service.Marked:
		return blocksImport(service, s)
	case service.Digest == goal && len(service.Misroutes()) == 0:
		return upToDate
	case service.Misroutes().NeedNewService():
		return j.replaceService(view, s, imported, service)
	}

	var faults []string
	if len(service.Misroutes()) > 0 {
		faults = append(faults, service.Misroutes().String())
	}
	if service.Digest != goal {
		faults = append(faults, otherPorts)
	}
	patch := verified(stale.Patch(&service.Meta, imported.ServiceChange(service)), imported.VerifyService())
	return outdated(observe(service, imported.ServiceChanges(service)), goal, strings.Join(faults, "; "), patch)
}

func (j driftJudge) createService(view mirror.View, s slot, imported *antrea.Import) stale.Verdict {
	// Beside an imported Service, another tool's ServiceImport would pass for Antrea's.
	other, exists := j.serviceImports.Named(view, s.Namespace, s.source.Name)
	if exists && !other.Marked && !j.options.AllServiceImports {
		message := missingMessage(s) + ", and nothing shows that Antrea made " + other.String() +
			"; if it did, pass --service-imports=all"
		return nameTaken(new(s.Meta), message)
	}
	create := stale.Create(s.Collection, imported.Service(""))
	if formerIP := j.history.ClusterIP(s.Namespace, s.Name); formerIP != "" {
		create = stale.CreateOr(s.Collection, imported.Service(formerIP), imported.Service(""))
	}
	return missing(s, imported.Content.Digest, missingMessage(s), verified(create, imported.VerifyService()))
}

// replaceService makes the Endpoints again too, since the API server deletes them along with their Service.
func (j driftJudge) replaceService(
	view mirror.View, s slot, imported *antrea.Import, service *antrea.Local,
) stale.Verdict {
	replace := verified(stale.Replace(&service.Meta, imported.Service("")), imported.VerifyService())
	current := observe(service, imported.ServiceChanges(service))
	verdict := outdated(current, imported.Content.Digest, service.Misroutes().String(), replace)
	if view.Err(j.endpoints.Collection) != nil {
		return withObstacle(endpointsAtRisk, verdict)
	}

	addresses := j.importFor(view, slot{source: antrea.KeyOf(antrea.KindEndpoints, s.Namespace, s.source.Name)})
	canCreate := addresses != nil && j.obstacleIfNoExport(view, addresses) == nil
	endpoints, exist := j.endpoints.Named(view, s.Namespace, s.Name)
	if exist && (endpoints.Keep || !endpoints.Marked || !canCreate) {
		return withObstacle(endpointsAtRisk, verdict)
	}
	if exist {
		verdict.Steps[0].Writes[0].Takes = &endpoints.Meta
	}
	if canCreate {
		create := verified(stale.Create(j.endpoints.Collection, addresses.Endpoints()), addresses.VerifyEndpoints())
		verdict.Steps = append(verdict.Steps, stale.Step{Writes: []stale.Write{create}})
		verdict.Goal += fmt.Sprint(" ", addresses.Content.Digest)
	}
	return verdict
}

// afterService has a repair wait for the repair of its Service. service is nil if the Service is missing.
func (j driftJudge) afterService(verdict stale.Verdict, s slot, service *antrea.Local) stale.Verdict {
	awaited := &kube.Meta{
		Collection: j.services.Collection,
		Namespace:  s.Namespace,
		Name:       antrea.ImportedPrefix + s.source.Name,
	}
	if service != nil {
		awaited.ResourceVersion = service.ResourceVersion
	}
	verdict.After = []*kube.Meta{awaited}
	verdict.Expected = true // it only follows from the Service's drift, and is held no more than that is
	return verdict
}

// serviceImport judges a ServiceImport. It depends on the imported Service, whose ClusterIP it must have.
func (j driftJudge) serviceImport(
	view mirror.View, s slot, imported *antrea.Import, serviceImport *antrea.Local,
) stale.Verdict {
	serviceName := antrea.ImportedPrefix + s.Name
	goal := imported.Content.Digest
	service, hasService := j.services.Named(view, s.Namespace, serviceName)
	if hasService && (!service.Marked || service.Terminating()) {
		return stale.Verdict{} // the Service is a user's, or is being deleted
	}
	if !hasService && !j.namespaceIsActive(view, s) {
		return stale.Verdict{}
	}
	if serviceImport != nil && !j.isAntreas(view, serviceImport) {
		return stale.Verdict{} // another tool's ServiceImport
	}
	getsNewIP := !hasService || service.Misroutes().Has(antrea.ExternalName) || service.Misroutes().NeedNewService()
	hasOtherType := serviceImport != nil && serviceImport.Headless != imported.Content.IsHeadless()
	hasPortsAndType := serviceImport != nil && serviceImport.Digest == goal && !hasOtherType
	if !getsNewIP && hasPortsAndType && serviceImport.IP() == service.IP() {
		return upToDate
	}

	var verdict stale.Verdict
	spec := &antrea.ServiceImportSpec{Type: imported.Content.Type, Ports: imported.Content.Ports}
	if serviceImport == nil {
		create := verified(stale.Create(s.Collection, imported.ServiceImport(spec)), spec.Verify())
		verdict = missing(s, goal, missingMessage(s), create)
	} else {
		message := "its address is not the ClusterIP of Service " + serviceName
		if serviceImport.Digest != goal {
			message = otherPorts
		} else if hasOtherType {
			message = "its type is not that of its ResourceImport"
		}
		patch := stale.Patch(&serviceImport.Meta, antrea.Change[*antrea.ServiceImportSpec]{Spec: spec})
		clusterIP := "the Service's new ClusterIP"
		if !getsNewIP {
			clusterIP = service.IP()
		}
		current := observe(serviceImport, imported.ServiceImportChanges(serviceImport, clusterIP))
		verdict = outdated(current, goal, message, verified(patch, spec.Verify()))
	}
	verdict.Steps[0].Prepare = func(ctx context.Context) error {
		return j.fetchClusterIP(ctx, s.Namespace, serviceName, spec)
	}
	if getsNewIP {
		return j.afterService(verdict, s, service)
	}
	return verdict
}

// fetchClusterIP asks the server, since the Service may have been made a moment ago.
func (j driftJudge) fetchClusterIP(ctx context.Context, namespace, name string, spec *antrea.ServiceImportSpec) error {
	service, err := j.services.Fetch(ctx, namespace, name)
	switch {
	case err != nil:
		return err
	case !service.Marked:
		return kube.ErrChanged
	case service.IP() != "":
		spec.IPs = []string{service.IP()}
	}
	return nil
}

func (j driftJudge) importedEndpoints(
	view mirror.View, s slot, imported *antrea.Import, endpoints *antrea.Local,
) stale.Verdict {
	goal := imported.Content.Digest
	service, hasService := j.services.Named(view, s.Namespace, s.Name)
	var verdict stale.Verdict
	switch {
	case hasService && !service.Marked: // they would decide where someone else's traffic goes
		return stale.Verdict{}
	case endpoints == nil:
		create := verified(stale.Create(s.Collection, imported.Endpoints()), imported.VerifyEndpoints())
		verdict = missing(s, goal, missingMessage(s), create)
	case !endpoints.Marked:
		return blocksImport(endpoints, s)
	case endpoints.Digest != goal:
		patch := verified(stale.Patch(&endpoints.Meta, imported.EndpointsChange()), imported.VerifyEndpoints())
		const message = "its addresses or ports are not those of its ResourceImport"
		changes := antrea.SubsetChanges(endpoints.Routing.Subsets, imported.Content.Subsets)
		verdict = outdated(observe(endpoints, changes), goal, message, patch)
	default:
		return upToDate
	}

	// Kubernetes overwrites the Endpoints of a Service with a selector, and deletes those of one that is replaced.
	if hasService && (service.Misroutes().Has(antrea.Selector) || service.Misroutes().NeedNewService()) {
		return j.afterService(verdict, s, service)
	}
	return verdict
}
