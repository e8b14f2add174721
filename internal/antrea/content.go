package antrea

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/maphash"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

// Digest is a hash of what some content means, however it is spelled. Its seed is random, so it is valid within
// one process only, and nobody can prepare two contents that have the same digest.
type Digest uint64

var digestSeed = maphash.MakeSeed()

func digestOf[T comparable](value T) Digest { return Digest(maphash.Comparable(digestSeed, value)) }

// digestOfSet ignores order and repeats. It is a sum, so that DigestOfUnion can add sets up.
func digestOfSet(parts []Digest) (sum Digest) {
	slices.Sort(parts)
	for _, part := range slices.Compact(parts) {
		sum += part
	}
	return sum
}

// DigestOfUnion takes the digests of sets. Its answer is right if any two of them are equal or share nothing.
// Otherwise it is the digest of no set at all.
func DigestOfUnion(parts []Digest) Digest { return digestOfSet(parts) }

// parse returns nil for a part of an object that is absent or has another shape.
// That must not keep the rest of the object, or of its list, from being read.
func parse[T any](raw json.RawMessage) (part *T) {
	if len(raw) == 0 || fastjson.Unmarshal(raw, &part) != nil {
		return nil
	}
	return part
}

func orZero[T any](part *T) T { return *cmp.Or(part, new(T)) }

// Port is a port of a Service, a ServiceImport or Endpoints.
type Port struct {
	Name        string `json:"name,omitempty"`
	Port        int32  `json:"port"`
	Protocol    string `json:"protocol,omitempty"`
	AppProtocol string `json:"appProtocol,omitempty"`
}

// Ports is a set of ports.
type Ports []Port

func (p Port) digest() Digest {
	return digestOf(Port{Name: p.Name, Port: p.Port, Protocol: cmp.Or(p.Protocol, "TCP")})
}

// Digest covers each port's name, number and protocol.
func (p Ports) Digest() Digest {
	parts := make([]Digest, len(p))
	for i, port := range p {
		parts[i] = port.digest()
	}
	return digestOfSet(parts)
}

// Same reports whether the ports are the same and in the same order, as Antrea demands of two members' exports.
func (p Ports) Same(other Ports) bool {
	return slices.EqualFunc(p, other, func(a, b Port) bool { return a.digest() == b.digest() })
}

func (p Ports) String() string {
	words := make([]string, len(p))
	for i, port := range p {
		words[i] = strconv.Itoa(int(port.Port))
		if cmp.Or(port.Protocol, "TCP") != "TCP" {
			words[i] += "/" + port.Protocol
		}
		if port.Name != "" {
			words[i] += " (" + port.Name + ")"
		}
	}
	return strings.Join(words, ", ")
}

// Address is an address of Endpoints.
type Address struct {
	IP string `json:"ip"`
}

// IsIPv6 is false of what is no address at all.
func (a Address) IsIPv6() bool {
	ip, _ := netip.ParseAddr(a.IP) // the zero address is of neither family
	return ip.Is6()
}

// IsWithin reports whether the address is in one of the CIDRs. What does not parse is in none, and has none.
func (a Address) IsWithin(cidrs ...string) bool {
	ip, err := netip.ParseAddr(a.IP)
	return err == nil && slices.ContainsFunc(cidrs, func(cidr string) bool {
		prefix, err := netip.ParsePrefix(cidr)
		return err == nil && prefix.Contains(ip)
	})
}

// Subset is addresses that have the same ports.
type Subset struct {
	Ready    []Address `json:"addresses,omitempty"`
	NotReady []Address `json:"notReadyAddresses,omitempty"`
	Ports    Ports     `json:"ports,omitempty"`
}

// Subsets is the content of Endpoints.
type Subsets []Subset

// maxSplitPorts is how many ports of one subset are each compared by itself. More are compared as a whole, since a few
// kilobytes of addresses and ports would otherwise make millions of pairs.
const maxSplitPorts = 16

// EachPort splits the subsets, so that each has at most one port, or else over maxSplitPorts.
func (s Subsets) EachPort() (split Subsets) {
	for _, subset := range s {
		if len(subset.Ports) <= 1 || len(subset.Ports) > maxSplitPorts {
			split = append(split, subset)
			continue
		}
		for _, port := range subset.Ports {
			part := subset
			part.Ports = Ports{port}
			split = append(split, part)
		}
	}
	return split
}

// Brief words the ports of a subset that EachPort has returned.
func (p Ports) Brief() string {
	if len(p) <= 1 {
		return p.String()
	}
	return fmt.Sprintf("%d ports (checksum %04x)", len(p), p.Digest()>>32)
}

// target is one port of one address.
type target struct {
	Address
	ready bool
	port  Digest
}

// Digest covers each pair of an address and a port, however they are grouped.
func (s Subsets) Digest() Digest {
	var parts []Digest
	add := func(addresses []Address, ready bool, port Digest) {
		for _, address := range addresses {
			parts = append(parts, digestOf(target{address, ready, port}))
		}
	}
	for _, subset := range s.EachPort() {
		port := subset.Ports.Digest()
		add(subset.Ready, true, port)
		add(subset.NotReady, false, port)
	}
	return digestOfSet(parts)
}

// withoutRepeats drops repeated addresses and keeps the order. Under PodIP, Antrea repeats each address once for
// each address that follows it.
func (s Subsets) withoutRepeats() (unique Subsets) {
	seen := map[target]bool{}
	unseen := func(addresses []Address, ready bool, ports Digest) (kept []Address) {
		for _, address := range addresses {
			key := target{address, ready, ports}
			if !seen[key] {
				seen[key] = true
				kept = append(kept, address)
			}
		}
		return kept
	}
	for _, subset := range s {
		ports := subset.Ports.Digest()
		kept := Subset{
			Ready:    unseen(subset.Ready, true, ports),
			NotReady: unseen(subset.NotReady, false, ports),
			Ports:    subset.Ports,
		}
		if len(kept.Ready)+len(kept.NotReady) > 0 {
			unique = append(unique, kept)
		}
	}
	return unique
}

// Ready returns the addresses that get traffic.
func (s Subsets) Ready() (addresses []Address) {
	for _, subset := range s {
		addresses = append(addresses, subset.Ready...)
	}
	return addresses
}

// HasReady reports whether some address gets traffic.
func (s Subsets) HasReady() bool {
	return slices.ContainsFunc(s, func(subset Subset) bool { return len(subset.Ready) > 0 })
}

// Addresses returns all addresses, ready or not.
func (s Subsets) Addresses() (addresses []Address) {
	for _, subset := range s {
		addresses = append(addresses, subset.Ready...)
		addresses = append(addresses, subset.NotReady...)
	}
	return addresses
}

// OnlyReady returns the subsets without the addresses that get no traffic.
func (s Subsets) OnlyReady() (ready Subsets) {
	for _, subset := range s {
		ready = append(ready, Subset{Ready: subset.Ready, Ports: subset.Ports})
	}
	return ready
}

// Drained returns the subsets with no address ready.
func (s Subsets) Drained() (drained Subsets) {
	for _, subset := range s {
		drained = append(drained, Subset{NotReady: slices.Concat(subset.Ready, subset.NotReady), Ports: subset.Ports})
	}
	return drained
}

// Undrained returns the subsets with every address ready. Antrea exports no others.
func (s Subsets) Undrained() (undrained Subsets) {
	for _, subset := range s {
		undrained = append(undrained, Subset{Ready: slices.Concat(subset.Ready, subset.NotReady), Ports: subset.Ports})
	}
	return undrained
}

// endpointsJSON is the payload of an export or import of kind Endpoints.
type endpointsJSON struct {
	Subsets Subsets `json:"subsets"`
}

// Tunnel says how to reach a member. In a merge patch, what is unset is removed.
type Tunnel struct {
	Gateways    []GatewayAddress `json:"gatewayInfos"`
	ServiceCIDR string           `json:"serviceCIDR"`
	WireGuard   *WireGuard       `json:"wireGuard"`
}

// GatewayAddress is where a Gateway is reached.
type GatewayAddress struct {
	IP string `json:"gatewayIP"`
}

// WireGuard is a Gateway's key.
type WireGuard struct {
	PublicKey string `json:"publicKey"`
}

// Digest covers the addresses and the key.
func (t Tunnel) Digest() Digest {
	parts := []Digest{digestOf([2]string{t.ServiceCIDR, orZero(t.WireGuard).PublicKey})}
	for _, gateway := range t.Gateways {
		parts = append(parts, digestOf(gateway))
	}
	return digestOfSet(parts)
}

// ClusterInfo is what a member tells the others of itself.
type ClusterInfo struct {
	ClusterID string `json:"clusterID"`
	Tunnel
	PodCIDRs []string `json:"podCIDRs"`
}

// Digest covers every field.
func (c ClusterInfo) Digest() Digest {
	podCIDRs := strings.Join(slices.Compact(slices.Sorted(slices.Values(c.PodCIDRs))), ",")
	return digestOf([2]Digest{c.Tunnel.Digest(), digestOf([2]string{c.ClusterID, podCIDRs})})
}

// HasWireGuard reports whether the Gateway has a key. That stays when WireGuard is turned off.
func (t *Tunnel) HasWireGuard() bool { return t.WireGuard != nil && t.WireGuard.PublicKey != "" }
