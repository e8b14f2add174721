// Package fake runs mcgc's core against clusters in memory, so that its tests
// need no socket and can use the clock of testing/synctest. It does no more than
// those tests need: lists have one page, and nothing is validated.
package fake

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// Epoch is a new server's time. It is years from the local clock, so whatever
// takes one for the other fails.
var Epoch = time.Date(2040, time.March, 1, 12, 0, 0, 0, time.UTC)

var kinds = map[string]string{
	"memberclusterannounces": "MemberClusterAnnounce", "resourceexports": "ResourceExport", "resourceimports": "ResourceImport",
	"clustersets": "ClusterSet", "clusterclaims": "ClusterClaim", "clusterinfoimports": "ClusterInfoImport", "gateways": "Gateway",
	"labelidentities": "LabelIdentity", "clusternetworkpolicies": "ClusterNetworkPolicy",
	"serviceexports": "ServiceExport", "serviceimports": "ServiceImport", "services": "Service", "endpoints": "Endpoints",
	"pods": "Pod", "namespaces": "Namespace", "configmaps": "ConfigMap", "secrets": "Secret", "endpointslices": "EndpointSlice", "events": "Event",
	"tiers": "Tier",
}

// Request is one request to a server. Name is empty for a list and a watch. A
// list of one item, which only asks for the revision, has the verb "probe". A create
// in a dry run has the verb "try".
type Request struct {
	Verb, Kind, Namespace, Name string

	labels labels.Selector
	fields fields.Selector
}

func (r Request) selects(o Object) bool {
	return o.Kind == r.Kind && cmp.Or(r.Namespace, o.Namespace) == o.Namespace &&
		(r.labels == nil || r.labels.Matches(labels.Set(o.Labels)) && r.fields.Matches(fields.Set{"metadata.name": o.Name}))
}

// Server is one cluster.
type Server struct {
	*kube.Cluster
	// Before, if set, sees each request first. It may move the world, or refuse.
	Before func(Request) *apierrors.StatusError
	// Mutate, if set, changes what a create or a patch stores, as an admission webhook does.
	Mutate func(Object) Object
	// Unserved has the kinds that discovery does not list.
	Unserved []string
	// Kubernetes is the release that the server claims to run. Empty is a current one.
	Kubernetes string
	// PolicySchema is the OpenAPI schema of a policy's spec. Empty keeps every field.
	PolicySchema string

	name          string
	ahead         atomic.Int64
	started       time.Time
	mu            sync.Mutex
	log           []event
	changed       chan struct{}
	mutings, uids int
	objects       map[string]Object
	requests      []Request
	deleted       map[string]bool
}

// NewServer returns a cluster that has the given objects.
func NewServer(t testing.TB, name string, objects ...Object) *Server {
	s := newServer(name, objects)
	s.Cluster = Connect(t, name, s)
	return s
}

func newServer(name string, objects []Object) *Server {
	s := &Server{name: name, started: time.Now(), log: make([]event, 1), changed: make(chan struct{}), objects: map[string]Object{}, deleted: map[string]bool{}}
	s.Put(objects...)
	return s
}

// Time is the server's clock.
func (s *Server) Time() time.Time { return Epoch.Add(time.Since(s.started)) }

// SetAhead makes the Date header wrong, as behind a proxy with a clock of its own.
func (s *Server) SetAhead(by time.Duration) { s.ahead.Store(int64(by)) }

// Put creates or updates objects, as someone other than mcgc.
func (s *Server) Put(objects ...Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		s.store(o)
	}
}

// Remove takes objects away, as someone other than mcgc.
func (s *Server) Remove(objects ...Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, o := range objects {
		s.drop(o)
	}
}

// Current returns what has the object's name, or the zero value.
func (s *Server) Current(o Object) Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.objects[o.ID()]
}

// Objects returns the objects of a kind, by name.
func (s *Server) Objects(kind string) []Object {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.list(Request{Kind: kind})
}

// Deleted returns the IDs of all that requests have removed or made terminating.
func (s *Server) Deleted() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Sorted(maps.Keys(s.deleted))
}

// Requests returns "verb Kind" for each request so far that has one of the verbs.
func (s *Server) Requests(verbs ...string) []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var lines []string
	for _, request := range s.requests {
		if slices.Contains(verbs, request.Verb) {
			lines = append(lines, request.Verb+" "+request.Kind)
		}
	}
	return lines
}

// Writes returns the requests so far that would change something.
func (s *Server) Writes() []string { return s.Requests("create", "delete", "patch") }

// Intercept sets Before while requests may be under way.
func (s *Server) Intercept(before func(Request) *apierrors.StatusError) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.Before = before
}

// Refuse answers every request with that verb and kind by the error.
func (s *Server) Refuse(verb, kind string, refusal *apierrors.StatusError) {
	s.Intercept(func(request Request) *apierrors.StatusError {
		if request.Verb == verb && request.Kind == kind {
			return refusal
		}
		return nil
	})
}

// payload is the body of a create, a delete, or a merge patch.
type payload struct {
	Object
	raw           []byte
	Preconditions struct {
		UID             types.UID `json:"uid"`
		ResourceVersion string    `json:"resourceVersion"`
	} `json:"preconditions"`
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Date", s.Time().Add(time.Duration(s.ahead.Load())).Format(http.TimeFormat))
	request, err := parse(r)
	if request.Verb == "" {
		s.describe(w, r.URL.Path)
		return
	}

	var body payload
	if err == nil && r.Body != nil {
		body.raw, _ = io.ReadAll(r.Body) // it is in memory
		err = json.NewDecoder(bytes.NewReader(body.raw)).Decode(&body)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		Fail(w, apierrors.NewBadRequest(err.Error()))
		return
	}
	if request.Verb == "create" || request.Verb == "try" {
		request.Name = body.Name
	}
	var refusal *apierrors.StatusError
	s.mu.Lock()
	before := s.Before
	s.mu.Unlock()
	if before != nil {
		refusal = before(request)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, request)
	switch {
	case refusal != nil:
		Fail(w, refusal)
	case request.Verb == "watch":
	case request.Verb == "list", request.Verb == "probe":
		reply(w, http.StatusOK, struct {
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []Object        `json:"items"`
		}{metav1.ListMeta{ResourceVersion: strconv.Itoa(len(s.log))}, s.list(request)})
	default:
		if o, refusal := s.one(request, body); refusal != nil {
			Fail(w, refusal)
		} else {
			reply(w, http.StatusOK, o)
		}
	}
}

// parse returns no verb for discovery.
func parse(r *http.Request) (request Request, err error) {
	path := strings.Split(strings.Replace(r.URL.Path, "/api/", "/apis/core/", 1), "/")
	if len(path) <= 4 || path[1] == "openapi" {
		return request, nil
	}
	if path = path[4:]; len(path) > 2 {
		request.Namespace, path = path[1], path[2:]
	}
	request.Verb, request.Kind, request.Name = verbOf(r, len(path) > 1), kinds[path[0]], strings.Join(path[1:], "")
	if request.labels, err = labels.Parse(r.URL.Query().Get("labelSelector")); err == nil {
		request.fields, err = fields.ParseSelector(r.URL.Query().Get("fieldSelector"))
	}
	return request, err
}

func verbOf(r *http.Request, named bool) string {
	switch {
	case r.URL.Query().Has("dryRun"):
		return "try"
	case r.Method == http.MethodPost:
		return "create"
	case r.URL.Query().Has("watch"):
		return "watch"
	case r.URL.Query().Get("limit") == "1":
		return "probe"
	case !named:
		return "list"
	}
	return strings.ToLower(r.Method)
}

func (s *Server) list(request Request) (found []Object) {
	for _, o := range s.objects {
		if request.selects(o) {
			found = append(found, o)
		}
	}
	slices.SortFunc(found, func(a, b Object) int {
		return cmp.Or(cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
	})
	return found
}

func (s *Server) one(request Request, body payload) (Object, *apierrors.StatusError) {
	resource := schema.GroupResource{Resource: request.Kind}
	o, exists := s.objects[id(request.Kind, request.Namespace, request.Name)]
	switch {
	case request.Kind == "Namespace": // as for a token whose rights come from a Role
		return o, Forbidden
	case exists && (request.Verb == "create" || request.Verb == "try"):
		return o, apierrors.NewAlreadyExists(resource, request.Name)
	case request.Verb == "try":
		return body.Object, nil
	case request.Verb == "create":
		o = body.Object
		o.Kind, o.Namespace, o.Name = request.Kind, request.Namespace, cmp.Or(o.Name, o.GenerateName+strconv.Itoa(len(s.log)))
		if o.CreationTimestamp = metav1.NewTime(s.Time()); o.Kind == "Service" {
			o.Spec.ClusterIP = fmt.Sprintf("10.255.%d.%d", s.uids/250, s.uids%250)
		}
		o.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "mcgc", Time: &o.CreationTimestamp}}
		o = s.admit(o)
		s.store(o)
	case !exists:
		return o, apierrors.NewNotFound(resource, request.Name)
	case request.Verb == "get":
	case request.Verb == "patch" && body.ResourceVersion == o.ResourceVersion:
		if o = s.admit(merge(o, body.raw)); o.DeletionTimestamp == nil {
			s.store(o)
		} else {
			s.finalize(o)
		}
	case request.Verb == "delete" && body.Preconditions.UID == o.UID && body.Preconditions.ResourceVersion == o.ResourceVersion:
		s.finalize(o)
		if endpoints, exists := s.objects[id("Endpoints", o.Namespace, o.Name)]; exists && o.Kind == "Service" {
			s.finalize(endpoints)
		}
	default:
		return o, apierrors.NewConflict(resource, request.Name, errors.New("the preconditions are missing or do not hold"))
	}
	return o, nil
}

func (s *Server) admit(o Object) Object {
	if s.Mutate == nil {
		return o
	}
	return s.Mutate(o)
}

func merge(o Object, patch []byte) (merged Object) {
	text, err := json.Marshal(o)
	if err == nil {
		text, err = jsonpatch.MergePatch(text, patch)
	}
	if err = errors.Join(err, json.Unmarshal(text, &merged)); err != nil {
		panic(err) // both were objects a moment ago
	}
	return merged
}

func (s *Server) finalize(o Object) {
	s.deleted[o.ID()] = true
	o.DeletionTimestamp = cmp.Or(o.DeletionTimestamp, new(metav1.NewTime(s.Time())))
	if len(o.Finalizers) == 0 {
		s.drop(o)
	} else {
		s.store(o)
	}
}

func (s *Server) store(o Object) {
	s.uids++
	o.UID = cmp.Or(s.objects[o.ID()].UID, types.UID(s.name+"-"+strconv.Itoa(s.uids)))
	s.objects[o.ID()] = s.record(watch.Modified, o)
}

func (s *Server) drop(o Object) {
	if last, exists := s.objects[o.ID()]; exists {
		s.record(watch.Deleted, last)
		delete(s.objects, o.ID())
	}
}
