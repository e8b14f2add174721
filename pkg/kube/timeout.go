package kube

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"
)

// A server that accepts connections and never answers fails within half a
// minute: one request's time, and then the time to ask whether it answers at all.
const (
	defaultRequestTimeout = 20 * time.Second
	pingTimeout           = 5 * time.Second
)

// ErrSlow means that a server which answers other requests left one unanswered.
var ErrSlow = errors.New("the server answers other requests, but not this one in time")

// sendTimeout is a time limit that begins when a request leaves for the server. A
// context's deadline would also count the time that a person takes to log in.
type sendTimeout struct {
	begin func()
	timer *time.Timer
}

type sendTimeoutKey struct{}

// withSendTimeout returns a context whose cause is context.DeadlineExceeded once the limit has passed.
func withSendTimeout(
	ctx context.Context,
	limit time.Duration,
) (context.Context, *sendTimeout, context.CancelCauseFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	timeout := &sendTimeout{timer: time.AfterFunc(limit, func() { cancel(context.DeadlineExceeded) })}
	timeout.timer.Stop()
	timeout.begin = sync.OnceFunc(func() { timeout.timer.Reset(limit) })
	return context.WithValue(ctx, sendTimeoutKey{}, timeout), timeout, cancel
}

// timeoutStarter starts a request's sendTimeout. It is the innermost transport, so a request reaches it only
// once it has its credentials.
type timeoutStarter struct{ next http.RoundTripper }

func (s timeoutStarter) RoundTrip(request *http.Request) (*http.Response, error) {
	if timeout, limited := request.Context().Value(sendTimeoutKey{}).(*sendTimeout); limited {
		timeout.begin()
	}
	return s.next.RoundTrip(request)
}

func (c *Cluster) timeLimit() time.Duration { return cmp.Or(c.RequestTimeout, defaultRequestTimeout) }

func (c *Cluster) send(ctx context.Context, request *rest.Request) (body []byte, err error) {
	result, err := sendWithin(ctx, request, c.timeLimit())
	body, _ = result.Raw() // its error is err's cause
	return body, c.slowOr(ctx, err)
}

// stream is send for a long reply, which is read as it arrives. The time limit is on each wait for the server.
func (c *Cluster) stream(ctx context.Context, request *rest.Request, read func(io.Reader) error) error {
	streaming, timeout, cancel := withSendTimeout(ctx, c.timeLimit())
	defer cancel(nil)
	defer timeout.timer.Stop()
	reply, err := request.Stream(streaming)
	if err == nil {
		defer reply.Close()
		err = read(timedReader{reply: reply, timer: timeout.timer, limit: c.timeLimit()})
	}
	if err != nil {
		return c.slowOr(ctx, timeoutOr(streaming, err))
	}
	return nil
}

// timedReader runs a request's timer only while it waits for the server.
type timedReader struct {
	reply io.Reader
	timer *time.Timer
	limit time.Duration
}

func (r timedReader) Read(into []byte) (int, error) {
	r.timer.Reset(r.limit)
	defer r.timer.Stop()
	return r.reply.Read(into)
}

// slowOr returns ErrSlow for a timeout of a server that answers other requests, and otherwise err.
func (c *Cluster) slowOr(ctx context.Context, err error) error {
	if errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil && c.answers(ctx) {
		return fmt.Errorf("%w (%s)", ErrSlow, c.timeLimit())
	}
	return err
}

// Reach returns why the server cannot be used at all, if it shows that within the limit.
// A RequestTimeout replaces the limit.
func (c *Cluster) Reach(ctx context.Context, limit time.Duration) error {
	return Retry(ctx, func() error { return c.tryToReach(ctx, limit) })
}

func (c *Cluster) tryToReach(ctx context.Context, limit time.Duration) error {
	_, err := sendWithin(ctx, c.client.Get().AbsPath("/apis").MaxRetries(0), cmp.Or(c.RequestTimeout, limit))
	if err == nil || apierrors.IsForbidden(err) {
		return nil
	}
	return &explained{cmp.Or(c.connectionFault(err), c.wordNoAPIServer(err.Error())), err}
}

// answers counts a refusal as an answer, but not a proxy's error page.
func (c *Cluster) answers(ctx context.Context) bool {
	_, err := sendWithin(ctx, c.client.Get().AbsPath("/version"), min(pingTimeout, c.timeLimit()))
	return err == nil || apierrors.IsForbidden(err)
}

func sendWithin(ctx context.Context, request *rest.Request, limit time.Duration) (rest.Result, error) {
	ctx, timeout, cancel := withSendTimeout(ctx, limit)
	defer cancel(nil)
	defer timeout.timer.Stop()
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return result, timeoutOr(ctx, err)
	}
	return result, nil
}

// timeoutOr returns the context's timeout if it has one, and otherwise err.
// It is needed because transports differ in how they word a cancellation.
func timeoutOr(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); errors.Is(cause, context.DeadlineExceeded) {
		return cause
	}
	return err
}
