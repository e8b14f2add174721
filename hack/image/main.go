// Command image packs mcgc's binaries into an OCI layout, and checks the result.
// ko cannot do that offline: it needs a base image, from a registry or a Docker daemon.
// This is a module of its own, to keep its libraries out of mcgc's go.mod.
package main

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"time"
)

const (
	entrypoint = "/mcgc"
	// user is numeric, or the kubelet could not verify runAsNonRoot.
	user = "65532:65532"
)

// release is what an image is made from.
type release struct {
	binaries      string
	architectures []string
	version       string
	created       time.Time
}

func main() {
	binaries := flag.String("binaries", "", "directory with a binary named after each architecture")
	architectures := flag.String("architectures", "amd64 arm64", "those to pack, with spaces between them")
	layout := flag.String("layout", "", "directory to write the OCI layout to")
	version := flag.String("version", "", "version that the binaries report")
	epoch := flag.Int64("epoch", 0, "time to stamp on the image, in Unix seconds")
	flag.Parse()
	if *binaries == "" || *layout == "" || *version == "" {
		fmt.Fprintln(os.Stderr, "image: -binaries, -layout and -version are required; `make image` passes them")
		os.Exit(2)
	}

	r := release{
		binaries:      *binaries,
		architectures: strings.Fields(*architectures),
		version:       *version,
		created:       time.Unix(*epoch, 0).UTC(),
	}
	if err := r.write(*layout); err != nil {
		fmt.Fprintf(os.Stderr, "image: cannot write %s: %v\n", *layout, err)
		os.Exit(1)
	}
	if err := r.check(*layout); err != nil {
		fmt.Fprintf(os.Stderr, "image: %s fails its check, so do not push it: %v\n", *layout, err)
		os.Exit(1)
	}
}
