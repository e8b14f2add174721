package antrea

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
)

// The values of a trafficEncryptionMode that matter here, in lower case.
const (
	NoEncryption  = "none"
	WireGuardMode = "wireguard"
)

// The defaults of the tunnel between Gateways.
const (
	DefaultTunnelType    = "geneve"
	DefaultWireGuardPort = 51821
)

// DefaultTunnelPorts has every tunnelType, with the port that a tunnelPort of 0 stands for. GRE has no ports.
var DefaultTunnelPorts = map[string]int{"geneve": 6081, "vxlan": 4789, "stt": 7471, "gre": 0}

// AgentConfig is the settings of antrea-agent, with their defaults filled in. The modes are in lower case.
type AgentConfig struct {
	FeatureGate, Gateway, Stretched, PodToPod bool
	// AntreaProxy takes both of these.
	ProxyFeatureGate, ProxyEnabled bool
	NoSNAT                         bool
	// Namespace is where the agent looks for Gateways and ClusterInfoImports.
	Namespace             string
	TunnelType, EncapMode string
	// Encryption is that between members, and LocalEncryption that between the Nodes of one.
	Encryption, LocalEncryption string
	TunnelPort, WireGuardPort   int
}

type agentYAML struct {
	FeatureGates featureGates `yaml:"featureGates"`
	TunnelType   string       `yaml:"tunnelType"`
	TunnelPort   int          `yaml:"tunnelPort"`
	EncapMode    string       `yaml:"trafficEncapMode"`
	Encryption   string       `yaml:"trafficEncryptionMode"`
	NoSNAT       bool         `yaml:"noSNAT"`
	AntreaProxy  struct {
		Enable *bool `yaml:"enable"`
	} `yaml:"antreaProxy"`
	Multicluster struct {
		// Enable is the name that EnableGateway had first. Releases up to v1.15 take both.
		Enable        bool   `yaml:"enable"`
		EnableGateway bool   `yaml:"enableGateway"`
		Namespace     string `yaml:"namespace"`
		Stretched     bool   `yaml:"enableStretchedNetworkPolicy"`
		PodToPod      bool   `yaml:"enablePodToPodConnectivity"`
		Encryption    string `yaml:"trafficEncryptionMode"`
		WireGuard     struct {
			Port int `yaml:"port"`
		} `yaml:"wireGuard"`
	} `yaml:"multicluster"`
}

// withDefaults takes the namespace in which the agent runs.
func (file *agentYAML) withDefaults(namespace string) *AgentConfig {
	tunnelType := cmp.Or(file.TunnelType, DefaultTunnelType)
	proxyGate, hasProxyGate := file.FeatureGates["AntreaProxy"]
	return &AgentConfig{
		FeatureGate:      file.FeatureGates.hasMulticluster(),
		Gateway:          file.Multicluster.EnableGateway || file.Multicluster.Enable,
		Stretched:        file.Multicluster.Stretched,
		PodToPod:         file.Multicluster.PodToPod,
		ProxyFeatureGate: proxyGate || !hasProxyGate,
		ProxyEnabled:     file.AntreaProxy.Enable == nil || *file.AntreaProxy.Enable,
		NoSNAT:           file.NoSNAT,
		Namespace:        cmp.Or(file.Multicluster.Namespace, namespace),
		TunnelType:       tunnelType,
		EncapMode:        cmp.Or(strings.ToLower(file.EncapMode), "encap"),
		Encryption:       cmp.Or(strings.ToLower(file.Multicluster.Encryption), NoEncryption),
		LocalEncryption:  cmp.Or(strings.ToLower(file.Encryption), NoEncryption),
		TunnelPort:       cmp.Or(file.TunnelPort, DefaultTunnelPorts[tunnelType]),
		WireGuardPort:    cmp.Or(file.Multicluster.WireGuard.Port, DefaultWireGuardPort),
	}
}

// Refusal returns why the agent does not start with these settings, or nil.
// It knows the agent's rules for the tunnel and for multicluster, and not those for its other features.
func (a *AgentConfig) Refusal() *InvalidFile {
	fault := cmp.Or(a.unknownValue(), a.contradiction())
	if fault == "" {
		return nil
	}
	return &InvalidFile{AgentFile, fault}
}

func (a *AgentConfig) unknownValue() string {
	_, isTunnelType := DefaultTunnelPorts[a.TunnelType]
	isPort := func(port int) bool { return port >= 0 && port <= math.MaxUint16 }
	switch {
	case !isTunnelType:
		return fmt.Sprintf("has tunnelType %.60q, which is not geneve, vxlan, gre or stt", a.TunnelType)
	case !isPort(a.TunnelPort):
		return fmt.Sprintf("has tunnelPort %d, which is no port", a.TunnelPort)
	case !slices.Contains([]string{"encap", "noencap", "hybrid", "networkpolicyonly"}, a.EncapMode):
		return fmt.Sprintf("has trafficEncapMode %.60q, which is not encap, noEncap, hybrid or networkPolicyOnly",
			a.EncapMode)
	case !slices.Contains([]string{NoEncryption, "ipsec", WireGuardMode}, a.LocalEncryption):
		return fmt.Sprintf("has trafficEncryptionMode %.60q, which is not none, ipsec or wireGuard", a.LocalEncryption)
	case a.isGatewayOn() && a.Encryption == WireGuardMode && !isPort(a.WireGuardPort):
		return fmt.Sprintf("has multicluster.wireGuard.port %d, which is no port", a.WireGuardPort)
	}
	return ""
}

func (a *AgentConfig) contradiction() string {
	encryptsLocally := a.LocalEncryption != NoEncryption
	neverEncapsulates := a.EncapMode == "noencap" || a.EncapMode == "networkpolicyonly"
	switch {
	case encryptsLocally && a.EncapMode != "encap":
		return "has trafficEncryptionMode " + a.LocalEncryption + ", which needs trafficEncapMode encap"
	case a.NoSNAT && !neverEncapsulates:
		return "has noSNAT, which needs trafficEncapMode noEncap or networkPolicyOnly"
	case a.isGatewayOn() && a.LocalEncryption == WireGuardMode:
		return "has trafficEncryptionMode wireGuard beside multicluster.enableGateway; " +
			"with a Gateway, WireGuard is only for multicluster.trafficEncryptionMode"
	case a.isGatewayOn() && a.Encryption == WireGuardMode && encryptsLocally:
		return "has multicluster.trafficEncryptionMode wireGuard, which needs trafficEncryptionMode none"
	}
	return ""
}

func (a *AgentConfig) isGatewayOn() bool { return a.FeatureGate && a.Gateway }

// StretchesWithoutGateway reports whether the agent refuses to start for want of multicluster.enableGateway.
func (a *AgentConfig) StretchesWithoutGateway() bool {
	return a.FeatureGate && a.Stretched && !a.Gateway
}
