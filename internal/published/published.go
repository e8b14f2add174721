// Package published keeps a controller's settings in a ConfigMap, so that the
// commands which only read can judge as it does.
package published

import (
	"context"
	"maps"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/multicluster-gc/mcgc/internal/display"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

const versionKey = "version"

// Settings is what a controller says of itself. It is a cluster's text, and so untrusted.
type Settings struct {
	Version string `json:"version"`
	// Flags has each flag's value as it would be typed, by the flag's name.
	Flags map[string]string `json:"flags"`
}

// Place says whose settings are meant.
type Place struct {
	Cluster *kube.Cluster
	// Role and Namespace are the controller's --role and --namespace.
	Role, Namespace, StateNamespace string
}

// name has a dot where the Lease's has a dash: no namespace has one, so no two places share a name.
func (p Place) name() string { return "mcgc-" + p.Role + "." + p.Namespace }

func (p Place) String() string { return "ConfigMap " + p.StateNamespace + "/" + p.name() }

type record struct {
	kube.Meta
	data map[string]string
}

func (p Place) configMaps() mirror.Of[*record] {
	collection := kube.Collection{
		Resource:  kube.Core("ConfigMap", "configmaps"),
		Cluster:   p.Cluster,
		Namespace: p.StateNamespace,
		Only:      p.name(),
	}
	return mirror.Define(collection, func(full *corev1.ConfigMap) *record {
		return &record{kube.MetaOf(&full.ObjectMeta), full.Data}
	})
}

// Publish replaces what was published before. Nothing depends on it, so a failure
// is logged once, and it tries again each minute until the context ends.
func (p Place) Publish(ctx context.Context, settings Settings, log logr.Logger) {
	logged := false
	_ = wait.PollUntilContextCancel(ctx, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := p.write(ctx, settings)
		isRealFailure := err != nil && ctx.Err() == nil
		if isRealFailure && !logged {
			logged = true
			log.Info("Going on without publishing the settings, so status and check will assume the defaults",
				"to", p.String(), "why", display.Text(err.Error()))
		}
		return err == nil, nil
	})
}

func (p Place) write(ctx context.Context, settings Settings) error {
	data := map[string]string{versionKey: settings.Version}
	maps.Copy(data, settings.Flags)
	return kube.Apply(ctx, p.configMaps().Collection, &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Name:   p.name(),
			Labels: map[string]string{"app.kubernetes.io/name": "mcgc", "app.kubernetes.io/component": p.Role},
		},
		Data: data,
	})
}

// Read returns nil if nothing is published.
func (p Place) Read(ctx context.Context) (*Settings, error) {
	configMaps := p.configMaps()
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{configMaps.Collection})
	found, exists := configMaps.Named(view, p.StateNamespace, p.name())
	if !exists {
		return nil, view.Err(configMaps.Collection)
	}
	settings := &Settings{Version: found.data[versionKey], Flags: maps.Clone(found.data)}
	delete(settings.Flags, versionKey)
	return settings, nil
}
