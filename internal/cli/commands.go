package cli

import (
	"github.com/spf13/cobra"
)

// NewRoot returns the tree of commands. Program is how the user types mcgc.
func NewRoot(program string) *cobra.Command {
	root := newSweep().Command
	addGroup(root, "Find out what is wrong:",
		newCheck(),
		newExplain(),
		newStatus(),
	)
	addGroup(root, "Set it right:",
		newRepair(),
		newRecoverPolicies(),
	)
	addGroup(root, "Take a member out, or bring it back:",
		newDrain(),
		newUndrain(),
		newEvict(),
	)
	root.AddCommand(newVersion())
	setUpHelp(root, program)
	return root
}

// addGroup lists commands under a title in the help. The short text of each ends with an example.
func addGroup(root *cobra.Command, title string, commands ...*definition) {
	root.AddGroup(&cobra.Group{ID: title, Title: title})
	for _, each := range commands {
		each.GroupID = title
		root.AddCommand(each.Command)
	}
}
