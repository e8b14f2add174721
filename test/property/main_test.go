// Package property_test runs the engine and both roles on random ClusterSets.
// The generators say what is garbage, by how they made it.
//
// The seed is fixed. To explore: go test ./test/property -rapid.seed=0 -rapid.checks=5000
package property_test

import (
	"flag"
	"log"
	"testing"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}
