package config_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/published"
)

func settingsWith(flags map[string]string) *published.Settings {
	return &published.Settings{Version: "1.0.0", Flags: flags}
}

func TestARoleGetsOnlyItsOwnFlags(t *testing.T) {
	given := config.Default()
	given.SkipRules = []string{"acnp", "drain"}
	given.Settle = time.Minute
	given.StaleAfter = time.Hour
	given.Given = sets.New("skip-rules", "settle", "stale-after")

	leader, member := given.For("leader"), given.For("member")
	assert.Equal(t, "mcgc --role=leader --once --stale-after=1h0m0s --skip-rules=drain", leader.OnceCommand())
	assert.Equal(t, "mcgc --role=member --once --settle=1m0s --skip-rules=acnp", member.OnceCommand())
	assert.Equal(t, []string{"acnp", "drain"}, given.SkipRules)
	assert.Len(t, given.Given, 3)
}

func TestCommandsNameANamespaceThatIsNotTheUsualOne(t *testing.T) {
	for name, c := range map[string]struct {
		named, found string
		want         []string
	}{
		"the usual one":              {"", "kube-system", nil},
		"another":                    {"", "antrea", []string{"--namespace=antrea"}},
		"the usual one, named":       {"kube-system", "kube-system", []string{"--namespace=kube-system"}},
		"the other role's was named": {"hub", "kube-system", nil},
		"none was found":             {"antrea", "", []string{"--namespace=antrea"}},
	} {
		role := config.Default().For("member")
		role.Namespace = c.named
		assert.Equal(t, c.want, role.In(&survey.Participant{Namespace: c.found}).Flags("namespace"), name)
	}
}

func TestCommandsNameTheUsualNamespaceIfItIsOneOfSeveral(t *testing.T) {
	found := &survey.Participant{Namespace: "antrea-multicluster", IsOneOfSeveral: true}
	role := config.Default().For("leader").In(found)
	assert.Equal(t, "mcgc undrain --namespace=antrea-multicluster west", role.LeaderCommand("undrain", "west"))
}

func TestWhatIsPublishedIsAdoptedAsItWas(t *testing.T) {
	controller := config.Default().For("leader")
	controller.StaleAfter = 90 * time.Minute
	controller.KeepMembers = []string{"east", "west"}
	controller.Repair = true
	settings := controller.Publication("1.0.0")
	assert.Equal(t, map[string]string{
		"stale-after": "1h30m0s", "keep-members": "east,west", "park-for": "168h0m0s", "skip-rules": "",
		"max-delete-percent": "50", "grace": "30s", "drain-after": "0s", "repair": "true",
	}, settings.Flags)

	adopted, origin := config.Default().For("leader").Adopting(&settings)
	assert.Equal(t, controller.StaleAfter, adopted.StaleAfter)
	assert.Equal(t, controller.KeepMembers, adopted.KeepMembers)
	assert.Equal(t, "taken from the controller (version 1.0.0): --stale-after=1h30m0s --keep-members=east,west", origin)
}

func TestPublishedTextReachesNoOtherSetting(t *testing.T) {
	own := config.Default().For("member")
	settings := settingsWith(map[string]string{
		"dry-run": "false", "repair": "true", "grace": "0s", "kubeconfig": "/other", "backup-dir": "/other",
	})
	adopted, _ := own.Adopting(settings)
	assert.Equal(t, own, adopted)
	restricted, err := own.Restricted(settings)
	require.NoError(t, err)
	assert.Equal(t, own, restricted)
}

func TestARepairTakesOnlyWhatPreventsAWrite(t *testing.T) {
	own := config.Default().For("member")
	own.SkipNamespaces = []string{"a"}

	stricter, err := own.Restricted(settingsWith(map[string]string{
		"skip-namespaces": "b", "settle": "1h", "max-delete-percent": "10",
	}))
	require.NoError(t, err)
	assert.Equal(t, []string{"a", "b"}, stricter.SkipNamespaces)
	assert.Equal(t, time.Hour, stricter.Settle)
	assert.Equal(t, 10, stricter.MaxDeletePercent)

	laxer, err := own.Restricted(settingsWith(map[string]string{"settle": "0s", "max-delete-percent": "100"}))
	require.NoError(t, err)
	assert.Equal(t, own, laxer)
}
