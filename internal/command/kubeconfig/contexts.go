package kubeconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/command/config"
	"github.com/multicluster-gc/mcgc/internal/diagnose/survey"
)

// Selection picks several contexts. Its zero value picks that of the connection, or else the current one.
type Selection struct {
	// Files stand in for the connection's one kubeconfig. Each is read by itself, so their names may clash.
	Files []string
	// Names is nil unless --contexts was given.
	Names []string
	All   bool
}

// Contexts returns those that are picked. A name that no kubeconfig has is a usage error.
func (s Selection) Contexts(ctx context.Context, connection config.Connection) (contexts []survey.Context, _ error) {
	named, err := s.namedContexts(connection)
	if err != nil {
		return nil, err
	}
	if s.All && len(s.Files) == 0 {
		if err := refuseClashes(); err != nil {
			return nil, err
		}
	}

	known := sets.New[string]()
	for _, path := range s.paths() {
		files, err := loadFiles(path)
		if err != nil {
			return nil, cannotLoad(err)
		}
		known = known.Union(sets.KeySet(files.Contexts))
		names, err := s.contextsIn(files, path, named)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			contexts = append(contexts, files.contextOf(survey.Login{Kubeconfig: path, Context: name}, connection))
		}
	}
	for _, name := range named {
		if !known.Has(name) {
			return nil, config.Usagef("the kubeconfig has no context %q; it has: %s",
				name, listOrNone(sets.List(known)))
		}
	}
	if len(contexts) == 0 {
		return inClusterContext(ctx, s.First(connection))
	}
	for i := range contexts {
		if contexts[i].Err == nil {
			contexts[i].Err = logIn(ctx, contexts[i].Config)
		}
	}
	return withDistinctNames(contexts), nil
}

// IsList reports whether it may pick other contexts than that of the connection.
func (s Selection) IsList() bool { return s.All || s.Names != nil || len(s.Files) > 1 }

// First returns the connection to the first context that is picked, without reading any file.
func (s Selection) First(connection config.Connection) config.Connection {
	connection.Kubeconfig = cmp.Or(s.paths()[0], connection.Kubeconfig)
	if len(s.Names) > 0 {
		connection.Context = s.Names[0]
	}
	return connection
}

// Offered names every context that could be picked, for a shell to offer. It leaves out a file that cannot be read.
func (s Selection) Offered(connection config.Connection) []string {
	names := sets.New[string]()
	for _, path := range s.paths() {
		if files, err := loadFiles(cmp.Or(path, connection.Kubeconfig)); err == nil {
			names = names.Union(sets.KeySet(files.Contexts))
		}
	}
	return sets.List(names)
}

// paths has the one path "" for kubectl's usual files, merged.
func (s Selection) paths() []string {
	if len(s.Files) == 0 {
		return []string{""}
	}
	return withoutRepeats(s.Files)
}

func (s Selection) namedContexts(connection config.Connection) ([]string, error) {
	switch {
	case s.Names != nil && len(s.Names) == 0:
		return nil, config.UsageError("--contexts is empty; name some, or leave the flag out")
	case connection.Context != "":
		return []string{connection.Context}, nil
	}
	return withoutRepeats(s.Names), nil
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
func (s Selection) contextsIn(files mergedFiles, path string, named []string) ([]string, error) {
	known := slices.Sorted(maps.Keys(files.Contexts))
	what := strings.TrimSpace("the kubeconfig " + path)
	switch {
	case len(known) == 0 && len(s.Files) > 1:
		return nil, config.Usagef("%s has no context; check that it is the right file", what)
	case s.All:
		return known, nil
	case len(named) > 0:
		isElsewhere := func(name string) bool { return files.Contexts[name] == nil }
		return slices.DeleteFunc(slices.Clone(named), isElsewhere), nil
	case files.CurrentContext == "" && len(known) > 0:
		return nil, config.Usagef("%s has no current context; pass --all-contexts, or --contexts with some of: %s",
			what, listOrNone(known))
	case files.CurrentContext == "":
		return nil, nil
	case files.Contexts[files.CurrentContext] == nil:
		return nil, config.Usagef("%s has no context %q; it has: %s", what, files.CurrentContext, listOrNone(known))
	}
	return []string{files.CurrentContext}, nil
}

func (f mergedFiles) contextOf(login survey.Login, connection config.Connection) survey.Context {
	loaded, err := f.configOf(login.Context, connection)
	if errors.Is(err, errNoCluster) {
		err = fmt.Errorf("the kubeconfig has no server for its cluster %q; check the context's cluster",
			f.Contexts[login.Context].Cluster)
	} else if err != nil {
		err = fmt.Errorf("%w; correct that in the kubeconfig", err)
	}
	return survey.Context{Name: login.Context, Login: login, Config: loaded, Err: err}
}

func inClusterContext(ctx context.Context, connection config.Connection) ([]survey.Context, error) {
	loaded, err := Load(ctx, connection)
	if err != nil {
		return nil, err
	}
	return []survey.Context{{Name: "in-cluster", Config: loaded}}, nil
}

// withDistinctNames puts the file before each name that several files have.
func withDistinctNames(contexts []survey.Context) []survey.Context {
	uses := map[string]int{}
	for _, each := range contexts {
		uses[each.Name]++
	}
	for i, each := range contexts {
		if uses[each.Name] > 1 {
			contexts[i].Name = each.Login.Kubeconfig + ":" + each.Name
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
