package member_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

// The leader was restored to before the policy got its Drop rule, and before the policy later was exported.
var (
	restoredImport = policyImport.Ruling("ops", "["+allow+"]").Written(time.Hour, "")
	newerPolicy    = policy.Written(time.Minute, "")
	laterPolicy    = fake.ACNP("later").Ruling("ops", "["+drop+"]")
)

func TestLeaderBehind(t *testing.T) {
	const onlyActions = `{"properties": {"tier": {}, "ingress": {"items": {"properties": {"action": {}}}}}}`
	rules := `[{"action":"Drop","toServices":[{"name":"a"}]},` + allow + "]"
	withDroppedField := policyImport.Ruling("ops", rules).Written(time.Hour, "")
	for name, c := range map[string]struct {
		imported, local fake.Object
		prepare         func(clusters)
		// held is part of the hold's message, or empty if there is to be none.
		held string
	}{
		"Antrea wrote the copy after the import": {
			imported: restoredImport,
			local:    newerPolicy,
			held:     "a later version of policy deny",
		},
		"mcgc did": {
			imported: restoredImport,
			local:    policy.EditedBy("mcgc"),
			held:     "a later version",
		},
		"a status write to the import is no change": {
			imported: restoredImport.Written(0, "status"), local: newerPolicy, held: "a later version",
		},
		"the leader is too old to tell": {
			imported: restoredImport.Written(0, ""), local: newerPolicy, held: "the times cannot show which is later",
			prepare: func(c clusters) { c.hub.Kubernetes = "v1.24.3" },
		},
		"the member is too old to tell": {
			imported: restoredImport.Written(0, ""), local: newerPolicy, held: "the times cannot show which is later",
			prepare: func(c clusters) { c.east.Kubernetes = "v1.23.17-eks-1" },
		},
		"it is unknown what the CRD drops": {
			imported: withDroppedField, local: newerPolicy, held: "a dropped field may be all of the difference",
			prepare: func(c clusters) { c.east.PolicySchema = fake.NoSchema },
		},

		"the import has changed since": {imported: restoredImport.Written(0, ""), local: newerPolicy},
		"the copy followed within 5 s": {
			imported: restoredImport,
			local:    policy.Written(time.Hour-4*time.Second, ""),
		},
		"a user has edited the copy": {
			imported: restoredImport,
			local:    newerPolicy.EditedBy("kubectl-edit"),
		},
		"only the copy's status is written late": {
			imported: restoredImport,
			local:    policy.Written(2*time.Hour, "").Written(0, "status"),
		},
		"the member's CRD drops the difference": {
			imported: withDroppedField, local: newerPolicy,
			prepare: func(c clusters) { c.east.PolicySchema = onlyActions },
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			set := startHealthy(t, objects{c.imported, c.local, laterPolicy, editedEndpoints})
			if c.prepare != nil {
				c.prepare(set)
			}
			before := set.versions()
			sweep := set.driftEngine(true).Once(t.Context())
			changed := fake.Changed(before, set.versions())
			if c.held == "" {
				assert.Empty(t, sweep.Holds)
				assert.Equal(t, fake.IDs(policy, laterPolicy, webEndpoints), changed)
				return
			}
			require.Len(t, sweep.Holds, 1)
			assert.Equal(t, member.LeaderBehind, sweep.Holds[0].Name)
			assert.Contains(t, sweep.Holds[0].Message, c.held)
			assert.Regexp(t, "the policies deny, later.*mcgc recover-policies", sweep.Holds[0].Message)
			assert.Equal(t, fake.IDs(webEndpoints), changed, "all but the policies is repaired")
		})
	}
}

func TestLeaderBehindWithoutRepair(t *testing.T) {
	fake.Run(t, "it holds the delete of any policy", func(t *testing.T) {
		set := startHealthy(t, objects{restoredImport, newerPolicy, laterPolicy})
		assert.Equal(t, fake.IDs(laterPolicy), fake.Listed(set.driftEngine(false).Once(t.Context()), report.Held))
		assert.Empty(t, set.writes())
	})
	fake.Run(t, "with nothing to hold, it is a warning", func(t *testing.T) {
		set := startHealthy(t, objects{restoredImport, newerPolicy})
		assert.True(t, set.driftEngine(false).Once(t.Context()).Warns(member.LeaderBehind))
	})
}

func TestLeaderBehindEnds(t *testing.T) {
	fake.Run(t, "when it is forced", func(t *testing.T) {
		set := startHealthy(t, objects{restoredImport, newerPolicy, laterPolicy})
		engine := set.driftEngine(true)
		engine.Force = []string{member.LeaderBehind}
		engine.Once(t.Context())
		assert.ElementsMatch(t, []string{"delete ClusterNetworkPolicy", "patch ClusterNetworkPolicy"}, set.writes())
	})
	fake.Run(t, "when the import changes, and not by itself", func(t *testing.T) {
		set := startHealthy(t, objects{restoredImport, newerPolicy, laterPolicy})
		controller := set.control(t)
		assert.True(t, controller.After(2*time.Hour).Holding(member.LeaderBehind))
		assert.Empty(t, set.writes())
		set.hub.Put(policyImport.Written(-2*time.Hour, ""))
		assert.Empty(t, controller.After(time.Minute).Holds)
		assert.Equal(t, []string{"delete ClusterNetworkPolicy"}, set.writes())
	})
}

func TestNothingIsRepairedTowardsAnImportWithoutExport(t *testing.T) {
	for _, c := range []struct{ imported, local fake.Object }{
		{policyImport, policy}, {addressesImport, webEndpoints}, {labelImport, identity},
	} {
		fake.Run(t, c.local.Kind, func(t *testing.T) {
			set := startHealthy(t, nil, c.local, fake.ExportBehind(c.imported))
			sweep := set.driftEngine(true).Once(t.Context())
			require.Len(t, sweep.Findings, 1)
			assert.Equal(t, member.NoExport, sweep.Findings[0].Obstacle)
			assert.Empty(t, set.writes())
		})
	}
}

func TestImportsAreRepairedWhereExportsCannotBeListed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := startHealthy(t, nil, policy)
		set.hub.Refuse("list", "ResourceExport", fake.Forbidden)
		set.driftEngine(true).Once(t.Context())
		assert.Equal(t, []string{"create ClusterNetworkPolicy"}, set.writes())
	})
}
