// Package property_test runs the engine and both roles on random ClusterSets.
// The generators say what is garbage, by how they made it.
//
// The seed is fixed, unless -rapid.seed gives another, as `make faults` does.
package property_test

import (
	"flag"
	"fmt"
	"log"
	"testing"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	flag.Parse()
	fmt.Printf("-rapid.seed=%s\n", flag.Lookup("rapid.seed").Value)
	m.Run()
}
