package member_test

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/test/fake"
)

const (
	noImport    = "the leader has no ResourceImport for "
	noService   = noImport + "Service a/b-c"
	noEndpoints = noImport + "the endpoints of a/b-c"
)

var (
	service                = fake.Service("a", "b-c")
	endpoints              = fake.Endpoints("a", "b-c")
	serviceImport          = fake.ServiceImport("a", "b-c")
	unmarkedImport         = fake.New("ServiceImport", "a", "b-c")
	ofService, ofEndpoints = fake.Import("ServiceImport", "a", "b-c"), fake.Import("Endpoints", "a", "b-c")

	serviceGone       = gone("service", service, noService)
	endpointsGone     = gone("endpoints", endpoints, noEndpoints)
	serviceImportGone = gone("service-import", serviceImport, noService)
)

func TestImportRules(t *testing.T) {
	const label = "ns:a=b&pod:c=d"
	allGone := findings{serviceGone, endpointsGone, serviceImportGone}
	runRules(t, map[string]ruleCase{
		"imported Service": {objects{service, endpoints, serviceImport, ofService, ofEndpoints}, nil},
		"orphaned Service": {objects{service, endpoints, serviceImport}, allGone},
		"imports of a-b/c": {
			world: objects{
				service,
				endpoints,
				serviceImport,
				fake.Import("ServiceImport", "a-b", "c"),
				fake.Import("Endpoints", "a-b", "c"),
			},
			want: allGone,
		},
		"same name elsewhere": {
			world: objects{service, fake.Service("z", "b-c"), fake.Import("ServiceImport", "z", "b-c")},
			want:  findings{serviceGone},
		},
		"only Endpoints gone": {objects{service, endpoints, serviceImport, ofService}, findings{endpointsGone}},
		"terminating imports": {
			world: objects{
				service,
				endpoints,
				serviceImport,
				ofService.Terminating(time.Hour),
				ofEndpoints.Terminating(time.Hour),
			},
			want: nil,
		},
		"name has prefix twice": {
			world: objects{fake.Service("a", "antrea-mc-x"), fake.Import("ServiceImport", "a", "antrea-mc-x")},
			want:  nil,
		},
		"ServiceImport alone":  {objects{serviceImport}, findings{serviceImportGone}},
		"known by its Service": {objects{service, unmarkedImport}, findings{serviceGone, serviceImportGone}},
		"policy": {
			world: objects{fake.ACNP("deny"), fake.ACNP("deny-all"), fake.Import(fake.ACNPKind, "", "deny-all")},
			want:  findings{gone("acnp", fake.ACNP("deny"), noImport+"policy deny")},
		},
		"import of another kind": {
			world: objects{fake.ACNP("deny"), fake.Import("Novelty", "", "deny")},
			want:  findings{gone("acnp", fake.ACNP("deny"), noImport+"policy deny")},
		},
		"ClusterInfo": {
			world: objects{
				fake.ClusterInfoImport("west"),
				fake.ClusterInfoImport("west-1"),
				fake.ClusterInfoResourceImport("west-1"),
			},
			want: findings{
				gone("cluster-info", fake.ClusterInfoImport("west"), noImport+"ClusterInfo west-clusterinfo"),
			},
		},
		"LabelIdentity goes by the import's name": {
			world: objects{
				fake.LabelIdentity(label),
				fake.LabelIdentity(label).Named("old"),
				fake.LabelImport(label),
			},
			want: findings{
				gone("label-identity", fake.LabelIdentity(label).Named("old"), noImport+"LabelIdentity old"),
			},
		},
		"LabelIdentity whose label does not parse": {objects{fake.LabelIdentity("?"), fake.LabelImport("?")}, nil},
		"Gateway": {objects{fake.New("Gateway", fake.MemberNamespace, "node")}, nil},
	})
}

func TestOthersObjectsStay(t *testing.T) {
	notAntreas := findings{
		unmarkedImport.Is("service-import", report.Foreign, "NotAntreas",
			"nothing shows that Antrea made it; if it did, pass --service-imports=all"),
	}
	own := func(kind string) fake.Object { return fake.New(kind, "a", "antrea-mc-b-c") }
	const copied = "it has Antrea's annotation but not a name that Antrea gives, so it may be someone's copy"
	runRules(t, map[string]ruleCase{
		"another tool's ServiceImport": {objects{unmarkedImport}, notAntreas},
		"beside a user's Service":      {objects{unmarkedImport, own("Service"), own("Endpoints")}, notAntreas},
		"imported Service far from it": {
			world: objects{unmarkedImport, fake.Service("z", "b-c"), fake.Import("ServiceImport", "z", "b-c")},
			want:  notAntreas,
		},
		"a user's policy":            {objects{fake.New("ClusterNetworkPolicy", "", "antrea-mc-mine")}, nil},
		"outside Antrea's namespace": {objects{fake.New("ClusterInfoImport", "other", "west-clusterinfo")}, nil},
		"a copy of an imported Service": {
			world: objects{service.Named("copy")},
			want:  findings{service.Named("copy").Is("service", report.Foreign, "NotAntreas", copied)},
		},
		"a copy of an imported policy": {
			world: objects{fake.ACNP("x").Named("copy")},
			want:  findings{fake.ACNP("x").Named("copy").Is("acnp", report.Foreign, "NotAntreas", copied)},
		},
		"an orphan that is marked keep": {
			world: objects{service.Kept()},
			want: findings{
				service.Is("service", report.Protected, "Keep", noService+", but it is marked mcgc/keep"),
			},
		},
	})

	fake.Run(t, "--service-imports=all", func(t *testing.T) {
		live := fake.New("ServiceImport", "a", "live")
		liveImport := fake.Import("ServiceImport", "a", "live")
		set := start(t, unmarkedImport, live, liveImport)
		options := fake.MemberOptions(set.hub)
		options.AllServiceImports = true
		sweep := fake.Engine(member.New(set.east.Cluster, options)).Sweep(t.Context()).Report
		fake.Expect(t, sweep, findings{serviceImportGone}, set.east, set.hub)
	})
}

func TestServiceGoesLast(t *testing.T) {
	waitsFor := func(o fake.Object) fake.Finding {
		return service.Is("service", report.Waiting, "Blocked", noService+"; it goes once "+o.ID()+" is gone")
	}
	runRules(t, map[string]ruleCase{
		"Endpoints still imported": {objects{service, endpoints, ofEndpoints}, findings{waitsFor(endpoints)}},
		"Endpoints of a user": {
			world: objects{service, fake.New("Endpoints", "a", "antrea-mc-b-c")},
			want:  findings{waitsFor(endpoints)},
		},
		"Endpoints kept": {
			world: objects{service, endpoints.Kept()},
			want: findings{
				endpoints.Is("endpoints", report.Protected, "Keep", noEndpoints+", but it is marked mcgc/keep"),
				waitsFor(endpoints),
			},
		},
		"ServiceImport terminating": {
			world: objects{service, serviceImport.Terminating(0)},
			want: findings{
				waitsFor(serviceImport),
				serviceImport.Is("service-import", report.Waiting, "Terminating",
					"it is deleted, and waits for its finalizers: example.com/slow"),
			},
		},
	})

	fake.Run(t, "in the same sweep", func(t *testing.T) {
		set := start(t, service, endpoints, serviceImport)
		set.engine().Sweep(t.Context())
		assert.Equal(t, fake.IDs(service, endpoints, serviceImport), set.east.Deleted())
		assert.Equal(t, 2, slices.Index(set.east.Writes(), "delete Service"))
	})
	fake.Run(t, "not after a failed delete", func(t *testing.T) {
		set := start(t, service, endpoints, serviceImport)
		set.east.Refuse("delete", "ServiceImport", fake.Forbidden)
		assert.Contains(t, fake.Findings(set.engine().Sweep(t.Context()).Report), waitsFor(serviceImport))
		assert.Equal(t, fake.IDs(endpoints), set.east.Deleted())
	})
	fake.Run(t, "not past a skipped rule", func(t *testing.T) {
		set := start(t, service, endpoints)
		engine := set.engine()
		engine.SkipRules = []string{"endpoints"}
		fake.Expect(t, engine.Sweep(t.Context()).Report, findings{waitsFor(endpoints)}, set.east)
	})
}

func TestImportedObjectsAreReadBeforeTheImports(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set := start(t, anchor)
		late := objects{
			service,
			endpoints,
			serviceImport,
			fake.ACNP("x"),
			fake.ClusterInfoImport("x"),
			fake.LabelIdentity("x"),
		}
		// Whatever is listed after the imports would be found without one.
		set.hub.Before = func(request fake.Request) *apierrors.StatusError {
			if request.Verb == "list" && request.Kind == "ResourceImport" {
				set.east.Put(late...)
			}
			return nil
		}
		fake.Expect(t, set.engine().Sweep(t.Context()).Report, nil, set.east)
	})
}
