package fake

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/labels"
)

// Test is a testing.T or a rapid.T.
type Test interface {
	Context() context.Context
	Cleanup(func())
}

// Beat sends a member's heartbeats, as Antrea does, until the function that it returns is called.
func (s *Server) Beat(t Test, clusterID string) (stop func()) {
	ctx, stop := context.WithCancel(t.Context())
	beat := func() {
		announce := Heard(clusterID, Epoch.Sub(s.Time()))
		announce.Annotations = labels.Merge(s.Current(announce).Annotations, announce.Annotations)
		s.Put(announce)
	}
	beat()
	go func() {
		for {
			select {
			case <-time.After(10 * time.Second):
				beat()
			case <-ctx.Done():
				return
			}
		}
	}()
	return stop
}
