//go:build install

// Package install_test installs mcgc in each documented way, and uses it on real
// API servers from outside the checkout.
package install_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/wait"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
)

func TestMain(m *testing.M) {
	ctrllog.SetLogger(logr.Discard())
	os.Exit(m.Run())
}

// await polls until the condition holds. The limit is only there to end a test that has failed.
func await(t *testing.T, what string, condition func() bool) {
	t.Helper()
	holds := func(context.Context) (bool, error) { return condition(), nil }
	err := wait.PollUntilContextTimeout(t.Context(), 200*time.Millisecond, 3*time.Minute, true, holds)
	require.NoError(t, err, "waiting for "+what)
}

var builtFor = fmt.Sprintf(" for %s/%s", runtime.GOOS, runtime.GOARCH)
