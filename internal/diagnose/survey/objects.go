package survey

import (
	"context"
	"sync"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Found is an object that was asked for by name. Object is nil if there is none, or Err is set.
type Found[T any] struct {
	Object *T
	Err    error
}

// Objects is what a member has of one Service or policy, with the content that a look keeps only as a digest.
type Objects struct {
	Own                    Found[antrea.OwnService]
	Service, ServiceImport Found[antrea.Local]
	Endpoints              Found[antrea.Addresses]
	Policy                 Found[antrea.Local]
}

// Objects reads what each member that has a ClusterSet has of a Service, or with no namespace, of a policy.
func (s *Survey) Objects(ctx context.Context, namespace, name string) map[*Member]*Objects {
	all := map[*Member]*Objects{}
	imported := antrea.ImportedPrefix + name
	var reads sync.WaitGroup
	for _, set := range s.Sets {
		for _, m := range set.Members {
			objects := &Objects{}
			all[m] = objects
			reads.Go(func() {
				if namespace == "" {
					objects.Policy = find(ctx, antrea.ACNPs(m.Cluster), "", imported)
					return
				}
				objects.Own = find(ctx, antrea.OwnServices(m.Cluster), namespace, name)
				objects.Service = find(ctx, antrea.Services(m.Cluster), namespace, imported)
				objects.ServiceImport = find(ctx, antrea.ServiceImports(m.Cluster), namespace, name)
				objects.Endpoints = find(ctx, antrea.EndpointAddresses(m.Cluster), namespace, imported)
			})
		}
	}
	reads.Wait()
	return all
}

// find lists by name, and so needs no right that a look does not.
func find[T any, Record interface {
	*T
	kube.Object
}](ctx context.Context, collection mirror.Of[Record], namespace, name string) (found Found[T]) {
	collection.Namespace = namespace
	collection.Only = name
	records, err := list(ctx, collection)
	found.Err = err
	if len(records) > 0 {
		found.Object = records[0]
	}
	return found
}
