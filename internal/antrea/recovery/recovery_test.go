package recovery_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/antrea/recovery"
	"github.com/multicluster-gc/mcgc/test/fake"
	"github.com/multicluster-gc/mcgc/test/sandbox"
)

const (
	before      = `[{"action":"Allow"}]`
	after       = `[{"action":"Drop"},{"action":"Allow"}]`
	onlyActions = `{"properties": {"tier": {}, "ingress": {"items": {"properties": {"action": {}}}}}}`
)

// onLeader is the policy deny, which an admin has exported under a name of their own.
func onLeader(rules string, age time.Duration) []fake.Object {
	imported := fake.Import(fake.ACNPKind, "", "deny").Ruling("ops", rules).Written(age, "")
	return []fake.Object{imported, fake.ExportBehind(imported).Named("by-admin")}
}

func copyWith(rules string) fake.Object {
	return fake.ACNP("deny").Ruling("ops", rules).Written(time.Minute, "")
}

func printed(t *testing.T, east, hub *fake.Server) string {
	source := recovery.Leader{Cluster: hub.Cluster, Namespace: fake.LeaderNamespace}
	found, err := recovery.Read(t.Context(), east.Cluster, source, nil)
	require.NoError(t, err)
	text, err := found.YAML()
	require.NoError(t, err)
	assert.Empty(t, slices.Concat(east.Writes(), hub.Writes()))
	return text
}

// applied has the rules of each export that kubectl would find in the text.
func applied(t *testing.T, text string) map[string]string {
	exports, err := sandbox.Decode([]byte(text))
	require.NoError(t, err)
	rules := map[string]string{}
	for _, export := range exports {
		assert.Equal(t, fake.LeaderNamespace, export.GetNamespace())
		rules[export.GetName()] = sandbox.JSON(export, "spec.clusterNetworkPolicy.ingress")
	}
	return rules
}

func TestWhatIsPrinted(t *testing.T) {
	const withDropped = `[{"action":"Allow","toServices":["a"]}]`
	for name, c := range map[string]struct {
		leader []fake.Object
		local  fake.Object
		want   map[string]string
		says   string
	}{
		"they agree":                 {leader: onLeader(before, time.Hour), local: copyWith(before)},
		"but for what the CRD drops": {leader: onLeader(withDropped, time.Hour), local: copyWith(before)},
		"a user's policy of such a name": {
			local: fake.New("ClusterNetworkPolicy", "", "antrea-mc-deny").Ruling("ops", after),
		},
		"it has no export": {
			local: copyWith(after),
			want:  map[string]string{"deny": after},
			says:  "has no export",
		},
		"another export has its name": {
			leader: []fake.Object{fake.Export("east", "Service", "a", "b").Named("deny")}, local: copyWith(after),
			want: map[string]string{"deny-2": after},
		},
		"only its import is left, and the copy is edited": {
			leader: onLeader(before, time.Hour)[:1], local: copyWith(after).EditedBy("kubectl-edit"),
			want: map[string]string{"deny": before}, says: "last written by kubectl-edit",
		},
		"the leader is behind": {
			leader: onLeader(before, time.Hour), local: copyWith(after),
			want: map[string]string{"by-admin": after}, says: "newer here",
		},
		"the leader is behind, and has a field that the CRD drops": {
			leader: onLeader(withDropped, time.Hour), local: copyWith(after),
			want: map[string]string{"by-admin": `[{"action":"Drop"},{"action":"Allow","toServices":["a"]}]`},
		},
		"the member is behind": {leader: onLeader(after, 0), local: copyWith(before), says: "the leader's is newer"},
		"the copy is edited, by a manager with a line break in its name": {
			leader: onLeader(before, time.Hour),
			local:  copyWith(after).EditedBy("me\nkind: Secret"),
			says:   "edited here",
		},
	} {
		fake.Run(t, name, func(t *testing.T) {
			east := fake.NewServer(t, "member", c.local)
			east.PolicySchema = onlyActions
			text := printed(t, east, fake.NewServer(t, "leader", c.leader...))
			assert.Contains(t, text, c.says)
			if c.want == nil {
				assert.Empty(t, applied(t, text))
			} else {
				assert.Equal(t, c.want, applied(t, text))
			}
		})
	}
}

func TestAllIsPrintedIfTheLeaderCannotBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := fake.NewServer(t, "leader", onLeader(before, time.Hour)...)
		hub.Refuse("list", "ResourceExport", fake.Forbidden)
		text := printed(t, fake.NewServer(t, "member", copyWith(before)), hub)
		assert.Contains(t, text, "only to a leader that has no policy exports")
		assert.Equal(t, map[string]string{"deny": before}, applied(t, text))
	})
}
