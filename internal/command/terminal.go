package command

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/multicluster-gc/mcgc/internal/output/display"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// progressLine is one line of standard error that is written over and over.
// It shows nothing unless that is a terminal.
type progressLine struct {
	visible bool
	shown   time.Time
	status  string
}

const (
	eraseLine       = "\r\x1b[K"
	progressSpacing = 100 * time.Millisecond
)

func newProgress() *progressLine { return &progressLine{visible: isTerminal(os.Stderr)} }

// show skips updates that differ only in a number and come too fast to read.
func (p *progressLine) show(status string) {
	sameActivity := len(status) == len(p.status)
	if !p.visible || sameActivity && time.Since(p.shown) < progressSpacing {
		return
	}
	p.shown = time.Now()
	p.status = status

	// A line that wraps could not be erased.
	text := []rune(display.Text(status))
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
		text = text[:min(len(text), width-1)]
	}
	fmt.Fprint(os.Stderr, eraseLine+string(text))
}

func (p *progressLine) clear() {
	if p.visible {
		fmt.Fprint(os.Stderr, eraseLine)
	}
}

// confirm asks a question, to which anything but yes is no.
func confirm(ctx context.Context, question string) bool {
	fmt.Fprintf(os.Stderr, "\n%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n') // the end of input is a no
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-ctx.Done():
		return false
	}
}
