//go:build traffic

package traffic

import (
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// readOfProcess reads a file in a process's folder of /proc. Under root/ is all that its container has.
func readOfProcess(t *testing.T, pid int, name string) string {
	t.Helper()
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	require.NoError(t, err)
	return string(content)
}

func (w *world) testConfinement(t *testing.T) {
	for _, role := range w.bothRoles(readmeNamespace) {
		pid := role.pid(t)
		status := readOfProcess(t, pid, "status")
		assert.Regexp(t, `(?m)^Name:\tmcgc$`, status)
		assert.Regexp(t, `(?m)^Uid:\t65532\t`, status)
		assert.Regexp(t, `(?m)^CapEff:\t0+$`, status)
		assert.Regexp(t, `(?m)^NoNewPrivs:\t1$`, status)
		assert.Regexp(t, `(?m)^Seccomp:\t2$`, status)
		assert.Regexp(t, `(?m)^\S+ / \S+ ro,`, readOfProcess(t, pid, "mounts"))

		// A member needs public roots for a leader whose Secret has no CA.
		roots := commonNames(t, readOfProcess(t, pid, "root/etc/ssl/certs/ca-certificates.crt"))
		assert.Subset(t, roots, []string{"ISRG Root X1", "Amazon Root CA 1"})
	}
}

func commonNames(t *testing.T, bundle string) []string {
	t.Helper()
	var names []string
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		certificate, err := x509.ParseCertificate(block.Bytes)
		require.NoError(t, err)
		names = append(names, certificate.Subject.CommonName)
	}
	return names
}
