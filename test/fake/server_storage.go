package fake

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
)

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

func (s *Server) create(request Request, o Object) Object {
	o.Kind = request.Kind
	o.Namespace = request.Namespace
	o.Name = cmp.Or(o.Name, o.GenerateName+strconv.Itoa(len(s.log)))
	o.CreationTimestamp = metav1.NewTime(s.Time())
	if o.Kind == "Service" && o.Spec.ClusterIP == "" {
		o.Spec.ClusterIP = fmt.Sprintf("10.255.%d.%d", s.storeCount/250, s.storeCount%250)
	}
	o.ManagedFields = []metav1.ManagedFieldsEntry{{Manager: "mcgc", Time: &o.CreationTimestamp}}
	o = s.admit(o)
	s.store(o)
	return s.objects[o.ID()]
}

func (s *Server) patch(o Object, patch []byte) Object {
	o = s.admit(merge(o, patch))
	if o.DeletionTimestamp == nil {
		s.store(o)
	} else {
		s.finalize(o)
	}
	return o
}

// delete deletes a Service's Endpoints along with it, as the API server does.
func (s *Server) delete(o Object) {
	s.finalize(o)
	endpoints, hasEndpoints := s.objects[id("Endpoints", o.Namespace, o.Name)]
	if o.Kind == "Service" && hasEndpoints {
		s.finalize(endpoints)
	}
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
	err = errors.Join(err, json.Unmarshal(text, &merged))
	if err != nil {
		panic(err) // both were objects a moment ago
	}
	return merged
}

// finalize marks an object as deleted, and removes it if it has no finalizers.
func (s *Server) finalize(o Object) {
	if !isRecord(o.Name) {
		s.deleted[o.ID()] = true
	}
	o.DeletionTimestamp = cmp.Or(o.DeletionTimestamp, new(metav1.NewTime(s.Time())))
	if len(o.Finalizers) == 0 {
		s.drop(o)
	} else {
		s.store(o)
	}
}

func (s *Server) store(o Object) {
	s.storeCount++
	o.UID = cmp.Or(s.objects[o.ID()].UID, types.UID(s.name+"-"+strconv.Itoa(s.storeCount)))
	s.objects[o.ID()] = s.record(watch.Modified, o)
}

func (s *Server) drop(o Object) {
	if last, exists := s.objects[o.ID()]; exists {
		s.record(watch.Deleted, last)
		delete(s.objects, o.ID())
	}
}
