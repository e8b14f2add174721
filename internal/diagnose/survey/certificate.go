package survey

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
)

// otherNames returns the names in a certificate that the CA passes, if it was refused only for lacking the
// server's address. Go compares the address first, so that error alone could come from any server.
func otherNames(err error, ca []byte) (names []string, onlyLacksAddress bool) {
	var refused *tls.CertificateVerificationError
	var wrongHost x509.HostnameError
	if !errors.As(err, &refused) || !errors.As(err, &wrongHost) {
		return nil, false
	}
	options := x509.VerifyOptions{Intermediates: x509.NewCertPool()}
	for _, certificate := range refused.UnverifiedCertificates {
		options.Intermediates.AddCert(certificate)
	}
	if len(ca) > 0 { // without one, Antrea trusts the system's roots, and so does Verify
		options.Roots = x509.NewCertPool()
		options.Roots.AppendCertsFromPEM(ca)
	}
	if _, err := wrongHost.Certificate.Verify(options); err != nil {
		return nil, false
	}

	names = append(names, wrongHost.Certificate.DNSNames...)
	for _, address := range wrongHost.Certificate.IPAddresses {
		names = append(names, address.String())
	}
	return names, true
}
