// Package render prints reports.
package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/multicluster-gc/mcgc/internal/report"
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

// Write prints the report in a format. The layout is used for Table.
func Write(out io.Writer, format string, sweep *report.Report, layout Layout) error {
	text, err := encode(format, sweep, layout)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

func encode(format string, sweep *report.Report, layout Layout) ([]byte, error) {
	if format == Table {
		var page Page
		layout(&page, sweep)
		return page.text.Bytes(), nil
	}
	var document bytes.Buffer
	encoder := json.NewEncoder(&document)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(sweep); err != nil {
		return nil, err
	}
	if format == YAML {
		return report.YAML(document.Bytes())
	}
	return report.EscapeJSON(document.Bytes()), nil
}

// Page is text for a terminal. Whatever is put on it is escaped.
type Page struct {
	text bytes.Buffer
}

func (p *Page) line(text string) { p.text.WriteString(report.Text(text) + "\n") }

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
			row[i] = report.Text(cmp.Or(cell, "-"))
		}
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a bytes.Buffer does not fail
	}
	_ = columns.Flush()
}
