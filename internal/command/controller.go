package command

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/command/kubeconfig"
	"github.com/multicluster-gc/mcgc/internal/controller"
	"github.com/multicluster-gc/mcgc/internal/controller/events"
	"github.com/multicluster-gc/mcgc/internal/controller/monitor"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
	"github.com/multicluster-gc/mcgc/internal/state/published"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
)

// Controller has the options of a Sweep that runs for as long as the process lives.
type Controller struct {
	LeaderElect                  bool
	MetricsAddress, ProbeAddress string
	// Version is the one that it logs and publishes.
	Version string
}

func (c Controller) validate() error {
	return cmp.Or(
		validateAddress("metrics-bind-address", c.MetricsAddress),
		validateAddress("health-probe-bind-address", c.ProbeAddress),
	)
}

func validateAddress(flag, value string) error {
	_, _, err := net.SplitHostPort(value)
	return config.Require(err == nil || value == "0",
		fmt.Sprintf("--%s=%q is no address; write it like :8080, or 0 for none", flag, value))
}

func (c Controller) run(ctx context.Context, role config.Role, mode kube.Mode) error {
	loaded, err := kubeconfig.Load(ctx, role.Connection)
	if err != nil {
		return err
	}
	// A controller runs near its API server, where gzip costs both of them more than it saves.
	loaded.DisableCompression = true
	cluster, err := mode.Connect(role.Name, ownCredentials, loaded)
	if err != nil {
		return err
	}
	place := role.PublishedAt(cluster)
	asLeader, asMember := role.LeaderOptions(), role.MemberOptions()
	asMember.InController = true
	asMember.RepairExports = new(role.RepairExports)
	var earlierTimers *published.EarlierTimers
	if role.Name == leader.Name {
		earlierTimers = &published.EarlierTimers{Place: place}
		asLeader.EarlierTimers = earlierTimers.Read
	}
	sweeper, err := newRole(ctx, role, cluster, asLeader, asMember)
	if err != nil {
		return err
	}
	log := klog.Background()
	ctrllog.SetLogger(log)
	log.Info("Starting", "role", role.Name, "version", c.Version)
	engine := newEngine(cluster, sweeper, role.EngineOptions())
	engine.Log = log

	self := survey.Participant{Context: role.Name, Role: role.Name, Namespace: place.Namespace, Cluster: cluster}
	self.Options = role.SurveyOptions(&self, role.Grace)
	options := controller.Options{
		Check:          monitor.New(sweeper, self).AfterSweep,
		MetricsAddress: c.MetricsAddress,
		ProbeAddress:   c.ProbeAddress,
		Holds:          role.Holds(),
		Events:         events.NewRecorder(cluster, place.Namespace, log),
		Log:            log,
	}
	if asLeader, isLeader := sweeper.(*leader.Role); isLeader {
		options.Servers = asLeader.Servers
	}
	// A dry run takes no Lease. That is a write, and would keep a controller that does work from sweeping.
	if mode.MayWrite() {
		options.LeaderElect = c.LeaderElect
		options.LeaseNamespace = place.StateNamespace
		options.LeaseName = place.LeaseName()

		publisher := published.NewPublisher(place, role.Publication(c.Version), c.LeaderElect, log)
		publisher.KeepsOrders = role.Name == leader.Name && !role.Undrain
		publisher.Earlier = earlierTimers
		options.Elected = publisher.Run
		options.Swept = publisher.Observe
	}
	return controller.Run(ctx, loaded, engine, options)
}
