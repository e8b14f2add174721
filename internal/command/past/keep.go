package past

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
	"github.com/multicluster-gc/mcgc/pkg/report"
	"github.com/multicluster-gc/mcgc/pkg/stale"
)

// markWhatIsStale gives a keep mark to the objects that would be collected or repaired again. The role's own rules
// say which, in a dry run that sees the objects as they are going to be.
func (s *Source) markWhatIsStale(ctx context.Context, steps []*Step, roleOf func(*Source) (stale.Role, error)) error {
	role, err := roleOf(s)
	if err != nil {
		return err
	}
	reader := &assumingReader{steps: steps}
	engine := &stale.Engine{Role: role, Reader: reader, Options: stale.Options{DryRun: true}}
	sweep := engine.Sweep(ctx).Report
	if reader.err != nil {
		return reader.err
	}
	if len(sweep.Errors) > 0 {
		return errors.New("it cannot be told what would be collected again: " + sweep.Errors[0].Message)
	}

	wrong := sets.New[stale.ObjectName]()
	for _, f := range sweep.Findings {
		isLeftAlone := f.Outcome == report.Live || f.Outcome == report.Protected || f.Outcome == report.Foreign
		if !isLeftAlone && f.Reason != report.ReasonImportPending {
			wrong.Insert(stale.ObjectName{Cluster: f.Cluster, Kind: f.Kind, Namespace: f.Namespace, Name: f.Name})
		}
	}
	keptServices := sets.New[types.NamespacedName]()
	for _, step := range steps { // a Service comes first, and its mark protects its other two objects
		service := subjectOf(&step.entry.saved)
		isProtected := isPartOfService(step.Kind) && keptServices.Has(service)
		step.Keep = step.Outcome == WouldRestore && wrong.Has(step.entry.saved.ObjectName()) && !isProtected
		if step.Keep && step.Kind == "Service" {
			keptServices.Insert(service)
		}
	}
	return nil
}

// assumingReader shows the objects as the steps would leave them.
type assumingReader struct {
	mirror.Direct
	steps []*Step
	err   error
}

func (r *assumingReader) Read(ctx context.Context, collections []*kube.Collection) mirror.View {
	view := r.Direct.Read(ctx, collections)
	for _, collection := range collections {
		for _, step := range r.steps {
			if step.Outcome == WouldRestore && step.belongsIn(collection) {
				// It is taken as it was saved, since its field managers show whose it is.
				r.err = errors.Join(r.err, view.Assume(collection, step.entry.saved.Object))
			}
		}
	}
	return view
}

func (s *Step) belongsIn(collection *kube.Collection) bool {
	isOfKind := collection.Kind == s.Kind && collection.Cluster.Name == s.entry.saved.Cluster
	return isOfKind && (collection.Namespace == "" || collection.Namespace == s.Namespace)
}

// Release returns the commands that remove the keep marks again.
func (u *Undo) Release() (commands []string) {
	type place struct {
		source              *Source
		cluster             string
		resource, namespace string
	}
	var order []place
	names := map[place][]string{}
	for _, step := range u.Steps {
		if !step.Keep || step.Outcome == Failed {
			continue
		}
		at := place{step.entry.Source, step.entry.saved.Cluster, step.collection.String(), step.Namespace}
		if names[at] == nil {
			order = append(order, at)
		}
		names[at] = append(names[at], step.Name)
	}
	for _, at := range order {
		login := at.source.Login
		if at.cluster != at.source.Role {
			login = at.source.set.Leader.Login
		}
		kubectl := antrea.Kubectl{Kubeconfig: login.Kubeconfig, Context: login.Context, Namespace: at.namespace}
		words := slices.Concat([]string{"label", at.resource}, names[at], []string{kube.KeepMark + "-"})
		commands = append(commands, kubectl.Command(words...))
	}
	return commands
}
