package kube

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	utilnet "k8s.io/apimachinery/pkg/util/net"

	"github.com/multicluster-gc/mcgc/internal/fastjson"
)

var (
	// ErrNotServed means that discovery lists no version of a resource.
	ErrNotServed = errors.New("the cluster does not serve that API")
	// errNoNamespace means that a collection's namespace does not exist.
	errNoNamespace = errors.New("there is no such namespace")
	// ErrExists and ErrTerminating mean that a name is taken.
	ErrExists      = errors.New("an object of that name exists")
	ErrTerminating = errors.New("an older object of that name is terminating")
	// ErrChanged means that an object is no longer as it was when it was read.
	ErrChanged = errors.New("the object changed after it was read")
)

// IsGone reports whether the server said that the object asked for does not
// exist. A 404 for the whole API, or from a proxy, says nothing of the kind.
func IsGone(err error) bool { return missingKind(err) != "" }

// IsNamespaceGone reports whether a create failed for want of its namespace.
func IsNamespaceGone(err error) bool { return missingKind(err) == "namespaces" }

func missingKind(err error) string {
	var failure *apierrors.StatusError
	if !errors.As(err, &failure) || !apierrors.IsNotFound(err) || apierrors.IsUnexpectedServerError(err) {
		return ""
	}
	if details := failure.ErrStatus.Details; details != nil && details.Name != "" {
		return details.Kind
	}
	return ""
}

// IsDenied reports whether an admission webhook answered, and said no. The API
// server marks that by its wording alone: the status code is the webhook's.
func IsDenied(err error) bool {
	message := serverMessage(err)
	return strings.HasPrefix(message, `admission webhook "`) && strings.Contains(message, `" denied the request`)
}

// IsOverQuota tells a ResourceQuota's refusal from one by RBAC. Only their wording differs.
func IsOverQuota(err error) bool {
	return apierrors.IsForbidden(err) && strings.Contains(serverMessage(err), " quota: ")
}

// WasRefused reports whether the server has said that it did not make a write. After any other failure it may have.
func WasRefused(err error) bool {
	var reply *apierrors.StatusError
	if !errors.As(err, &reply) {
		return false
	}
	return reply.ErrStatus.Code < http.StatusInternalServerError || isWebhookDown(err) || IsDenied(err)
}

func isWebhookDown(err error) bool {
	return strings.Contains(serverMessage(err), "failed calling webhook")
}

// IsUnreachable reports whether the request got no reply at all.
func IsUnreachable(err error) bool {
	var transport *url.Error
	return errors.As(err, &transport) || errors.Is(err, context.DeadlineExceeded)
}

// IsLoginFailure reports whether the kubeconfig's credential plugin gave no credentials.
// client-go marks that by its wording alone.
func IsLoginFailure(err error) bool {
	var transport *url.Error
	return errors.As(err, &transport) && strings.HasPrefix(transport.Err.Error(), "getting credentials: ")
}

// IsUntrusted reports whether the server's certificate did not pass.
func IsUntrusted(err error) bool {
	var untrusted *tls.CertificateVerificationError
	return errors.As(err, &untrusted)
}

func serverMessage(err error) string {
	var failure *apierrors.StatusError
	if errors.As(err, &failure) {
		return failure.ErrStatus.Message
	}
	return ""
}

// explained is an error worded for an operator, with its cause kept for code.
type explained struct {
	sentence string
	cause    error
}

func (e *explained) Error() string { return e.sentence }
func (e *explained) Unwrap() error { return e.cause }

// explain words a failed request. A fault of the whole connection is worded
// alike for every request, so that a report says it once.
func (c *Collection) explain(verb, namespace, name string, err error) error {
	if errors.Is(err, ErrReadOnly) {
		err = ErrReadOnly // net/http has wrapped it as it does a fault of the network
	}
	if apierrors.IsNotFound(err) && !IsGone(err) {
		c.Rediscover()
	}
	if !IsGone(err) && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
		c.Cluster.faults.Add(1)
	}
	if sentence := c.Cluster.connectionFault(err); sentence != "" {
		return &explained{sentence, err}
	}

	what := c.String()
	if name != "" {
		what = c.Kind + " " + name
	}
	if namespace != "" {
		what += " in namespace " + namespace
	}
	sentence := fmt.Sprintf("cannot %s %s on the %s: %s", verb, what, c.Cluster.title(), c.cause(verb, err))
	return &explained{sentence, err}
}

func (c *Cluster) connectionFault(err error) string {
	var untrusted *tls.CertificateVerificationError
	var transport *url.Error
	switch {
	case errors.Is(err, context.Canceled):
		return "stopped before the work was done; run again to finish"
	case IsLoginFailure(err):
		return fmt.Sprintf("the login to the %s at %s has failed; log in, and run this again", c.title(), c.Server)
	case apierrors.IsUnauthorized(err):
		return fmt.Sprintf("the %s at %s rejects the credentials, which have expired or been revoked; "+
			"renew them in %s", c.title(), c.Server, c.credentials)
	case errors.As(err, &untrusted):
		return fmt.Sprintf("the certificate of the %s at %s is not trusted: %v; check the CA in %s",
			c.title(), c.Server, untrusted.Err, c.credentials)
	case errors.Is(err, context.DeadlineExceeded):
		return c.wordUnreachable("it did not answer in time")
	case errors.As(err, &transport):
		return c.wordUnreachable(withoutLocalAddress(transport.Err).Error())
	case isBrokenOff(err):
		return c.wordUnreachable("the connection was closed")
	case fastjson.IsNotJSON(err):
		return c.wordNoAPIServer("it sends no JSON")
	}
	return ""
}

// isBrokenOff reports whether a reply had begun, and its connection was then closed or lost.
func isBrokenOff(err error) bool {
	isEOF := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	isLost := utilnet.IsProbableEOF(err) || utilnet.IsHTTP2ConnectionLost(err)
	return serverMessage(err) == "" && (isEOF || isLost)
}

const cannotReach = "cannot reach the "

func (c *Cluster) wordUnreachable(cause string) string {
	return fmt.Sprintf("%s%s at %s: %s; check its address, its health and the network",
		cannotReach, c.title(), c.Server, cause)
}

func (c *Cluster) wordNoAPIServer(cause string) string {
	return fmt.Sprintf("the %s at %s does not answer as an API server does: %.100s; check its address, and any proxy",
		c.title(), c.Server, cause)
}

// withoutLocalAddress leaves out the port that each connection has anew, so that one fault has one wording.
func withoutLocalAddress(err error) error {
	var network *net.OpError
	if !errors.As(err, &network) || network.Source == nil {
		return err
	}
	general := *network
	general.Source = nil
	return &general
}

// OutageIn returns the part of an error's message that says which cluster cannot be reached, if it has one.
// That stays the same throughout an outage, while the cause may be a reset, a refusal and a timeout in turn.
func OutageIn(message string) (outage string, found bool) {
	_, rest, found := strings.Cut(message, cannotReach)
	outage, _, _ = strings.Cut(rest, ": ")
	return outage, found
}

func (c *Collection) cause(verb string, err error) string {
	switch {
	case errors.Is(err, ErrNotServed), errors.Is(err, errNoNamespace):
		const usualAdvice = "install its CRD, or check that this is the right cluster and namespace"
		return err.Error() + "; " + cmp.Or(c.Advice.Missing, usualAdvice)
	case errors.Is(err, ErrSlow):
		return err.Error() + "; check the API server's load, and any webhook for that kind"
	case apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause):
		return "that namespace is Terminating; create it again once it is gone"
	case IsDenied(err):
		return err.Error() + "; " + cmp.Or(c.Advice.Denied, "change that webhook's policy")
	case strings.Contains(serverMessage(err), "ValidatingAdmissionPolicy '"):
		return err.Error() + "; change that policy, or its binding"
	case isWebhookDown(err):
		return err.Error() + "; " + cmp.Or(c.Advice.WebhookDown, "bring that webhook back, or remove its configuration")
	case IsOverQuota(err):
		return err.Error() + "; raise that ResourceQuota, or free some of what it counts"
	case apierrors.IsForbidden(err):
		usualAdvice := fmt.Sprintf("grant %s on %s with RBAC to the user in %s",
			verb, c.Resource, c.Cluster.credentials)
		return err.Error() + "; " + cmp.Or(c.Advice.Forbidden, usualAdvice)
	case apierrors.IsNotFound(err) && !IsGone(err):
		return err.Error() + "; check that the CRD is installed and served"
	}
	return err.Error()
}
