// Command mcgc is the garbage collector for Antrea Multi-cluster.
package main

import (
	"os"

	"github.com/multicluster-gc/mcgc/internal/cli"
)

func main() { os.Exit(cli.Main()) }
