package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	released "github.com/multicluster-gc/mcgc/internal/version"
)

// release is set by the linker, for a build whose VERSION gives it another name.
var release string

func version() string { return cmp.Or(release, released.Release) }

// source tells a build between two releases from the release. It is empty if Go has recorded none.
func source() string {
	build, recorded := debug.ReadBuildInfo()
	if !recorded || build.Main.Version == "" || build.Main.Version == "(devel)" {
		return ""
	}
	return ", from source " + build.Main.Version
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		Run: func(*cobra.Command, []string) {
			fmt.Printf("mcgc %s, built with %s for %s/%s%s\n",
				version(), runtime.Version(), runtime.GOOS, runtime.GOARCH, source())
		},
	}
}
