package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/multicluster-gc/mcgc/internal/cli"
)

// flagSection is the part of the page that has the flags of one command.
var flagSection = regexp.MustCompile(`(?s)(<!-- flags of: ([a-z -]+) -->\n).*?(<!-- end of flags -->)`)

// addFlagTables fills each section of docs/cli.md with the flags of its command that no earlier section has.
// It fails if a flag of any command is then on the page nowhere.
func addFlagTables(generated files) error {
	const path = "docs/cli.md"
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	root := cli.NewRoot("mcgc")
	commands := commandsUnder(root)
	listed := sets.New[string]()
	text := string(page)
	for _, section := range flagSection.FindAllStringSubmatch(text, -1) {
		whole, begin, name, end := section[0], section[1], section[2], section[3]
		at := slices.IndexFunc(commands, func(command *cobra.Command) bool { return command.CommandPath() == name })
		if at < 0 {
			return fmt.Errorf("%s asks for the flags of %q, which is no command", path, name)
		}
		text = strings.Replace(text, whole, begin+"\n"+tablesOf(commands[at], listed)+end, 1)
	}
	for _, command := range commands {
		if tablesOf(command, listed) != "" {
			return fmt.Errorf("%s lacks some flags; add the lines <!-- flags of: %s --> and <!-- end of flags -->",
				path, command.CommandPath())
		}
	}
	generated[path] = []byte(text)
	return nil
}

func commandsUnder(parent *cobra.Command) []*cobra.Command {
	commands := []*cobra.Command{parent}
	for _, child := range parent.Commands() {
		commands = append(commands, commandsUnder(child)...)
	}
	return commands
}

// tablesOf leaves out the rows that are listed already, and adds its own to those.
// The root has a table for each group of its flags, and any other command has one for all.
func tablesOf(command *cobra.Command, listed sets.Set[string]) string {
	var tables, rows string
	for _, group := range cli.FlagGroups(command) {
		group.Flags.VisitAll(func(flag *pflag.Flag) {
			if row := rowOf(flag); !listed.Has(row) {
				listed.Insert(row)
				rows += row
			}
		})
		if !command.HasParent() {
			tables += table(group.Title, rows)
			rows = ""
		}
	}
	return tables + table("Flags", rows)
}

func table(title, rows string) string {
	if rows == "" {
		return ""
	}
	return "| " + title + " | Meaning |\n|---|---|\n" + rows + "\n"
}

var (
	flagInText = regexp.MustCompile(`--[a-z-]+(=\S+)?`)
	// zeroUnits is what Go appends to a round length of time, as in 24h0m0s.
	zeroUnits = regexp.MustCompile(`^(\d+[hm])(0m)?0s$`)
)

// rowOf shows the flag with its default, as one would type that.
func rowOf(flag *pflag.Flag) string {
	typed := "--" + flag.Name
	isZero := slices.Contains([]string{"", "[]", "false", "0", "0s"}, flag.DefValue)
	if !isZero {
		typed += "=" + zeroUnits.ReplaceAllString(flag.DefValue, "$1")
	}
	switch flag.Shorthand {
	case "":
	case flag.Name:
		typed = "-" + flag.Shorthand
	default:
		typed = "-" + flag.Shorthand + "`, `" + typed
	}
	return "| `" + typed + "` | " + flagInText.ReplaceAllString(flag.Usage, "`$0`") + " |\n"
}
