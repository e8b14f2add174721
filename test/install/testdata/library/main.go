// This program uses mcgc from another module. It sweeps a leader and a member,
// and adds to the member a rule over a kind of its own: each Widget needs a
// ConfigMap of its name, and must carry its size.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/leader"
	"github.com/multicluster-gc/mcgc/pkg/member"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

type sized struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Data              map[string]string `json:"data"`
}

type record struct {
	kube.Meta
	size string
}

func collection(cluster *kube.Cluster, resource kube.Resource) mirror.Of[*record] {
	return mirror.Define(kube.Collection{Resource: resource, Cluster: cluster, Namespace: "shop"},
		func(full *sized) *record { return &record{kube.MetaOf(&full.ObjectMeta), full.Data["size"]} })
}

func widgetRules(cluster *kube.Cluster) []stale.Rule {
	widgets := collection(cluster, kube.Resource{
		Kind:     "Widget",
		Group:    "example.com",
		Plural:   "widgets",
		Versions: []string{"v1"},
	})
	orders := collection(cluster, kube.Core("ConfigMap", "configmaps"))
	write := func(reason string, write stale.Write) stale.Verdict {
		return stale.Verdict{State: stale.Stale, Reason: reason, Steps: []stale.Step{{Writes: []stale.Write{write}}}}
	}
	return []stale.Rule{
		stale.NewRule("widget", widgets, func(view mirror.View, widget *record) stale.Verdict {
			switch order, exists := orders.Named(view, widget.Namespace, widget.Name); {
			case !exists:
				return stale.Gone(widget, "nobody ordered it")
			case order.size != widget.size:
				return write("Outdated", stale.Patch(&widget.Meta, sized{Data: map[string]string{"size": order.size}}))
			}
			return stale.Verdict{State: stale.Live}
		}, orders.Collection),
		stale.NewRule("order", orders, func(view mirror.View, order *record) stale.Verdict {
			if _, exists := widgets.Named(view, order.Namespace, order.Name); exists {
				return stale.Verdict{State: stale.Live}
			}
			return write("Missing", stale.Create(widgets.Collection, &sized{
				metav1.TypeMeta{APIVersion: "example.com/v1", Kind: "Widget"},
				metav1.ObjectMeta{Name: order.Name},
				map[string]string{"size": order.size},
			}))
		}, widgets.Collection),
	}
}

func connect(name, kubeconfig string) (*kube.Cluster, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	return kube.Connect(name, kubeconfig, config)
}

func main() {
	hub, hubErr := connect(leader.Name, os.Args[1])
	east, eastErr := connect(member.Name, os.Args[2])
	if err := errors.Join(hubErr, eastErr); err != nil {
		log.Fatal(err)
	}
	var reports []*report.Report
	for _, role := range []stale.Role{
		leader.New(hub, leader.Options{}),
		stale.Extend(member.New(east, member.Options{}), widgetRules(east)...),
	} {
		engine := stale.Engine{Role: role}
		reports = append(reports, engine.Once(context.Background()))
	}
	if err := json.NewEncoder(os.Stdout).Encode(reports); err != nil {
		log.Fatal(err)
	}
}
