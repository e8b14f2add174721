// Package render prints reports.
package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"golang.org/x/term"

	"github.com/multicluster-gc/mcgc/internal/output/display"
	"github.com/multicluster-gc/mcgc/pkg/report"
)

// The output formats.
const (
	Table = "table"
	JSON  = "json"
	YAML  = "yaml"
)

// Formats lists the output formats.
var Formats = []string{Table, JSON, YAML}

// Layout lays a report out for people.
type Layout func(*Page, *report.Report)

// Write prints a document in a format. The layout is used for Table.
func Write[T any](out io.Writer, format string, document T, layout func(*Page, T)) error {
	if format == Table {
		page := pageFor(out)
		layout(page, document)
		_, err := page.text.WriteTo(out)
		return err
	}
	text, err := encode(format, document)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

// Separator goes between two documents.
func Separator(format string) string {
	return map[string]string{Table: "\n", YAML: "---\n"}[format]
}

func encode[T any](format string, content T) ([]byte, error) {
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(content); err != nil {
		return nil, err
	}
	if format == YAML {
		return display.YAML(document.Bytes())
	}
	return display.EscapeJSON(document.Bytes()), nil
}

// Page is text for a terminal. Whatever is put on it is escaped.
type Page struct {
	text     bytes.Buffer
	terminal bool
	width    int
}

// pipeWidth is taken for the width of whatever is no terminal.
const pipeWidth = 120

func pageFor(out io.Writer) *Page {
	if file, isFile := out.(*os.File); isFile {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil {
			return &Page{terminal: true, width: cmp.Or(width, pipeWidth)}
		}
	}
	return &Page{width: pipeWidth}
}

// more counts what a list has left out, if anything.
func (p *Page) more(indent string, left int) {
	if left > 0 {
		p.line(fmt.Sprintf("%s... and %d more; -o json has them all", indent, left))
	}
}

func (p *Page) line(text string) { p.text.WriteString(display.Text(text) + "\n") }

func (p *Page) commands(title string, commands []string) {
	if len(commands) > 0 {
		p.line(title)
	}
	for _, command := range commands {
		p.line("  " + command)
	}
}

func (p *Page) gap() {
	if p.text.Len() > 0 && !bytes.HasSuffix(p.text.Bytes(), []byte("\n\n")) {
		p.text.WriteByte('\n')
	}
}

// table prints nothing if there are no rows.
func (p *Page) table(header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	p.gap()
	columns := tabwriter.NewWriter(&p.text, 0, 0, 2, ' ', 0)
	for _, row := range append([][]string{header}, rows...) {
		for i, cell := range row {
			row[i] = display.Text(cmp.Or(cell, "-"))
		}
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a bytes.Buffer does not fail
	}
	_ = columns.Flush()
}
