// Package recovery is for policies that a member has and its leader has lost. A member can
// export all else again, but only an admin exports a policy, so a member's may be the last copy.
package recovery

import (
	"context"
	"fmt"
	"time"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/antrea/schema"
	"github.com/multicluster-gc/mcgc/pkg/kube"
)

const (
	// importDelay is how long after an import's change a member may write it and still count as following.
	importDelay = 5 * time.Second
	// A CRD changes when Antrea is upgraded, so its schema is read again now and then.
	rereadSchemaAfter = 5 * time.Minute
	retrySchemaAfter  = 10 * time.Second
)

// Standing is how a member's copy of a policy stands to its import.
type Standing int

const (
	// Same means that they differ at most in fields which the member's CRD drops.
	Same Standing = iota
	// Edited means that neither Antrea nor mcgc was the last to write the copy.
	Edited
	// Older means that the import has changed since the copy was written.
	Older
	// Newer means that the copy was made from a later import than the leader has now.
	Newer
	// Undated means that it is Older or Newer, but a server is too old to tell which.
	Undated
)

// MayBeNewer reports whether the leader may have lost the copy's last change.
func (s Standing) MayBeNewer() bool { return s == Newer || s == Undated }

// Comparer compares a member's policies with their imports. It is for one goroutine.
type Comparer struct {
	// Policies is the member's ClusterNetworkPolicies.
	Policies *kube.Collection
	Leader   *kube.Cluster

	// VersionDoubt says which server is too old for its times to count, or is nil.
	VersionDoubt error
	// SchemaDoubt says why the fields that the member's CRD drops are unknown, or is nil.
	SchemaDoubt error

	// specSchema is nil, and so keeps every field, while it is unknown.
	specSchema *schema.Schema
	nextRead   time.Time
}

// Learn asks the servers for what Compare needs. Until then, Compare errs towards MayBeNewer.
func (c *Comparer) Learn(ctx context.Context) {
	c.VersionDoubt = c.Leader.AskVersion(ctx)
	if c.VersionDoubt == nil {
		c.VersionDoubt = c.Policies.Cluster.AskVersion(ctx)
	}
	if time.Now().Before(c.nextRead) {
		return
	}
	root, err := schema.Read(ctx, c.Policies)
	if err != nil {
		c.SchemaDoubt = fmt.Errorf("it is unknown which fields this cluster's CRD drops: %w", err)
		c.specSchema = nil
		c.nextRead = time.Now().Add(retrySchemaAfter)
		return
	}
	c.specSchema, _ = root.Field("spec")
	c.SchemaDoubt = nil
	c.nextRead = time.Now().Add(rereadSchemaAfter)
}

// Compare says how the member's copy of a policy stands to its import. It does no I/O.
func (c *Comparer) Compare(local, imported *antrea.Policy) Standing {
	member := c.Policies.Cluster
	switch {
	case c.isCopyOf(local, imported):
		return Same
	case !local.LastWrite.IsOurs():
		return Edited
	case !member.RecordsWriteTimes() || !c.Leader.RecordsWriteTimes():
		return Undated
	}

	// The two clocks may be far apart, so each age is by its own server's.
	localAge := member.Now().Sub(local.LastWrite.At)
	importAge := c.Leader.Now().Sub(imported.LastWrite.At)
	if importAge-localAge > importDelay {
		return Newer
	}
	return Older
}

func (c *Comparer) isCopyOf(local, source *antrea.Policy) bool {
	if source == nil {
		return false
	}
	return source.Accepts(local.PolicyShape) || source.Within(c.specSchema).Accepts(local.PolicyShape)
}
