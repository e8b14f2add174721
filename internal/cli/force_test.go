package cli

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestForceCommand(t *testing.T) {
	for want, given := range map[string][]string{
		"": {"--dry-run", "--once", "--exit-code", "-o=json", "--leader-elect", "--force=Other"},
		" --context=arn:aws:eks/a@b --namespace=antrea": {"-n", "antrea", "--context=arn:aws:eks/a@b"},
		" --keep-members=a,b,c --stale-after=5m0s":      {"--keep-members=a,b", "--keep-members=c", "--stale-after=5m"},
		" --kubeconfig='/my files/config'":              {"--kubeconfig=/my files/config"},
		` --context='it'\''s'`:                          {"--context=it's"},
		" --context='$HOME;`a`|b'":                      {"--context=$HOME;`a`|b"},
		` --context=$'a\012'`:                           {"--context=a\n"},
		" --backup-dir='~/*'":                           {"--backup-dir=~/*"},
		" --context=":                                   {"--context="},
	} {
		d := newSweep()
		d.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl mcgc"}
		assert.NoError(t, d.ParseFlags(append(given, "--role=leader")))
		command := d.parsedOptions().Role.ForceCommand("FleetSilent,MassDeletion")
		assert.Equal(t, "kubectl mcgc --role=leader --once --force=FleetSilent,MassDeletion"+want, command)
	}
}

func TestForceCommandOfACommandWithFewerFlags(t *testing.T) {
	d := newStatus()
	assert.NoError(t, d.ParseFlags([]string{"--role=member", "--context=east"}))
	d.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "mcgc"}
	command := d.parsedOptions().Role.ForceCommand("EmptyLeader")
	assert.Equal(t, "mcgc --role=member --once --force=EmptyLeader --context=east", command)
}
