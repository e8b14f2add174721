package kube_test

import (
	"context"
	"errors"
	"net"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func TestRetry(t *testing.T) {
	reply := func(refusal *apierrors.StatusError) error { return refused(t, status(refusal)) }
	down, forbidden := reply(fake.WebhookDown), reply(fake.Forbidden)
	dial := func(context.Context, string, string) (net.Conn, error) {
		return nil, os.ErrDeadlineExceeded
	}
	stalled, err := kube.Connect("leader", "", &rest.Config{Host: "https://127.0.0.1", Dial: dial})
	assert.NoError(t, err)
	pods := &kube.Collection{Resource: kube.Core("Pod", "pods"), Cluster: stalled}
	timedOut := kube.Create(t.Context(), pods, &fake.Object{})
	// Each case has the result of every attempt that must be made.
	for name, results := range map[string][]error{
		"success":           {nil},
		"500, then success": {down, nil},
		"500 three times":   {down, down, down},
		"500, then 403":     {down, forbidden},
		"429":               {reply(apierrors.NewTooManyRequests("busy", 0)), nil},
		"410":               {reply(apierrors.NewResourceExpired("too old")), nil},
		"403":               {forbidden},
		"401":               {reply(apierrors.NewUnauthorized("no"))},
		"denied with 500":   {reply(fake.Refusal(500, "", `admission webhook "a" denied the request: no`))},
		"handshake timeout": {timedOut},
		"changed":           {kube.ErrChanged},
		"not a request's":   {errors.New("the disk is full")},
	} {
		fake.Run(t, name, func(t *testing.T) {
			attempts := 0
			err := kube.Retry(t.Context(), func() error {
				attempts++
				return results[min(attempts, len(results))-1]
			})
			assert.Equal(t, len(results), attempts)
			assert.Equal(t, results[len(results)-1], err)
		})
	}
}

func TestRetryHonoursRetryAfterAndTheContext(t *testing.T) {
	busy := refused(t, status(apierrors.NewTooManyRequests("busy", 7)))
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
		defer cancel()
		began := time.Now()
		var attempts []time.Duration
		err := kube.Retry(ctx, func() error {
			attempts = append(attempts, time.Since(began))
			return busy
		})
		assert.Equal(t, busy, err)
		assert.Equal(t, []time.Duration{0, 7 * time.Second}, attempts)
	})
}
