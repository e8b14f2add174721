package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	_ "k8s.io/client-go/plugin/pkg/client/auth" // the auth providers that kubectl has, such as oidc
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/multicluster-gc/mcgc/pkg/kube"
)

// ownCluster is the cluster that mcgc looks after, with the configuration that reaches it.
type ownCluster struct {
	*kube.Cluster
	config *rest.Config
}

func (s *settings) connect() (ownCluster, error) {
	config, err := s.loadKubeconfig(s.kubeconfig, s.context)
	if errors.Is(err, errNoCluster) && s.kubeconfig == "" && s.context == "" {
		inCluster, inClusterErr := rest.InClusterConfig()
		if !errors.Is(inClusterErr, rest.ErrNotInCluster) {
			config, err = s.withRequestFlags(inCluster, inClusterErr)
		}
	}
	if err != nil {
		return ownCluster{}, cannotLoad(err)
	}
	if s.isController {
		// A controller runs near its API server, where gzip costs both of them more than it saves.
		config.DisableCompression = true
	}
	const credentials = "the kubeconfig or ServiceAccount that mcgc runs with"
	cluster, err := kube.Connect(cmp.Or(s.role, "cluster"), credentials, config)
	return ownCluster{cluster, config}, err
}

func cannotLoad(err error) error {
	return fmt.Errorf("cannot load the kubeconfig: %w; "+
		"name a cluster with --kubeconfig, --context or KUBECONFIG", err)
}

var errNoCluster = errors.New("none was found that names a cluster")

// loadKubeconfig never falls back to the cluster that mcgc runs in, as
// client-go's deferred loader would: a member must not pass for its own leader.
func (s *settings) loadKubeconfig(path, context string) (*rest.Config, error) {
	files, err := loadFiles(path)
	if err != nil {
		return nil, err
	}
	return s.configOf(files, context)
}

// kubeconfig is the merged files, and where an auth provider is to save its tokens.
type kubeconfig struct {
	*clientcmdapi.Config
	access clientcmd.ConfigAccess
}

func loadFiles(path string) (kubeconfig, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	files, err := rules.Load()
	return kubeconfig{files, rules}, err
}

func (s *settings) configOf(files kubeconfig, context string) (*rest.Config, error) {
	noOverrides := &clientcmd.ConfigOverrides{}
	loader := clientcmd.NewNonInteractiveClientConfig(*files.Config, context, noOverrides, files.access)
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errNoCluster
	}
	return s.withRequestFlags(config, err)
}

// withRequestFlags applies --as, --as-group and --request-timeout to what has been loaded without an error.
func (s *settings) withRequestFlags(config *rest.Config, err error) (*rest.Config, error) {
	if err != nil {
		return nil, err
	}
	if s.as != "" {
		config.Impersonate = rest.ImpersonationConfig{UserName: s.as, Groups: s.asGroups}
	}
	config.Timeout, err = clientcmd.ParseTimeout(s.requestTimeout)
	return config, err
}

// refuseClashes looks for a context that the merging of KUBECONFIG's files hides, or leads to another cluster or user.
func refuseClashes() error {
	merged, err := loadFiles("")
	if err != nil {
		return failed(cannotLoad(err))
	}
	for _, path := range merged.access.GetLoadingPrecedence() {
		file, err := loadFiles(path)
		if err != nil {
			continue // it does not exist, which kubectl allows too
		}
		for _, name := range slices.Sorted(maps.Keys(file.Contexts)) {
			if what, first := clashOf(file.Config, merged.Config, name); what != "" {
				return fmt.Errorf("the files %s and %s in KUBECONFIG both have %s, and only the first would count; "+
					"pass each file with its own --kubeconfig, or rename what clashes", first, path, what)
			}
		}
	}
	return nil
}

// clashOf returns what an earlier file defines otherwise of one context of a file, and which file that is.
func clashOf(file, merged *clientcmdapi.Config, name string) (what, firstFile string) {
	own, first := file.Contexts[name], merged.Contexts[name]
	if own.Cluster != first.Cluster || own.AuthInfo != first.AuthInfo {
		return fmt.Sprintf("a context %q", name), first.LocationOfOrigin
	}
	if cluster := file.Clusters[own.Cluster].DeepCopy(); cluster != nil {
		firstCluster := merged.Clusters[own.Cluster]
		cluster.LocationOfOrigin = firstCluster.LocationOfOrigin
		if !reflect.DeepEqual(cluster, firstCluster) {
			return fmt.Sprintf("a cluster %q", own.Cluster), firstCluster.LocationOfOrigin
		}
	}
	if user := file.AuthInfos[own.AuthInfo].DeepCopy(); user != nil {
		firstUser := merged.AuthInfos[own.AuthInfo]
		user.LocationOfOrigin = firstUser.LocationOfOrigin
		if !reflect.DeepEqual(user, firstUser) {
			return fmt.Sprintf("a user %q", own.AuthInfo), firstUser.LocationOfOrigin
		}
	}
	return "", ""
}
