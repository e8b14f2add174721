package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// chosenContexts returns the contexts that the flags name. A name that no kubeconfig has is a usage error.
// Each --kubeconfig is read by itself, so the names in one may clash with those in another.
func (s *settings) chosenContexts() (contexts []survey.Context, _ error) {
	named, err := s.namedContexts()
	if err != nil {
		return nil, err
	}
	if s.allContexts && len(s.kubeconfigs) == 0 {
		if err := refuseClashes(); err != nil {
			return nil, err
		}
	}

	known := sets.New[string]()
	for _, path := range s.kubeconfigPaths() {
		files, err := loadFiles(path)
		if err != nil {
			return nil, failed(cannotLoad(err))
		}
		known = known.Union(sets.KeySet(files.Contexts))
		names, err := s.contextsIn(files, path, named)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			contexts = append(contexts, s.contextOf(files, survey.Login{Kubeconfig: path, Context: name}))
		}
	}
	for _, name := range named {
		if !known.Has(name) {
			return nil, fmt.Errorf("the kubeconfig has no context %q; it has: %s", name, listOrNone(sets.List(known)))
		}
	}
	if len(contexts) == 0 {
		return s.inClusterContext()
	}
	return withDistinctNames(contexts), nil
}

// kubeconfigPaths has the one path "" for kubectl's usual files, merged.
func (s *settings) kubeconfigPaths() []string {
	if len(s.kubeconfigs) == 0 {
		return []string{""}
	}
	return withoutRepeats(s.kubeconfigs)
}

func (s *settings) namedContexts() ([]string, error) {
	switch {
	case s.flags.Changed("contexts") && len(s.contexts) == 0:
		return nil, errors.New("--contexts is empty; name some, or leave the flag out")
	case s.context != "":
		return []string{s.context}, nil
	}
	return withoutRepeats(s.contexts), nil
}

func withoutRepeats(names []string) (distinct []string) {
	for _, name := range names {
		if !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// contextsIn returns the names to take from one kubeconfig.
func (s *settings) contextsIn(files kubeconfig, path string, named []string) ([]string, error) {
	known := slices.Sorted(maps.Keys(files.Contexts))
	what := strings.TrimSpace("the kubeconfig " + path)
	switch {
	case len(known) == 0 && len(s.kubeconfigs) > 1:
		return nil, fmt.Errorf("%s has no context; check that it is the right file", what)
	case s.allContexts:
		return known, nil
	case len(named) > 0:
		isElsewhere := func(name string) bool { return files.Contexts[name] == nil }
		return slices.DeleteFunc(slices.Clone(named), isElsewhere), nil
	case files.CurrentContext == "" && len(known) > 0:
		return nil, fmt.Errorf("%s has no current context; pass --all-contexts, or --contexts with some of: %s",
			what, listOrNone(known))
	case files.CurrentContext == "":
		return nil, nil
	case files.Contexts[files.CurrentContext] == nil:
		return nil, fmt.Errorf("%s has no context %q; it has: %s", what, files.CurrentContext, listOrNone(known))
	}
	return []string{files.CurrentContext}, nil
}

func (s *settings) contextOf(files kubeconfig, login survey.Login) survey.Context {
	config, err := s.configOf(files, login.Context)
	if errors.Is(err, errNoCluster) {
		err = fmt.Errorf("the kubeconfig has no server for its cluster %q; check the context's cluster",
			files.Contexts[login.Context].Cluster)
	}
	return survey.Context{Name: login.Context, Login: login, Config: config, Err: err}
}

func (s *settings) inClusterContext() ([]survey.Context, error) {
	s.kubeconfig = s.kubeconfigPaths()[0]
	cluster, err := s.connect()
	if err != nil {
		return nil, failed(err)
	}
	return []survey.Context{{Name: "in-cluster", Config: cluster.config}}, nil
}

// withDistinctNames puts the file before each name that several files have.
func withDistinctNames(contexts []survey.Context) []survey.Context {
	uses := map[string]int{}
	for _, context := range contexts {
		uses[context.Name]++
	}
	for i, context := range contexts {
		if uses[context.Name] > 1 {
			contexts[i].Name = context.Login.Kubeconfig + ":" + context.Name
		}
	}
	return contexts
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}
