package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The titles under which the help lists flags.
const (
	ownGroup        = "Flags"
	clusterGroup    = "Cluster flags"
	guardGroup      = "Guard flags"
	leaderGroup     = "Leader flags"
	memberGroup     = "Member flags"
	oneShotGroup    = "One-shot flags"
	controllerGroup = "Controller flags"
	otherGroup      = "Other flags"
)

var groupOrder = []string{
	ownGroup, clusterGroup, guardGroup, leaderGroup, memberGroup, oneShotGroup, controllerGroup, otherGroup,
}

const (
	groupAnnotation = "group"
	helpWidth       = 120
)

// addFlags adds to the command the flags that the function defines, under that title.
func (d *definition) addFlags(group string, define func(*pflag.FlagSet)) {
	flags := newFlagSet()
	define(flags)
	flags.VisitAll(func(flag *pflag.Flag) {
		flag.Annotations = map[string][]string{groupAnnotation: {group}}
		d.Flags().AddFlag(flag)
	})
}

func newFlagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	return flags
}

// FlagGroup is some flags of a command, under their title.
type FlagGroup struct {
	Title string
	Flags *pflag.FlagSet
}

// FlagGroups returns the flags that a command's help shows, in its order.
func FlagGroups(command *cobra.Command) []FlagGroup {
	groups := make([]FlagGroup, len(groupOrder))
	for i, title := range groupOrder {
		groups[i] = FlagGroup{title, newFlagSet()}
	}
	command.Flags().VisitAll(func(flag *pflag.Flag) {
		title := otherGroup // cobra's own flags have none
		if named := flag.Annotations[groupAnnotation]; len(named) > 0 {
			title = named[0]
		}
		if !flag.Hidden {
			groups[slices.Index(groupOrder, title)].Flags.AddFlag(flag)
		}
	})
	return slices.DeleteFunc(groups, func(group FlagGroup) bool { return !group.Flags.HasFlags() })
}

// printUsage stands in for cobra's usage, which cannot group flags. A template of our own would do the same, but
// text/template has the linker keep every method of every type, which makes the binary a third larger.
func printUsage(command *cobra.Command) error {
	usage := "Usage:\n  " + command.UseLine() + "\n"
	if command.HasAvailableSubCommands() {
		usage += "  " + command.CommandPath() + " [command]\n"
	}
	sections := []string{usage}
	if command.HasExample() {
		sections = append(sections, "Examples:\n"+command.Example+"\n")
	}
	ungrouped := &cobra.Group{Title: "Commands:"}
	if len(command.Groups()) > 0 {
		ungrouped.Title = "Other commands:"
	}
	for _, group := range append(slices.Clone(command.Groups()), ungrouped) {
		if lines := commandLines(command, group); lines != "" {
			sections = append(sections, group.Title+"\n"+lines)
		}
	}
	for _, group := range FlagGroups(command) {
		sections = append(sections, group.Title+":\n"+group.Flags.FlagUsagesWrapped(helpWidth))
	}
	if command.HasAvailableSubCommands() {
		sections = append(sections, "See '"+command.CommandPath()+" COMMAND --help' for each command.\n")
	}
	_, err := fmt.Fprint(command.OutOrStderr(), strings.Join(sections, "\n"))
	return err
}

// commandLines lists the parent's commands that are in the group.
func commandLines(parent *cobra.Command, group *cobra.Group) string {
	var lines strings.Builder
	for _, command := range parent.Commands() {
		if command.GroupID == group.ID && !command.Hidden {
			fmt.Fprintf(&lines, "  %-*s %s\n", command.NamePadding(), command.Name(), command.Short)
		}
	}
	return lines.String()
}

// setUpHelp has the help of every command group its flags, and call the program as the user does.
func setUpHelp(root *cobra.Command, program string) {
	root.SetUsageFunc(printUsage)
	root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: program}

	indent := strings.NewReplacer("\nmcgc ", "\n  "+program+" ", "\n#", "\n  #")
	for _, command := range append([]*cobra.Command{root}, root.Commands()...) {
		command.Short = strings.Replace(command.Short, ": mcgc ", ": "+program+" ", 1)
		command.Example = strings.TrimPrefix(indent.Replace(command.Example), "\n")
	}
}
