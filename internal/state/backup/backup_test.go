package backup_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/multicluster-gc/mcgc/internal/state/backup"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/test/fake"
)

var web = fake.Service("shop", "web")

func setUp(t *testing.T) (*fake.Server, backup.Dir, []*kube.Meta) {
	server := fake.NewServer(t, "member", web)
	collection := &kube.Collection{Resource: kube.Core("Service", "services"), Cluster: server.Cluster}
	object, err := collection.Current(t.Context(), web.Namespace, web.Name)
	require.NoError(t, err)
	dir := backup.Dir{
		Path:      filepath.Join(t.TempDir(), "new"),
		Subfolder: func(*kube.Meta) string { return "sub" },
	}
	return server, dir, []*kube.Meta{object}
}

func files(t *testing.T, dir backup.Dir) []string {
	paths, err := filepath.Glob(filepath.Join(dir.Path, "sub", "*"))
	require.NoError(t, err)
	return paths
}

func TestSaveWritesTheWholeObjectAndDiscardRemovesIt(t *testing.T) {
	server, dir, objects := setUp(t)
	discard, err := dir.Save(t.Context(), objects)
	require.NoError(t, err)
	require.Len(t, files(t, dir), 1)

	text, err := os.ReadFile(files(t, dir)[0])
	require.NoError(t, err)
	want, err := yaml.Marshal(server.Objects("Service")[0])
	require.NoError(t, err)
	assert.Equal(t, string(want), string(text))

	discard()
	assert.Empty(t, files(t, dir))
}

func TestEarlierFileIsNeitherOverwrittenNorDiscarded(t *testing.T) {
	_, dir, objects := setUp(t)
	_, err := dir.Save(t.Context(), objects)
	require.NoError(t, err)
	path := files(t, dir)[0]
	require.NoError(t, os.WriteFile(path, []byte("earlier"), 0o600))

	discard, err := dir.Save(t.Context(), objects)
	require.NoError(t, err)
	discard()
	text, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, "earlier", string(text))
}

func TestReplacedObjectIsNotSaved(t *testing.T) {
	server, dir, objects := setUp(t)
	server.Remove(web)
	server.Put(web)
	_, err := dir.Save(t.Context(), objects)
	assert.ErrorIs(t, err, kube.ErrChanged)
	assert.Empty(t, files(t, dir))
}

func TestUnwritableDirectory(t *testing.T) {
	_, dir, objects := setUp(t)
	require.NoError(t, os.WriteFile(dir.Path, nil, 0o600))
	_, err := dir.Save(t.Context(), objects)
	assert.ErrorContains(t, err, "without a backup nothing is deleted")
	assert.ErrorContains(t, err, "name a writable directory with --backup-dir")
}
