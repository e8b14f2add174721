package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	. "github.com/multicluster-gc/mcgc/test/sandbox"
)

// runCapped ends mcgc if it takes more than a small part of what these inputs would swell to.
func (w *world) runCapped(code int, cluster *Cluster, line string) string {
	w.t.Helper()
	p := w.prepare(cluster, strings.Fields(line)...)
	if runtime.GOOS == "linux" && !HasRaceDetector() { // that needs terabytes of address space
		const capped = `ulimit -d 400000 && ulimit -t 20 && exec "$0" "$@"` // KiB, and seconds of CPU
		p.command.Path = "/bin/sh"
		p.command.Args = append([]string{"sh", "-c", capped}, p.command.Args...)
	}
	assert.Equal(w.t, code, p.start().wait(), line)
	output := p.stdout.String() + p.stderr.String()
	assert.Less(w.t, len(output), 10_000, line)
	return output
}

func packed(t *testing.T, plain string) string {
	var gzipped bytes.Buffer
	compressor := gzip.NewWriter(&gzipped)
	_, err := io.WriteString(compressor, plain)
	require.NoError(t, errors.Join(err, compressor.Close()))
	return base64.StdEncoding.EncodeToString(gzipped.Bytes())
}

func TestShardsThatSwell(t *testing.T) {
	for name, c := range map[string]struct{ plain, says string }{
		"empty entries": {"[" + strings.Repeat("{},", 2_700_000) + "{}]", "entry"},
		"over 8 MiB":    {"[" + strings.Repeat(" ", 100<<20) + "]", "more than 8 MiB"},
		"deep":          {strings.Repeat("[", 8_000_000), "max depth"},
	} {
		t.Run(name, func(t *testing.T) {
			w, _ := silentEast(t)
			w.garbage(Import("Endpoints", "b", "old"))
			w.once(0, leader, fiveMinutes)
			swollen := packed(t, c.plain)
			var shards []Object
			for _, configMap := range w.all(leader, schema.GroupKind{Kind: "ConfigMap"}) {
				data, _, _ := unstructured.NestedStringMap(configMap.Object, "binaryData")
				for key := range data {
					w.ok(leader.Merge(ctx, configMap, fmt.Sprintf(`{"binaryData": {%q: %q}}`, key, swollen)))
					shards = append(shards, w.current(configMap))
				}
			}
			w.freeze(shards...)

			parked := w.runCapped(1, leader, "status --recheck=0")
			assert.Regexp(t, w.shards()[0].GetName()+".*"+c.says, parked)
			assert.Regexp(t, "mcgc-history-.*"+c.says, w.runCapped(1, leader, "history"))
		})
	}
}

func TestSettingsThatSwell(t *testing.T) {
	for name, text := range map[string]string{
		"aliases":        "a: &a " + strings.Repeat("x", 60_000) + "\nb: [" + strings.Repeat("*a,", 20_000) + "]",
		"a repeated key": strings.Repeat("tunnelType: geneve\n", 3000),
		"deep":           strings.Repeat("[", 200_000),
	} {
		t.Run(name, func(t *testing.T) {
			w := wholeWorld(t)
			w.ok(member.Merge(ctx, Settings(""), fmt.Sprintf(`{"data": {"controller_manager_config.yaml": %q}}`, text)))
			w.ok(member.Merge(ctx, AntreaConfig(""), fmt.Sprintf(`{"data": {"antrea-agent.conf": %q}}`, text)))
			w.garbage(Policy("old"))

			shown := w.runCapped(4, member, "check --all-contexts --recheck=0 -o=json")
			assert.Regexp(t, "its antrea-agent.conf (has over 256 KiB|does not parse)", shown)
			assert.Regexp(t, "its controller_manager_config.yaml (has over 256 KiB|does not parse)", shown)
			w.runCapped(0, member, "--role=member --once --grace=0s")
			w.checkClean()
		})
	}
}

func TestAddressesAndPortsThatMultiply(t *testing.T) {
	w := wholeWorld(t)
	var addresses, ports []string
	for i := range 5000 {
		addresses = append(addresses, fmt.Sprintf("{ip: 10.0.%d.%d}", i/250, 1+i%250))
		ports = append(ports, fmt.Sprintf("{name: p%d, port: %[1]d}", 1+i))
	}
	subsets := fmt.Sprintf("spec: {endpoints: {subsets: [{addresses: [%s], ports: [%s]}]}}",
		strings.Join(addresses, ","), strings.Join(ports, ","))
	w.frozen(
		Export("west", "Service", "a", "wide"),
		With(Export("west", "Endpoints", "a", "wide"), subsets),
		PortImport("a", "wide", 80),
		With(Import("Endpoints", "a", "wide"), strings.Replace(subsets, "port: 5000", "port: 5001", 1)),
	)
	shown := w.runCapped(4, member, "check --all-contexts --recheck=0")
	assert.Regexp(t, "(?s)Outdated on hub.*address 10.0.0.1: .*5000 ports", shown)
	w.runCapped(0, leader, "status --recheck=0")
}
