package main

import (
	"crypto/x509"
	"encoding/pem"
	"errors"

	"golang.org/x/crypto/x509roots/fallback/bundle"
)

// rootsFile is the first place where Go looks for the system's roots.
const rootsFile = "/etc/ssl/certs/ca-certificates.crt"

// roots returns Mozilla's CA roots as go.mod pins them. The build machine's own
// would differ from one machine to the next, and may hold private CAs.
func roots() (text []byte) {
	for root := range bundle.Roots() {
		// A PEM file cannot say that a root is only trusted up to some date.
		if root.Constraint == nil {
			text = append(text, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return text
}

func checkRoots(text []byte) error {
	if !x509.NewCertPool().AppendCertsFromPEM(text) {
		return errors.New(rootsFile + " has no certificate")
	}
	return nil
}
