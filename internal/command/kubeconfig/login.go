package kubeconfig

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"k8s.io/client-go/rest"
)

// failedLogins has the error of each credential plugin that has failed, by its command line and environment.
var failedLogins sync.Map

// logIn runs the credential plugin, if there is one, and client-go then keeps what that gives. A plugin may ask on
// the terminal, so this is called for one context at a time, and before any progress is shown. Left to the first
// requests, several plugins would ask at once, and one that is cancelled would ask again for each request.
func logIn(ctx context.Context, config *rest.Config) error {
	plugin := config.ExecProvider
	if plugin == nil {
		return nil
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	login := fmt.Sprintf("%q %q %q", plugin.Command, plugin.Args, plugin.Env)
	if err, hasFailed := failedLogins.Load(login); hasFailed {
		return err.(error)
	}

	if err := fetchCredentials(ctx, config); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n") // the rest is a page on how to install plugins
		cause = strings.TrimPrefix(strings.TrimPrefix(cause, "getting credentials: "), "exec: ")
		failure := fmt.Errorf("the kubeconfig's credential plugin gave no credentials (%.150s); "+
			"log in, and run this again", cause)
		failedLogins.Store(login, failure)
		return failure
	}
	return nil
}

// fetchCredentials has client-go authenticate a request that goes nowhere.
func fetchCredentials(ctx context.Context, config *rest.Config) error {
	transport, err := rest.HTTPWrappersForConfig(config, nowhere{})
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "/", http.NoBody)
	if err != nil {
		return err
	}
	reply, err := transport.RoundTrip(request)
	if err != nil {
		return err
	}
	return reply.Body.Close()
}

// nowhere answers each request by itself.
type nowhere struct{}

func (nowhere) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusNoContent, Body: http.NoBody}, nil
}
