package stale_test

import (
	"context"
	"fmt"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
	"github.com/multicluster-gc/mcgc/test/fake"
)

func show(sweep *report.Report) {
	for _, failure := range sweep.Errors {
		fmt.Println("error:", failure.Message)
	}
	for _, f := range sweep.Findings {
		fmt.Printf("%s %s %s: %s\n", f.Outcome, f.Kind, f.Name, f.Message)
	}
}

// See whom a leader would evict. Any *rest.Config will do; this one leads to a cluster in memory.
func Example_leader() {
	config := fake.InMemory(fake.Heard("east", time.Hour), fake.Heard("west", 0))
	cluster, err := kube.Connect(leader.Name, "the kubeconfig", config)
	if err != nil {
		log.Fatal(err)
	}

	engine := stale.Engine{Role: leader.New(cluster, leader.Options{StaleAfter: 5 * time.Minute})}
	engine.DryRun = true
	show(engine.Once(context.Background()))
	// Output: would-delete MemberClusterAnnounce member-announce-from-east: member east has been silent for 60m
}

// Sweep a member. Without Options.Leader, it finds its leader by its ClusterSet.
func Example_member() {
	cluster, err := kube.Connect(member.Name, "the kubeconfig", fake.InMemory(fake.ACNP("old"), fake.ACNP("lockdown")))
	if err != nil {
		log.Fatal(err)
	}
	hub := fake.InMemory(fake.Import(fake.ACNPKind, "", "lockdown"))

	engine := stale.Engine{Role: member.New(cluster, member.Options{Leader: hub})}
	engine.Grace, engine.MaxDeletePercent = 100*time.Millisecond, 50
	show(engine.Once(context.Background()))
	// Output: deleted ClusterNetworkPolicy antrea-mc-old: the leader has no ResourceImport for policy old
}

// Add a rule to the leader: a token Secret goes once its member has no announce.
func ExampleExtend() {
	token := func(id string) fake.Object { return fake.New("Secret", "tokens", id) }
	config := fake.InMemory(fake.Heard("west", 0), token("west"), token("east"))
	cluster, err := kube.Connect(leader.Name, "the kubeconfig", config)
	if err != nil {
		log.Fatal(err)
	}

	names := func(resource kube.Resource, namespace string) mirror.Of[*kube.Meta] {
		return mirror.DefineByMetadata(kube.Collection{Resource: resource, Cluster: cluster, Namespace: namespace},
			func(full *metav1.ObjectMeta) *kube.Meta { return new(kube.MetaOf(full)) })
	}
	tokens := names(kube.Core("Secret", "secrets"), "tokens")
	announces := names(kube.Resource{
		Kind:     "MemberClusterAnnounce",
		Group:    "multicluster.crd.antrea.io",
		Plural:   "memberclusterannounces",
		Versions: []string{"v1alpha1"},
	}, "antrea-multicluster")

	rule := stale.NewRule("token", tokens, func(view mirror.View, token *kube.Meta) stale.Verdict {
		if _, announced := announces.Named(view, announces.Namespace, "member-announce-from-"+token.Name); announced {
			return stale.Verdict{State: stale.Live}
		}
		return stale.Gone(token, "its member has no announce")
	}, announces.Collection)

	engine := stale.Engine{Role: stale.Extend(leader.New(cluster, leader.Options{}), rule)}
	engine.Grace = stale.None
	show(engine.Once(context.Background()))
	// Output: deleted Secret east: its member has no announce
}
