package kube

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/internal/pace"
)

// Retry calls attempt until it succeeds, fails for a lasting reason, or has
// failed three times. Unlike client-go's helpers it honours both Retry-After
// and the context, and it returns the attempt's own error.
func Retry(ctx context.Context, attempt func() error) error {
	backoff := wait.Backoff{Duration: 100 * time.Millisecond, Factor: 3, Jitter: 0.2, Steps: 2}
	for {
		err := attempt()
		if backoff.Steps == 0 || !isTransient(err) {
			return err
		}
		delay := max(backoff.Step(), RetryAfter(err))
		if !pace.Sleep(ctx, delay) {
			return err
		}
	}
}

// RetryAfter is how long the server asked to be left alone, or zero.
func RetryAfter(err error) time.Duration {
	seconds, _ := apierrors.SuggestsClientDelay(err)
	return time.Duration(seconds) * time.Second
}

// isTransient reports whether the same request may well succeed in a moment.
// A timeout does not count, because the server has had its time already.
func isTransient(err error) bool {
	var request *explained
	var transport *url.Error
	var reply *apierrors.StatusError
	switch {
	case !errors.As(err, &request), IsLoginFailure(err):
		return false
	case errors.As(err, &transport) && transport.Timeout():
		return false
	case errors.As(err, &reply):
		code := reply.ErrStatus.Code
		if code == http.StatusTooManyRequests || code == http.StatusGone {
			return true
		}
		return code >= http.StatusInternalServerError && !IsDenied(err)
	}
	lastingErrors := []error{
		ErrNotServed, errNoNamespace, ErrChanged, ErrSlow, ErrReadOnly,
		context.Canceled, context.DeadlineExceeded,
	}
	for _, lasting := range lastingErrors {
		if errors.Is(err, lasting) {
			return false
		}
	}
	return true
}
