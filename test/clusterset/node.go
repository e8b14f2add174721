package clusterset

import (
	"io"

	"github.com/multicluster-gc/mcgc/test/nodes"
)

func (suite Suite) hasNodes() bool { return len(suite.Images) > 0 }

// startNode gives the cluster a real Node, and returns once that can run Pods.
func (s *Site) startNode() {
	set := s.set
	node, err := nodes.Start(set.ctx, s.Cluster, nodes.Options{
		Name:   s.Name,
		Dir:    set.Path(s.Name + ".node"),
		Images: set.Images,
		Log:    func(program string) io.Writer { return set.newQuietLog(program + " on " + s.Name) },
	})
	set.ok(err)
	set.t.Cleanup(node.Stop)
	s.Node = node

	podLogs := set.newLog("mcgc's Pods on " + s.Name)
	set.t.Cleanup(func() {
		// The files can be read even if the test has left the Node unplugged.
		read := node.Command("sh", "-c", "tail -v -n +1 /var/log/pods/*_mcgc-*/*/*.log")
		read.Stdout = podLogs
		_ = read.Run() // there may be no such Pod
	})
}

// Kill takes the member's real Node off the network, and cuts its way to the leader.
// To the other clusters, that is the same as a power cut.
func (m *Member) Kill() {
	m.set.ok(m.Node.Unplug())
	m.CutOff()
}

// Revive undoes Kill.
func (m *Member) Revive() {
	m.set.ok(m.Node.Plug())
	m.Reconnect()
}
