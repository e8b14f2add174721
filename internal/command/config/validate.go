package config

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// UsageError is a mistake on the command line.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Usagef words a UsageError.
func Usagef(format string, arguments ...any) error {
	return UsageError(fmt.Sprintf(format, arguments...))
}

// Require returns the complaint as a UsageError, unless the condition holds.
func Require(condition bool, complaint string) error {
	if condition {
		return nil
	}
	return UsageError(complaint)
}

// OneOf returns a UsageError for a value that the flag does not take.
func OneOf(flag string, allowed []string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(allowed, value) {
			return Usagef("--%s does not take %q; use one of: %s", flag, value, strings.Join(allowed, ", "))
		}
	}
	return nil
}

// The values that Name and ServiceImports take.
var (
	RoleNames          = []string{leader.Name, member.Name}
	ServiceImportModes = []string{AntreasServiceImports, AllServiceImports}
)

// Validate returns the first UsageError. Without a Name, it accepts what either role would.
func (r Role) Validate() error {
	if r.Name != "" {
		if err := cmp.Or(OneOf("role", RoleNames, r.Name), r.RefuseFlagsOfOtherRole(r.Name)); err != nil {
			return err
		}
	}
	return cmp.Or(
		validateConnection(r.Connection),
		OneOf("service-imports", ServiceImportModes, r.ServiceImports),
		OneOf("skip-rules", r.Rules(), r.SkipRules...),
		namespaceName("namespace", r.AntreaNamespace()),
		namespaceName("skip-namespaces", r.SkipNamespaces...),
		namespaceName("state-namespace", r.StateNamespace),
		namespaceName("leader-namespace", cmp.Or(r.LeaderNamespace, antrea.LeaderNamespace)),
		Require(r.Name != leader.Name || r.StateNamespace != r.AntreaNamespace(),
			"--state-namespace must not be Antrea's namespace, where members can write"),
		Require(r.Grace >= 0, "--grace must not be negative"),
		Require(r.StaleAfter > 0, "--stale-after must be above zero, such as 5m"),
		Require(r.ParkFor >= 0, "--park-for must not be negative; 0 parks nothing"),
		Require(r.KeepHistory >= 0, "--keep-history must not be negative; 0 saves nothing"),
		Require(r.Settle >= 0, "--settle must not be negative; 0 turns LeaderRebuilt off"),
		Require(r.MaxDeletePercent >= 0 && r.MaxDeletePercent <= 100, "--max-delete-percent must be from 0 to 100"),
		Require(r.Concurrency >= 1 && r.Concurrency <= stale.MaxConcurrency,
			fmt.Sprint("--concurrency must be from 1 to ", stale.MaxConcurrency)),
		Require(r.QPS >= 0 && !math.IsInf(r.QPS, 0), "--qps must be a number of writes per second, or 0 for no limit"),
		Require(r.BackupDir != "" || !r.Given.Has("backup-dir"),
			"--backup-dir is empty; name a directory, or leave the flag out"),
	)
}

// RefuseFlagsOfOtherRole returns a UsageError for a flag that the named role would silently ignore.
func (r Role) RefuseFlagsOfOtherRole(name string) error {
	for _, flag := range flagsOfOtherRole(name) {
		if r.Given.Has(flag) {
			return Usagef("--%s means nothing to --role=%s; leave it out, or check the role", flag, name)
		}
	}
	return nil
}

func validateConnection(c Connection) error {
	_, err := clientcmd.ParseTimeout(c.RequestTimeout)
	isTimeout := err == nil && !strings.HasPrefix(c.RequestTimeout, "-")
	return cmp.Or(
		Require(c.As != "" || len(c.AsGroups) == 0, "--as-group needs --as, as in kubectl"),
		Require(isTimeout, "--request-timeout must be a length of time, such as 5s, or 0 for the default"),
	)
}

func namespaceName(flag string, values ...string) error {
	for _, value := range values {
		if len(validation.IsDNS1123Label(value)) > 0 {
			return Usagef("--%s=%q is not a namespace's name, "+
				"which has up to 63 lower-case letters, digits and dashes", flag, value)
		}
	}
	return nil
}
