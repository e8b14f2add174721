package kubeconfig

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"reflect"
	"slices"

	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/multicluster-gc/mcgc/internal/command/config"
)

// refuseClashes looks for a context that the merging of KUBECONFIG's files hides, or leads to another cluster or user.
func refuseClashes() error {
	merged, err := loadFiles("")
	if err != nil {
		return cannotLoad(err)
	}
	paths := merged.access.GetLoadingPrecedence()
	if len(paths) == 1 { // it may be a pipe, which has been read
		return nil
	}
	for _, path := range paths {
		file, err := loadFiles(path)
		if errors.Is(err, fs.ErrNotExist) { // kubectl allows that too
			continue
		}
		if err != nil {
			return cannotLoad(err)
		}
		for _, name := range slices.Sorted(maps.Keys(file.Contexts)) {
			if what, first := clashOf(file.Config, merged.Config, name); what != "" {
				return config.Usagef("the files %s and %s in KUBECONFIG both have %s, and only the first would count; "+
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
