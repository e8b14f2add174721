package clusterset

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/multicluster-gc/mcgc/test/sandbox"
)

// logTailBytes is how much of a log's end a failed test prints.
const logTailBytes = 2000

// newLog returns a log. If the test fails, the whole log is kept in a file, and its end is shown.
func (s *Set) newLog(title string) *sandbox.Output { return s.keepLog(title, logTail) }

// newQuietLog is newLog for a program that is seldom at fault. Only the name of its file is shown.
func (s *Set) newQuietLog(title string) *sandbox.Output {
	return s.keepLog(title, func(*sandbox.Output) string { return "" })
}

func (s *Set) keepLog(title string, excerpt func(*sandbox.Output) string) *sandbox.Output {
	log := &sandbox.Output{}
	t := s.t
	t.Cleanup(func() {
		if !t.Failed() {
			return
		}
		path, err := saveLog(t.Name()+" "+title, log.String())
		if err != nil {
			t.Logf("cannot keep the log of %s: %v", title, err)
		}
		t.Log(strings.TrimSpace(fmt.Sprintf("%s, whole in %s\n%s", title, path, excerpt(log))))
	})
	return log
}

func saveLog(name, text string) (path string, err error) {
	folder := filepath.Join(os.TempDir(), "mcgc-test-logs")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(folder, strings.NewReplacer(" ", "-", "/", "-").Replace(name)+"-*.log")
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = file.WriteString(text)
	return file.Name(), err
}

func logTail(log *sandbox.Output) string {
	text := log.String()
	return text[max(len(text)-logTailBytes, 0):]
}
