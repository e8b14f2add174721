package leader

import (
	"slices"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

// Inventory is what the rules have seen on the leader.
type Inventory struct {
	// Readable is set if all of the rest could be read. It is empty otherwise.
	Readable  bool
	Announces []*antrea.Announce
	Exports   []*antrea.Export
	Imports   []*antrea.Import
}

// Inventory returns what the rules have seen. Pass it the view of the latest sweep.
func (r *Role) Inventory(view mirror.View) Inventory {
	if view.Err(r.announces.Collection, r.exports.Collection, r.imports.Collection) != nil {
		return Inventory{}
	}
	return Inventory{
		Readable:  true,
		Announces: slices.Collect(r.announces.All(view)),
		Exports:   slices.Collect(r.exports.All(view)),
		Imports:   slices.Collect(r.imports.All(view)),
	}
}

// Server is a member that exports a Service's addresses.
type Server struct {
	// Service is its namespace and name, with a slash between.
	Service, ClusterID string
	GetsTraffic        bool
}

// Servers has each pair of a Service and a member once. Any goroutine may call it.
func (r *Role) Servers(view mirror.View) (servers []Server) {
	if view.Err(r.exports.Collection) != nil {
		return nil
	}
	getsTraffic := map[Server]bool{}
	for export := range r.exports.All(view) {
		if export.Serving != nil && !export.Terminating() {
			server := Server{Service: serviceOf(export), ClusterID: export.ClusterID}
			getsTraffic[server] = getsTraffic[server] || export.Serving.Subsets.HasReady()
		}
	}
	for server, gets := range getsTraffic {
		server.GetsTraffic = gets
		servers = append(servers, server)
	}
	return servers
}
