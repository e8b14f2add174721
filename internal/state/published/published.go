// Package published keeps a controller's settings and status in a ConfigMap, so that the commands which only read
// can judge as it does, and can tell whether it works.
package published

import (
	"context"
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

const (
	versionKey = "version"
	// statusAnnotation has the Status as JSON. It is not in the data, where earlier releases take each key for a flag.
	statusAnnotation = "mcgc/status"
)

// Settings is what a controller says of itself. It is a cluster's text, and so untrusted.
type Settings struct {
	Version string `json:"version"`
	// Flags has each flag's value as it would be typed, by the flag's name.
	Flags map[string]string `json:"flags"`
	// Status is nil if the controller has published none, as those of earlier releases do not.
	Status *Status `json:"status,omitempty"`
	// Health is not published. Read works it out.
	Health Health `json:"health"`
}

// StandingHolds returns the controller's holds, unless it may be gone: its holds end with its process.
// The settings may be nil.
func (s *Settings) StandingHolds() []Hold { return s.standingStatus().Holds }

// NotStored is like StandingHolds, for the objects whose repair the server has altered.
func (s *Settings) NotStored() []Object { return s.standingStatus().NotStored }

func (s *Settings) standingStatus() Status {
	if s == nil || s.Status == nil {
		return Status{}
	}
	if s.Health.State != Running && s.Health.State != Failing {
		return Status{}
	}
	return *s.Status
}

// Place says whose settings are meant.
type Place struct {
	Cluster *kube.Cluster
	// Role and Namespace are the controller's --role and --namespace.
	Role, Namespace, StateNamespace string
}

// Name names the ConfigMap.
// It has a dot where the Lease's has a dash: no namespace has one, so no two places share a name.
func (p Place) Name() string { return "mcgc-" + p.Role + "." + p.Namespace }

// LeaseName names the Lease of a controller that has --leader-elect. It is in StateNamespace.
func (p Place) LeaseName() string { return "mcgc-" + p.Role + "-" + p.Namespace }

func (p Place) String() string { return "ConfigMap " + p.StateNamespace + "/" + p.Name() }

type record struct {
	kube.Meta
	settings Settings
}

func (p Place) configMaps() mirror.Of[*record] {
	collection := kube.Collection{
		Resource:  kube.Core("ConfigMap", "configmaps"),
		Cluster:   p.Cluster,
		Namespace: p.StateNamespace,
		Only:      p.Name(),
	}
	return mirror.Define(collection, func(full *corev1.ConfigMap) *record {
		return &record{kube.MetaOf(&full.ObjectMeta), decode(full)}
	})
}

func (p Place) encode(settings Settings) (*corev1.ConfigMap, error) {
	status, err := json.Marshal(settings.Status)
	if err != nil {
		return nil, err
	}
	data := map[string]string{versionKey: settings.Version}
	maps.Copy(data, settings.Flags)
	return &corev1.ConfigMap{
		TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
		ObjectMeta: metav1.ObjectMeta{
			Name:        p.Name(),
			Labels:      map[string]string{"app.kubernetes.io/name": "mcgc", "app.kubernetes.io/component": p.Role},
			Annotations: map[string]string{statusAnnotation: string(status)},
		},
		Data: data,
	}, nil
}

// decode leaves out a status that it cannot read, since the flags are of use without one.
func decode(configMap *corev1.ConfigMap) Settings {
	settings := Settings{Version: configMap.Data[versionKey], Flags: maps.Clone(configMap.Data)}
	delete(settings.Flags, versionKey)

	var status Status
	err := json.Unmarshal([]byte(configMap.Annotations[statusAnnotation]), &status)
	if err == nil && !status.Time.IsZero() {
		settings.Status = &status
	}
	return settings
}

// write replaces what was published before.
func (p Place) write(ctx context.Context, settings Settings) error {
	configMap, err := p.encode(settings)
	if err != nil {
		return err
	}
	return kube.Apply(ctx, p.configMaps().Collection, configMap)
}

// readSettings returns nil if nothing is published.
func (p Place) readSettings(ctx context.Context) (*Settings, error) {
	configMaps := p.configMaps()
	view := mirror.Direct{}.Read(ctx, []*kube.Collection{configMaps.Collection})
	found, exists := configMaps.Named(view, p.StateNamespace, p.Name())
	if !exists {
		return nil, view.Err(configMaps.Collection)
	}
	return &found.settings, nil
}

// Read returns nil if nothing is published. A Lease that cannot be read is no error: Health then does without it.
func (p Place) Read(ctx context.Context) (*Settings, error) {
	settings, err := p.readSettings(ctx)
	if settings == nil {
		return nil, err
	}
	signs := signsOfLife{status: settings.Status}
	if settings.Status == nil || settings.Status.UsesLease { // otherwise a Lease is left from an earlier controller
		signs.lease, signs.leaseErr = p.readLease(ctx)
	}
	settings.Health = signs.health(p.Cluster.Now())
	return settings, nil
}
