package main

import (
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/client-go/rest"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// listRequest is a collection that "mcgc check" lists, with the Accept header that it sends.
type listRequest struct {
	cluster *sandbox.Cluster
	path    string
	accept  string
}

// recordLists runs "mcgc check" through proxies, and returns each distinct list that it asks for.
func (b *bench) recordLists(ctx context.Context) ([]listRequest, error) {
	var mu sync.Mutex
	var lists []listRequest
	clusters := map[string]*sandbox.Cluster{"hub": b.leader, "east": b.member, "west": b.west}
	contexts := map[string]*rest.Config{}
	for name, cluster := range clusters {
		proxy, err := cluster.NewProxy(func(call *sandbox.Call) {
			mu.Lock()
			defer mu.Unlock()
			list := listRequest{
				cluster: cluster,
				path:    call.Request.URL.Path,
				accept:  call.Request.Header.Get("Accept"),
			}
			if call.Verb == "list" && !slices.Contains(lists, list) {
				lists = append(lists, list)
			}
		})
		if err != nil {
			return nil, err
		}
		defer proxy.Close()
		contexts[name] = proxy.Config
	}
	kubeconfig := filepath.Join(b.dir, "proxies")
	defer os.Remove(kubeconfig)
	if err := sandbox.WriteContexts(kubeconfig, "", contexts); err != nil {
		return nil, err
	}
	_, _, err := b.timeCheck(ctx, kubeconfig, "hub,east,west")
	return lists, err
}

// listFloor times the fetching of all the lists at once.
func listFloor(ctx context.Context, lists []listRequest) (time.Duration, error) {
	time.Sleep(serverPause)
	var fetches errgroup.Group
	began := time.Now()
	for _, list := range lists {
		fetches.Go(func() error {
			return list.fetch(ctx)
		})
	}
	err := fetches.Wait()
	return time.Since(began), err
}

// fetch reads the list in one piece, and does not decode it.
func (l listRequest) fetch(ctx context.Context) error {
	httpClient, err := rest.HTTPClientFor(l.cluster.Config)
	if err != nil {
		return err
	}
	url := strings.TrimSuffix(l.cluster.Config.Host, "/") + l.path
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, http.NoBody)
	if err != nil {
		return err
	}
	request.Header.Set("Accept", l.accept)
	response, err := httpClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err
}
