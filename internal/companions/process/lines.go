package process

import (
	"bytes"
	"strings"
	"sync"
)

const (
	tailLines = 5
	// A longer line is cut, lest a program that prints no newline fill the memory.
	maxLine = 1 << 20
)

// Lines is a writer that hands on whole lines, so that a secret is never split
// across two log entries, and remembers the last few for an error message.
type Lines struct {
	mutex   sync.Mutex
	emit    func(line string)
	discard bool
	partial []byte
	tail    []string
}

// NewLines returns a writer that calls emit, unless that is nil, for each line
// that is not blank.
func NewLines(emit func(line string)) *Lines { return &Lines{emit: emit} }

// Discard returns a writer that neither hands on nor remembers anything.
func Discard() *Lines { return &Lines{discard: true} }

func (l *Lines) Write(data []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for piece := range bytes.Lines(data) {
		l.partial = append(l.partial, piece...)
		if piece[len(piece)-1] == '\n' || len(l.partial) > maxLine {
			l.endLine()
		}
	}
	return len(data), nil
}

func (l *Lines) endLine() {
	line := strings.ToValidUTF8(strings.TrimRight(string(l.partial), " \r\n"), "\uFFFD")
	l.partial = l.partial[:0]
	if line == "" || l.discard {
		return
	}
	l.tail = append(l.tail[max(0, len(l.tail)-tailLines+1):], line)
	if l.emit != nil {
		l.emit(line)
	}
}

// Tail ends the output and returns its last lines, ready to append to an error.
func (l *Lines) Tail() string {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.endLine()
	switch len(l.tail) {
	case 0:
		return ""
	case 1:
		return ": " + l.tail[0]
	}
	return ":\n  " + strings.Join(l.tail, "\n  ")
}
