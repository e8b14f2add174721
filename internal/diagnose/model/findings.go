package model

import (
	"slices"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// This file answers what is asked about the findings of the roles' rules.

// indexExportNames is needed because the name of an export that is missing does not say which Service it is of.
func (c *MemberCluster) indexExportNames() {
	if len(c.Report.Findings) == 0 {
		return
	}
	c.exportTargets = map[string]Target{}
	for _, source := range c.Inventory.ServiceExports {
		service := Target(source)
		c.exportTargets[service.ExportName(c.ID, antrea.KindService)] = service
		c.exportTargets[service.ExportName(c.ID, antrea.KindEndpoints)] = service
	}
}

// TargetOfFinding takes a finding of that cluster. It is zero for one that is about no Service or policy.
func (s *Set) TargetOfFinding(c *Cluster, f report.Finding) Target {
	export := s.Leader.ExportsByName[f.Name]
	imported := s.Leader.ImportsByName[f.Name]
	switch {
	case f.Kind == "Service", f.Kind == "Endpoints", f.Kind == PolicyKind:
		return Target{f.Namespace, strings.TrimPrefix(f.Name, antrea.ImportedPrefix)}
	case f.Kind == "ServiceImport":
		return Target{f.Namespace, f.Name}
	case f.Kind == "ResourceImport" && imported != nil:
		return TargetOf(imported.Needs)
	case f.Kind == "ResourceExport" && export != nil && f.UID != "":
		return TargetOf(export.Offers)
	case f.Kind == "ResourceExport":
		return c.exportTargets[f.Name]
	}
	return Target{}
}

// IsContested reports whether the cluster's controller has given up repairing the finding's object.
func (c *Cluster) IsContested(f report.Finding) bool {
	object := published.Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
	return slices.ContainsFunc(c.Controller.StandingHolds(), func(hold published.Hold) bool {
		return slices.Contains(hold.Objects, object)
	})
}

// PoliciesWith names the member's policies that have one of the outcomes.
func (c *MemberCluster) PoliciesWith(outcomes ...report.Outcome) (names []string) {
	for _, f := range c.Report.Findings {
		if f.Kind == PolicyKind && f.UID != "" && slices.Contains(outcomes, f.Outcome) {
			names = append(names, strings.TrimPrefix(f.Name, antrea.ImportedPrefix))
		}
	}
	return names
}

// PoliciesWith names the policies whose imports have one of the outcomes.
func (l *Leader) PoliciesWith(outcomes ...report.Outcome) (names []string) {
	for _, f := range l.Report.Findings {
		imported := l.ImportsByName[f.Name]
		isOfPolicy := f.Kind == "ResourceImport" && imported != nil && imported.Kind == antrea.KindACNP
		if isOfPolicy && slices.Contains(outcomes, f.Outcome) {
			names = append(names, imported.Needs.Name)
		}
	}
	return names
}

// FailedWrite returns the finding of a repair of the object that is known to have failed, if there is one.
func (c *Cluster) FailedWrite(f report.Finding) (_ report.Finding, exists bool) {
	if f.Outcome == report.Failed {
		return f, true
	}
	object := published.Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}
	if failed, exists := c.failedWrites[object]; exists {
		return failed, true
	}
	return report.Finding{}, false
}

// indexFailedWrites takes those of a repair that has just ended, and adds those that the controller has published.
func (c *Cluster) indexFailedWrites(ofRepair []report.Finding) {
	c.failedWrites = map[published.Object]report.Finding{}
	for _, object := range c.Controller.NotStored() {
		c.failedWrites[object] = report.Finding{Reason: report.ReasonNotStored}
	}
	for _, f := range ofRepair {
		c.failedWrites[published.Object{Kind: f.Kind, Namespace: f.Namespace, Name: f.Name}] = f
	}
}
