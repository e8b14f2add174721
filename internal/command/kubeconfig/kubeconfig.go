// Package kubeconfig finds the clusters that the flags name, as kubectl would, and logs in to them.
// It sends no request.
package kubeconfig

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	utilerrors "k8s.io/apimachinery/pkg/util/errors"
	_ "k8s.io/client-go/plugin/pkg/client/auth" // the auth providers that kubectl has, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/multicluster-gc/mcgc/internal/command/config"
)

var errNoCluster = errors.New("none was found that names a cluster")

// Load returns the way to the cluster that mcgc looks after. If nothing names one, that is the one it runs in.
func Load(ctx context.Context, connection config.Connection) (*rest.Config, error) {
	loaded, err := load(connection)
	isUnnamed := connection.Kubeconfig == "" && connection.Context == ""
	if errors.Is(err, errNoCluster) && isUnnamed {
		loaded, err = loadInCluster(connection)
	}
	if err != nil {
		return nil, cannotLoad(err)
	}
	return loaded, logIn(ctx, loaded)
}

// LoadLeader returns the way to a member's leader, or nil if no flag names one.
// It never falls back to the cluster that mcgc runs in: a member must not pass for its own leader.
func LoadLeader(ctx context.Context, role config.Role) (*rest.Config, error) {
	if role.LeaderKubeconfig == "" && role.LeaderContext == "" {
		return nil, nil
	}
	connection := role.Connection
	connection.Kubeconfig = cmp.Or(role.LeaderKubeconfig, role.Kubeconfig)
	connection.Context = role.LeaderContext
	loaded, err := load(connection)
	if err != nil {
		return nil, fmt.Errorf("cannot load the leader's kubeconfig: %w; "+
			"check --leader-kubeconfig and --leader-context", err)
	}
	return loaded, logIn(ctx, loaded)
}

func cannotLoad(err error) error {
	return fmt.Errorf("cannot load the kubeconfig: %w; "+
		"name a cluster with --kubeconfig, --context or KUBECONFIG", err)
}

func load(connection config.Connection) (*rest.Config, error) {
	files, err := loadFiles(connection.Kubeconfig)
	if err != nil {
		return nil, err
	}
	return files.configOf(connection.Context, connection)
}

func loadInCluster(connection config.Connection) (*rest.Config, error) {
	loaded, err := rest.InClusterConfig()
	if errors.Is(err, rest.ErrNotInCluster) {
		return nil, errNoCluster
	}
	if err != nil {
		return nil, err
	}
	return withRequestFlags(loaded, connection)
}

// mergedFiles is a kubeconfig, and where an auth provider is to save its tokens.
type mergedFiles struct {
	*clientcmdapi.Config
	access clientcmd.ConfigAccess
}

// loadedFiles has the mergedFiles of each path that has been read. A pipe can be read only once.
var loadedFiles sync.Map

// loadFiles takes the path "" for kubectl's usual files.
func loadFiles(path string) (mergedFiles, error) {
	if known, isKnown := loadedFiles.Load(path); isKnown {
		return known.(mergedFiles), nil
	}
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	files, err := rules.Load()
	if err != nil {
		return mergedFiles{}, firstOf(err)
	}
	loadedFiles.Store(path, mergedFiles{files, rules})
	return mergedFiles{files, rules}, nil
}

// firstOf returns the first of the faults that client-go has gathered. The others mostly follow from that one.
func firstOf(err error) error {
	if all, isList := errors.AsType[utilerrors.Aggregate](err); isList {
		return all.Errors()[0]
	}
	return err
}

func (f mergedFiles) configOf(name string, connection config.Connection) (*rest.Config, error) {
	noOverrides := &clientcmd.ConfigOverrides{}
	loaded, err := clientcmd.NewNonInteractiveClientConfig(*f.Config, name, noOverrides, f.access).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errNoCluster
	}
	if err != nil {
		return nil, firstOf(err)
	}
	return withRequestFlags(loaded, connection)
}

// withRequestFlags applies --as, --as-group and --request-timeout.
func withRequestFlags(loaded *rest.Config, connection config.Connection) (_ *rest.Config, err error) {
	if connection.As != "" {
		loaded.Impersonate = rest.ImpersonationConfig{UserName: connection.As, Groups: connection.AsGroups}
	}
	loaded.Timeout, err = clientcmd.ParseTimeout(connection.RequestTimeout)
	return loaded, err
}
