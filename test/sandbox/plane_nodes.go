package sandbox

import (
	"net"
	"net/netip"
	"os"
	"path/filepath"

	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
)

// serveNodes sets up the API server for real Nodes, which reach it at that address.
func (c *Cluster) serveNodes(address string) error {
	server := c.environment.ControlPlane.GetAPIServer()
	server.Address = address
	server.Configure().
		Set("advertise-address", address).
		Set("endpoint-reconciler-type", "lease").
		Set("kubelet-preferred-address-types", "InternalIP").
		Disable("disable-admission-plugins") // envtest turns off the plugin that gives Pods their tokens.

	// A Pod calls the server by the first ClusterIP, which envtest's own certificate lacks.
	firstClusterIP := netip.MustParsePrefix(c.ServiceCIDR).Addr().Next()
	certificate, key, err := cert.GenerateSelfSignedCertKey(address, []net.IP{firstClusterIP.AsSlice()}, nil)
	if err != nil {
		return err
	}
	server.CA = certificate

	// Once envtest finds a certificate, it makes no key for tokens either.
	tokenKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	if err != nil {
		return err
	}
	for name, content := range map[string][]byte{
		"apiserver.crt": certificate,
		"apiserver.key": key,
		"sa-signer.crt": tokenKey,
		"sa-signer.key": tokenKey,
	} {
		if err := os.WriteFile(filepath.Join(server.CertDir, name), content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
