package render

import (
	"github.com/fatih/color"

	"github.com/multicluster-gc/mcgc/internal/diagnose/check"
	"github.com/multicluster-gc/mcgc/internal/output/display"
)

// style is how text looks on a terminal. Its zero value is plain.
type style color.Attribute

const (
	heading = style(color.Bold)
	faint   = style(color.Faint)
	command = style(color.FgCyan)
)

// mark begins a line: a sign on a terminal, and a word in a pipe.
type mark struct {
	sign, word string
	style      style
}

var (
	passed  = mark{"✓", "[ok]  ", style(color.FgGreen)}
	warned  = mark{"!", "[warn]", style(color.FgYellow)}
	broken  = mark{"✗", "[FAIL]", style(color.FgRed)}
	skipped = mark{"-", "[-]   ", faint}
	unknown = mark{"?", "[?]   ", faint}
	kept    = mark{"=", "[kept]", style(color.FgYellow)}
)

func markOf(severity check.Severity) mark {
	return map[check.Severity]mark{"": passed, check.SeverityWarning: warned, check.SeverityProblem: broken}[severity]
}

func (p *Page) sign(m mark) cell {
	if p.terminal {
		return cell{m.sign, m.style}
	}
	return cell{text: m.word}
}

// paint escapes the text. The library sees to NO_COLOR.
func (p *Page) paint(s style, text string) string {
	text = display.Text(text)
	if !p.terminal || s == 0 {
		return text
	}
	return color.New(color.Attribute(s)).Sprint(text)
}

func (p *Page) styled(s style, text string) { p.text.WriteString(p.paint(s, text) + "\n") }

func (p *Page) marked(m mark, text string) {
	sign := p.sign(m)
	p.text.WriteString(p.paint(sign.style, sign.text) + " " + display.Text(text) + "\n")
}
