package fake

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	date := s.Time().Add(time.Duration(s.dateOffset.Load()))
	w.Header().Set("Date", date.Format(http.TimeFormat))
	request, err := parse(r)
	if request.Verb == "" {
		s.serveDiscovery(w, r.URL.Path)
		return
	}

	var body requestBody
	if err == nil && r.Body != nil {
		body.raw, _ = io.ReadAll(r.Body) // It is in memory, so reading cannot fail.
		err = json.NewDecoder(bytes.NewReader(body.raw)).Decode(&body)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		Fail(w, apierrors.NewBadRequest(err.Error()))
		return
	}
	if request.isCreate() {
		request.Name = body.Name
	}
	raisesCounter := bytes.Contains(body.raw, []byte("mcgc/policy-counter"))
	request.WritesRecord = request.Verb != "get" && isRecord(request.Name) || request.Verb == "patch" && raisesCounter
	refusal := s.callBefore(request)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	if refusal != nil {
		Fail(w, refusal)
		return
	}
	switch request.Verb {
	case "watch":
	// The transport attaches the stream of events to the reply.
	case "list", "probe":
		reply(w, http.StatusOK, objectList{
			Metadata: metav1.ListMeta{ResourceVersion: strconv.Itoa(len(s.log))},
			Items:    s.list(request),
		})
	default:
		o, refusal := s.serveObject(request, body)
		if refusal != nil {
			Fail(w, refusal)
			return
		}
		reply(w, http.StatusOK, o)
	}
}

type objectList struct {
	Metadata metav1.ListMeta `json:"metadata"`
	Items    []Object        `json:"items"`
}

// callBefore calls the hook without the lock, because the hook may use the server.
func (s *Server) callBefore(request Request) *apierrors.StatusError {
	s.mu.Lock()
	before := s.Before
	s.mu.Unlock()
	if before == nil {
		return nil
	}
	return before(request)
}

// serveObject handles a request about a single object.
func (s *Server) serveObject(request Request, body requestBody) (Object, *apierrors.StatusError) {
	resource := schema.GroupResource{Resource: request.Kind}
	o, exists := s.objects[id(request.Kind, request.Namespace, request.Name)]
	preconditionsHold := body.Preconditions.UID == o.UID && body.Preconditions.ResourceVersion == o.ResourceVersion
	switch {
	case request.Kind == "Namespace": // A token whose rights come from a Role cannot read a Namespace.
		return o, Forbidden
	case exists && request.isCreate():
		return o, apierrors.NewAlreadyExists(resource, request.Name)
	case request.Verb == "try":
		return body.Object, nil
	case request.Verb == "create":
		return s.create(request, body.Object), nil
	case !exists:
		return o, apierrors.NewNotFound(resource, request.Name)
	case request.Verb == "get":
		return o, nil
	case request.Verb == "patch" && body.ResourceVersion == o.ResourceVersion:
		return s.patch(o, body.raw), nil
	case request.Verb == "delete" && preconditionsHold:
		s.delete(o)
		return o, nil
	}
	cause := errors.New("the preconditions are missing or do not hold")
	return o, apierrors.NewConflict(resource, request.Name, cause)
}
