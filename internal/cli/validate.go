package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/output/render"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

var (
	serviceImportModes = []string{"antrea", "all"}
	severities         = []string{string(check.SeverityProblem), string(check.SeverityWarning)}
)

// roleFacts is what the command line knows of a role.
type roleFacts struct {
	namespace    string
	rules, holds []string
	// otherFlags are those of the other role, which would be ignored silently.
	otherFlags []string
}

func (s *settings) facts() roleFacts {
	if s.role == leader.Name {
		return roleFacts{
			namespace: antrea.LeaderNamespace,
			rules:     leader.RuleNames(),
			holds: []string{
				stale.MassDeletion, leader.FleetSilent, leader.EmptyLeader, leader.UnmergedPolicy, stale.Contested,
			},
			otherFlags: []string{
				"leader-kubeconfig", "leader-context", "leader-namespace", "cluster-id",
				"service-imports", "settle", "skip-namespaces",
			},
		}
	}
	return roleFacts{
		namespace: antrea.MemberNamespace,
		rules:     member.RuleNames(),
		holds: []string{
			stale.MassDeletion, member.NoClusterSet, member.EmptyLeader,
			member.LeaderRebuilt, member.LeaderBehind, stale.Contested,
		},
		otherFlags: []string{"keep-members", "stale-after", "park-for", "drain-after", "undrain"},
	}
}

// validate checks what all commands share, and fills in the role's defaults.
func (s *settings) validate() error {
	if s.role == "" {
		return errors.New("say which part this cluster plays: --role=leader or --role=member")
	}
	if err := oneOf("role", []string{leader.Name, member.Name}, s.role); err != nil {
		return err
	}
	facts := s.facts()
	if err := s.refuseFlags(s.role, facts.otherFlags); err != nil {
		return err
	}
	s.namedNamespace = s.namespace
	s.namespace = cmp.Or(s.namespace, facts.namespace)
	return cmp.Or(
		s.validateValues(facts.rules),
		require(s.role != leader.Name || s.stateNamespace != s.namespace,
			"--state-namespace must not be Antrea's namespace, where members can write"),
	)
}

func (s *settings) refuseFlags(role string, names []string) error {
	for _, name := range names {
		if s.flags.Changed(name) {
			return fmt.Errorf("--%s means nothing to --role=%s; leave it out, or check the role", name, role)
		}
	}
	return nil
}

// validateForAnyRole is for a command that works the roles out.
func (s *settings) validateForAnyRole() error { return s.validateValues(allRules()) }

func allRules() []string { return append(leader.RuleNames(), member.RuleNames()...) }

func (s *settings) validateValues(rules []string) error {
	for _, list := range [][]string{s.keepMembers, s.skipRules, s.skipNamespaces, s.force, s.contexts} {
		for i := range list {
			list[i] = strings.TrimSpace(list[i])
		}
	}
	_, timeoutErr := clientcmd.ParseTimeout(s.requestTimeout)
	return cmp.Or(
		s.parseIgnores(),
		oneOf("fail-on", severities, s.failOn),
		require(s.as != "" || len(s.asGroups) == 0, "--as-group needs --as, as in kubectl"),
		require(timeoutErr == nil && !strings.HasPrefix(s.requestTimeout, "-"),
			"--request-timeout must be a length of time, such as 5s, or 0 for the default"),
		oneOf("output", render.Formats, s.output),
		oneOf("service-imports", serviceImportModes, s.serviceImports),
		oneOf("skip-rules", rules, s.skipRules...),
		namespaceName("namespace", cmp.Or(s.namespace, antrea.MemberNamespace)),
		namespaceName("skip-namespaces", s.skipNamespaces...),
		namespaceName("state-namespace", s.stateNamespace),
		namespaceName("leader-namespace", cmp.Or(s.leaderNamespace, antrea.LeaderNamespace)),
		require(s.recheck >= 0, "--recheck must not be negative; 0 looks once"),
		require(s.staleAfter > 0, "--stale-after must be above zero, such as 5m"),
		require(s.settle >= 0, "--settle must not be negative; 0 turns LeaderRebuilt off"),
		require(s.maxDeletePercent >= 0 && s.maxDeletePercent <= 100, "--max-delete-percent must be from 0 to 100"),
		require(s.concurrency >= 1, "--concurrency must be 1 or more"),
		require(s.qps >= 0 && !math.IsInf(s.qps, 0), "--qps must be a number of writes per second, or 0 for no limit"),
		require(s.timeout > 0, "--timeout must be above zero, such as 10m"),
		require(s.backupDir != "" || !s.flags.Changed("backup-dir"),
			"--backup-dir is empty; name a directory, or leave the flag out"),
	)
}

func (s *settings) parseIgnores() error {
	s.ignores = nil
	for _, text := range s.ignoreTexts {
		ignore, err := check.ParseIgnore(text)
		if err != nil {
			return fmt.Errorf("--ignore: %w", err)
		}
		s.ignores = append(s.ignores, ignore)
	}
	return nil
}

// validateSweep checks the root command.
func (s *settings) validateSweep() error {
	if err := s.validate(); err != nil {
		return err
	}
	holds := s.facts().holds
	if slices.Equal(s.force, []string{allHolds}) {
		s.force = holds
	}
	canDrain := s.role == leader.Name && !s.once && !s.undrain && s.staleAfter > leader.DefaultDrainAfter
	if canDrain && !s.flags.Changed("drain-after") {
		s.drainAfter = leader.DefaultDrainAfter
	}
	waitsOutGrace := s.once && (!s.dryRun || s.exitCode)
	return cmp.Or(
		oneOf("force", holds, s.force...),
		require(s.once || len(s.force) == 0,
			"--force needs --once: a controller that ignores holds would turn the next outage into deletes"),
		require(!s.exitCode || s.once && s.dryRun, "--exit-code needs --once and --dry-run"),
		require(s.grace >= 0, "--grace must not be negative"),
		require(s.parkFor >= 0, "--park-for must not be negative; 0 parks nothing"),
		require(s.drainAfter == 0 || s.drainAfter >= leader.MinDrainAfter,
			fmt.Sprintf("--drain-after must be at least %s, "+
				"or a member that misses two heartbeats would lose its traffic; 0 turns draining off",
				leader.MinDrainAfter)),
		require(s.drainAfter < s.staleAfter,
			fmt.Sprintf("--drain-after must be less than --stale-after, which is %s: "+
				"an evicted member has nothing left to drain", s.staleAfter)),
		require(s.drainAfter == 0 || !s.once,
			"--drain-after needs a controller, which watches the silence itself; leave --once out"),
		require(s.drainAfter == 0 || !s.undrain, "--undrain would undo each drain at once; leave --drain-after out"),
		require(!waitsOutGrace || s.grace < s.timeout,
			"--timeout must be longer than --grace, which the run may have to wait out"),
		address("metrics-bind-address", s.metricsAddress),
		address("health-probe-bind-address", s.probeAddress),
	)
}

func require(condition bool, complaint string) error {
	if condition {
		return nil
	}
	return errors.New(complaint)
}

func oneOf(flag string, allowed []string, values ...string) error {
	for _, value := range values {
		if !slices.Contains(allowed, value) {
			return fmt.Errorf("--%s does not take %q; use one of: %s", flag, value, strings.Join(allowed, ", "))
		}
	}
	return nil
}

func namespaceName(flag string, values ...string) error {
	for _, value := range values {
		if len(validation.IsDNS1123Label(value)) > 0 {
			return fmt.Errorf("--%s=%q is not a namespace's name, "+
				"which has up to 63 lower-case letters, digits and dashes", flag, value)
		}
	}
	return nil
}

func address(flag, value string) error {
	_, _, err := net.SplitHostPort(value)
	return require(err == nil || value == "0",
		fmt.Sprintf("--%s=%q is no address; write it like :8080, or 0 for none", flag, value))
}
