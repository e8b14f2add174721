package antrea_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/multicluster-gc/mcgc/internal/antrea"
	"github.com/multicluster-gc/mcgc/pkg/kube"
	"github.com/multicluster-gc/mcgc/pkg/mirror"
)

func decode[T kube.Object](t *testing.T, collection mirror.Of[T], raw string) T {
	t.Helper()
	object, err := collection.Decode([]byte(raw))
	require.NoError(t, err)
	object.Metadata().Collection = collection.Collection
	return object.(T)
}

func at(hour int) time.Time { return time.Date(2025, time.June, 1, hour, 0, 0, 0, time.UTC) }

func TestServerSideTimes(t *testing.T) {
	const heartbeat, spec = `{"f:metadata":{"f:annotations":{".":{},"f:touch-ts":{}}}}`, `{"f:spec":{}}`
	entry := func(hour int, subresource, fields string) string {
		written := at(hour).Format(time.RFC3339)
		return fmt.Sprintf(`{"time":%q,"subresource":%q,"fieldsV1":%s}`, written, subresource, fields)
	}
	for name, c := range map[string]struct {
		entries           string
		written, recorded time.Time
	}{
		"no managedFields": {"", at(1), time.Time{}},
		"heartbeat":        {entry(3, "", heartbeat), at(3), at(3)},
		"a later write":    {entry(5, "", spec) + "," + entry(3, "", heartbeat), at(5), at(3)},
		"two owners":       {entry(4, "", heartbeat) + "," + entry(2, "", heartbeat), at(4), at(4)},
		"a status write":   {entry(2, "", spec) + "," + entry(6, "status", `{"f:status":{}}`), at(2), time.Time{}},
		"a similar annotation": {
			entries:  entry(3, "", `{"f:metadata":{"f:annotations":{"f:touch-ts-2":{}}}}`),
			written:  at(3),
			recorded: time.Time{},
		},
		"a label of that name": {entry(3, "", `{"f:metadata":{"f:labels":{"f:touch-ts":{}}}}`), at(3), time.Time{}},
		"no time":              {`{"fieldsV1":` + heartbeat + `}`, at(1), time.Time{}},
		"no fields":            {entry(3, "", "null"), at(3), time.Time{}},
	} {
		t.Run(name, func(t *testing.T) {
			raw := `{"metadata":{"creationTimestamp":"2025-06-01T01:00:00Z","managedFields":[` + c.entries + `]}}`
			announce := decode(t, antrea.Announces(nil, ""), raw)
			assert.Equal(t, at(1), announce.Created.UTC())
			assert.Equal(t, c.written, announce.Written.UTC())
			assert.Equal(t, c.recorded, announce.TouchRecorded.UTC())
			assert.Equal(t, c.written, decode(t, antrea.Exports(nil, ""), raw).Written.UTC())
		})
	}
}

func TestExportBacksImportBySpec(t *testing.T) {
	for name, c := range map[string]struct {
		export, imported string
		backs            bool
	}{
		"Service": {
			export:   `"kind":"Service","namespace":"a","name":"b-c"`,
			imported: `"kind":"ServiceImport","namespace":"a","name":"b-c"`,
			backs:    true,
		},
		"a/b-c is not a-b/c": {
			export:   `"kind":"Service","namespace":"a","name":"b-c"`,
			imported: `"kind":"ServiceImport","namespace":"a-b","name":"c"`,
			backs:    false,
		},
		"Endpoints": {
			export:   `"kind":"Endpoints","namespace":"a","name":"b"`,
			imported: `"kind":"Endpoints","namespace":"a","name":"b"`,
			backs:    true,
		},
		"kinds stay apart": {
			export:   `"kind":"Service","namespace":"a","name":"b"`,
			imported: `"kind":"Endpoints","namespace":"a","name":"b"`,
			backs:    false,
		},
		"ClusterInfo, by name": {`"kind":"ClusterInfo","namespace":"a","name":"east"`, `"kind":"ClusterInfo"`, true},
		"label": {
			export:   `"kind":"LabelIdentity","labelIdentity":{"normalizedLabel":"x"}`,
			imported: `"kind":"LabelIdentity","labelIdentity":{"label":"x"}`,
			backs:    true,
		},
		"another label": {
			export:   `"kind":"LabelIdentity","labelIdentity":{"normalizedLabel":"x"}`,
			imported: `"kind":"LabelIdentity","labelIdentity":{"label":"y"}`,
			backs:    false,
		},
		"policy": {
			export:   `"kind":"AntreaClusterNetworkPolicy","namespace":"a","name":"p"`,
			imported: `"kind":"AntreaClusterNetworkPolicy","name":"p"`,
			backs:    true,
		},
		"another policy": {
			export:   `"kind":"AntreaClusterNetworkPolicy","name":"p"`,
			imported: `"kind":"AntreaClusterNetworkPolicy","name":"q"`,
			backs:    false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			exports := antrea.Exports(nil, "")
			export := decode(t, exports, `{"metadata":{"name":"same"},"spec":{`+c.export+`}}`)
			imported := decode(t, antrea.Imports(nil, ""), `{"metadata":{"name":"same"},"spec":{`+c.imported+`}}`)
			assert.Equal(t, c.backs, slices.Contains(export.Keys(), imported.Needs))
		})
	}
}

func TestImportOfAnUnknownKindStillJustifiesItsObjects(t *testing.T) {
	const raw = `{"metadata":{"name":"a-b"},"spec":{"kind":"ConfigMap","namespace":"a","name":"b"}}`
	imported := decode(t, antrea.Imports(nil, ""), raw)
	assert.Equal(t, []mirror.Key{antrea.KeyOf("ConfigMap", "a", "b")}, imported.Keys())
}

func TestClusterIDIsNeverReadFromANameOrALabel(t *testing.T) {
	const metadata = `"metadata":{"name":"member-announce-from-east","labels":{"sourceClusterID":"east"}}`
	assert.Equal(t, "east-1", decode(t, antrea.Announces(nil, ""), `{`+metadata+`,"clusterID":"east-1"}`).ClusterID)
	export := decode(t, antrea.Exports(nil, ""), `{`+metadata+`,"spec":{"clusterID":"east-1"}}`)
	assert.Equal(t, "east-1", export.ClusterID)
	assert.Empty(t, decode(t, antrea.Exports(nil, ""), `{`+metadata+`}`).ClusterID)
}

func TestOnlyAntreasFieldManagerMarksAServiceImport(t *testing.T) {
	for managers, want := range map[string]bool{
		``: false,
		`{"manager":"kubectl"},{"manager":"antrea-mc-controller"}`: true,
		`{"manager":"antrea-mc-controller-2"}`:                     false,
		`{"manager":"lighthouse-agent"}`:                           false,
	} {
		raw := `{"metadata":{"managedFields":[` + managers + `]}}`
		assert.Equal(t, want, decode(t, antrea.ServiceImports(nil), raw).Marked, managers)
	}
}
