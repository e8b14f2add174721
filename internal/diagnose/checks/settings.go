package checks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/internal/diagnose/model"
	"github.com/multicluster-gc/mcgc/internal/diagnose/remedy"
)

// SettingsMismatch means that clusters differ in a setting that they must share.
const SettingsMismatch = "SettingsMismatch"

var settings = &Check{
	Title:    "Antrea's settings are valid, agree, and are in effect",
	InLeader: true,
	InMember: true,
	reasons:  []string{SettingsInvalid, SettingsMismatch, RestartNeeded},
	needs:    []need{needMembers, needSettings, needConfig, needLeaderSettings},
	find: func(s *model.Set) []*Problem {
		return slices.Concat(
			findInvalidSettings(s),
			findMixedIPTypes(s),
			findMixedTunnels(s),
			findLabelsNotImported(s),
			findUnreadSettings(s),
		)
	},
}

// disagreement is the members that have each value of one setting.
type disagreement map[string][]string

// split returns the value that most members have, and the members that have another. Of two values that are
// equally common, Antrea's default wins.
func (d disagreement) split(byDefault string) (common string, odd []string) {
	weight := func(value string) int {
		if value == byDefault {
			return 2*len(d[value]) + 1
		}
		return 2 * len(d[value])
	}
	values := slices.Sorted(maps.Keys(d))
	common = slices.MaxFunc(values, func(a, b string) int { return cmp.Compare(weight(a), weight(b)) })
	for _, value := range values {
		if value != common {
			odd = append(odd, d[value]...)
		}
	}
	return common, odd
}

func (d disagreement) message(key string) string {
	var parts []string
	for _, value := range slices.Sorted(maps.Keys(d)) {
		parts = append(parts, strconv.Quote(value)+" on "+model.FirstFew(d[value]))
	}
	return key + " must be the same, but is " + strings.Join(parts, ", and ")
}

func findMixedIPTypes(s *model.Set) []*Problem {
	values := disagreement(s.ExportersByIPType())
	if len(values) < 2 {
		return nil
	}
	common, odd := values.split(antrea.ClusterIP)
	var members []*model.Member
	for _, id := range odd {
		members = append(members, s.Member(id))
	}
	return []*Problem{{
		Reason:  SettingsMismatch,
		Cluster: odd[0],
		Object:  configMapObject(model.SettingsIn(members[0].Namespace())),
		Message: values.message("endpointIPType"),
		Remedy:  remedy.SetIPType(members, common),
		Stage:   RestoreExports,
		Impact:  Impact{Breaks: servedBy(odd...)},
	}}
}

func findMixedTunnels(s *model.Set) (problems []*Problem) {
	var ends []*model.MemberCluster
	for _, c := range s.Compared {
		if c.Agent() != nil && c.Inventory.HasGateway {
			ends = append(ends, c)
		}
	}
	if len(ends) == 0 {
		return nil
	}

	// A port is compared only where all ends have one protocol, and that has ports.
	first := ends[0].Agent()
	tunnel := mixedSetting(ends, "tunnelType", antrea.DefaultTunnelType,
		func(agent *antrea.AgentConfig) string { return agent.TunnelType })
	if usualPort := antrea.DefaultTunnelPorts[first.TunnelType]; tunnel == nil && usualPort != 0 {
		tunnel = mixedSetting(ends, "tunnelPort", usualPort,
			func(agent *antrea.AgentConfig) int { return agent.TunnelPort })
	}
	encryption := mixedSetting(ends, "multicluster.trafficEncryptionMode", antrea.NoEncryption,
		func(agent *antrea.AgentConfig) string { return agent.Encryption })
	if encryption == nil && first.Encryption == antrea.WireGuardMode {
		encryption = mixedSetting(ends, "multicluster.wireGuard.port", antrea.DefaultWireGuardPort,
			func(agent *antrea.AgentConfig) int { return agent.WireGuardPort })
	}
	return slices.DeleteFunc([]*Problem{tunnel, encryption}, func(p *Problem) bool { return p == nil })
}

// mixedSetting is nil if the ends of all tunnels share that setting of their agents.
func mixedSetting[T string | int](
	ends []*model.MemberCluster, key string, byDefault T, valueOf func(*antrea.AgentConfig) T,
) *Problem {
	values := disagreement{}
	configs := map[string]*antrea.Config{}
	for _, c := range ends {
		value := fmt.Sprint(valueOf(c.Agent()))
		values[value] = append(values[value], c.ID)
		configs[c.ID] = c.Setup.Config
	}
	if len(values) < 2 {
		return nil
	}

	common, odd := values.split(fmt.Sprint(byDefault))
	file := model.FileOf(configs[odd[0]], antrea.AgentFile)
	return &Problem{
		Reason:  SettingsMismatch,
		Cluster: odd[0],
		Object:  configMapObject(file),
		Message: values.message(key),
		Remedy:  remedy.Set(file, model.FirstFew(odd), key, common),
		Impact:  Impact{Breaks: cutOff(odd...)},
	}
}

func findLabelsNotImported(s *model.Set) []*Problem {
	exporters := labelExporters(s)
	if !isStretchOff(s.Leader) || len(exporters) == 0 {
		return nil
	}
	message := fmt.Sprintf("%s is true on %s, and false on the leader, which therefore imports no label",
		model.StretchedKey, model.FirstFew(exporters))
	return []*Problem{stretchOffOnLeader(s.Leader, SettingsMismatch, message)}
}

func labelExporters(s *model.Set) (ids []string) {
	for _, c := range s.Compared {
		if c.Inventory.Settings != nil && c.Inventory.Settings.Stretched {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func isStretchOff(l *model.Leader) bool { return l.Settings != nil && !l.Settings.Stretched }

func stretchOffOnLeader(l *model.Leader, reason, message string) *Problem {
	return &Problem{
		Reason:  reason,
		Cluster: l.Name,
		Object:  configMapObject(model.SettingsIn(l.Namespace)),
		Message: message,
		Remedy:  remedy.StretchOnLeader(l),
		Impact:  Impact{Breaks: everywhere(l.Stretched.Ingress...)},
	}
}

// findUnreadSettings finds the members whose controller runs with other settings than its ConfigMap has.
func findUnreadSettings(s *model.Set) (problems []*Problem) {
	for _, c := range s.Compared {
		contradiction, breaks := contradictedSetting(c)
		if contradiction == "" {
			continue
		}
		problems = append(problems, &Problem{
			Reason:   RestartNeeded,
			Cluster:  c.ID,
			Object:   configMapObject(model.SettingsIn(c.Namespace)),
			Message:  c.ID + " has " + contradiction + "; antrea-mc-controller reads its settings only at its start",
			Remedy:   remedy.ExportAgain(c),
			Stage:    RestoreExports,
			Impact:   Impact{Breaks: breaks},
			Evidence: stillThere,
		})
	}
	return problems
}

// contradictedSetting words the first setting that the member's exports contradict, or is empty.
func contradictedSetting(c *model.MemberCluster) (contradiction string, breaks []Scope) {
	configured, advertised := c.Inventory.Settings, c.Member.Info
	export := antrea.ClusterInfoName(c.ID)
	switch {
	case configured == nil:
	case c.Inventory.SettingsNotInEffect:
		contradiction = "endpointIPType " + configured.EndpointIPType() + ", but exports addresses of the other type"
	case advertised == nil:
	case !sets.New(configured.PodCIDRs...).Equal(sets.New(advertised.PodCIDRs...)):
		contradiction = fmt.Sprintf("podCIDRs %q, but its export %s has %q",
			configured.PodCIDRs, export, advertised.PodCIDRs)
		if c.Member.IPType == antrea.PodIP {
			breaks = servedBy(c.ID)
		}
	case configured.ServiceCIDR != "" && configured.ServiceCIDR != advertised.ServiceCIDR:
		contradiction = fmt.Sprintf("serviceCIDR %q, but its export %s has %q",
			configured.ServiceCIDR, export, advertised.ServiceCIDR)
	}
	return contradiction, breaks
}
