// Command generate writes the files that repeat others: the audit's RBAC, the chart's RBAC, admission policy, alerts,
// dashboard and version, and the flag tables of docs/cli.md. Run it from the root of the project. With -check, it
// fails if one of them is out of date.
package main

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"

	"github.com/multicluster-gc/mcgc/internal/version"
)

// files has the content of each path.
type files map[string][]byte

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if a file is out of date")
	flag.Parse()
	if err := run(*check); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

func run(onlyCheck bool) error {
	generated := files{}
	for _, add := range []func(files) error{addRBAC, addCopies, addVersion, addFlagTables} {
		if err := add(generated); err != nil {
			return err
		}
	}
	var outdated []string
	for _, path := range slices.Sorted(maps.Keys(generated)) {
		current, _ := os.ReadFile(path) // one that is missing is out of date
		switch {
		case bytes.Equal(current, generated[path]):
		case onlyCheck:
			outdated = append(outdated, path)
		default:
			if err := os.WriteFile(path, generated[path], 0o644); err != nil { //nolint:gosec // it is source code
				return err
			}
		}
	}
	if len(outdated) > 0 {
		return fmt.Errorf("these are out of date: %v; run make generate, and commit the result", outdated)
	}
	return nil
}

// addCopies gives the chart the manifests that it uses as they are.
func addCopies(generated files) (err error) {
	for name, source := range map[string]string{
		"alerts.yaml":        "monitoring/alerts.yaml",
		"check.yaml":         "check/rbac.yaml",
		"dashboard.json":     "monitoring/dashboard.json",
		"keep-drained.yaml":  "keep-drained/policy.yaml",
		"only-imported.yaml": "only-imported/policy.yaml",
	} {
		generated["charts/mcgc/files/"+name], err = os.ReadFile("manifests/" + source)
		if err != nil {
			return err
		}
	}
	return nil
}

var versionLine = regexp.MustCompile(`(?m)^(version|appVersion): .*$`)

func addVersion(generated files) error {
	const path = "charts/mcgc/Chart.yaml"
	chart, err := os.ReadFile(path)
	generated[path] = versionLine.ReplaceAll(chart, []byte("$1: "+version.Release))
	return err
}
