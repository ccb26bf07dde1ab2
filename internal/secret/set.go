// Package secret knows which texts must not be shown. Secrecy goes by value:
// whatever contains a secret is hidden, however it came by it.
package secret

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

const (
	// Shorter secrets occur in ordinary text by chance, so they match only
	// a whole value.
	minEmbedded = 4
	// A line of a multi-line secret is a secret itself from this length on.
	minLine = 16
)

// Set holds the secrets of one command, and the public texts that exempt them.
// It is safe for concurrent use. A nil Set holds nothing but private keys.
type Set struct {
	mu sync.RWMutex
	// forms maps each spelling to its secret, or to "" if it is only a line of one.
	forms    map[string]string
	embedded index
	// loose holds the letters of the longer forms.
	loose   index
	public  index
	version atomic.Uint64
}

// Version changes whenever [Set.Holds] may have come to answer otherwise.
func (s *Set) Version() uint64 {
	if s == nil {
		return 0
	}
	return s.version.Load()
}

// NewSet returns an empty set.
func NewSet() *Set { return &Set{} }

// Add makes a secret of a string, a number or every leaf of a tree. It
// skips booleans, blank strings and the value of a key "type".
func (s *Set) Add(value any) { eachText(value, s.add) }

// TooShort reports whether adding a value makes a secret that is hidden only
// where it stands alone, and not inside a longer text.
func TooShort(value any) (short bool) {
	eachText(value, func(text string) {
		length := len(strings.TrimSpace(text))
		short = short || length > 0 && length < minEmbedded
	})
	return short
}

func eachText(value any, visit func(string)) {
	switch value := value.(type) {
	case string:
		visit(value)
	case []string:
		for _, item := range value {
			visit(item)
		}
	case []any:
		for _, item := range value {
			eachText(item, visit)
		}
	case map[string]string:
		for key, item := range value {
			if key != "type" {
				visit(item)
			}
		}
	case map[string]any:
		for key, item := range value {
			if key != "type" {
				eachText(item, visit)
			}
		}
	default:
		if text, ok := NumberText(value); ok {
			visit(text)
		}
	}
}

func (s *Set) add(text string) {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" || IsSealed(text) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.forms[trimmed] == trimmed {
		return
	}
	s.version.Add(1)
	// Blanks around a secret are often an accident of the file it came from,
	// and say nothing by themselves.
	quoted := strconv.Quote(trimmed) // as messages write it
	for _, form := range []string{trimmed, escapeJSON(trimmed, false), escapeJSON(trimmed, true), quoted[1 : len(quoted)-1]} {
		s.addForm(form, trimmed)
	}
	if !strings.Contains(trimmed, "\n") {
		s.addLoosely(trimmed)
		return
	}
	for line := range strings.Lines(trimmed) {
		// The header and footer of a PEM block are the same in every one.
		if line = strings.TrimSpace(line); len(line) >= minLine && !strings.HasPrefix(line, "-----") {
			s.addForm(line, "")
			if !strings.Contains(trimmed, pemBegin) { // a key's last line is often its public half, as in its certificate
				s.addLoosely(line)
			}
		}
	}
}

func (s *Set) addForm(form, secret string) {
	if s.forms == nil {
		s.forms = map[string]string{}
	}
	if s.forms[form] == "" || form == secret {
		s.forms[form] = secret
	}
	if len(form) >= minEmbedded {
		s.embedded.insert(form)
	}
}

// Publish says that text is public, as a project's or a resource's name is.
// An occurrence of a secret that lies wholly inside an occurrence of text is not
// hidden, whichever came first.
func (s *Set) Publish(text string) {
	if text == "" {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.public.insert(text)
	if len(s.forms) > 0 {
		s.version.Add(1)
	}
}

// NumberText spells a number the way that a Set compares it.
func NumberText(value any) (text string, ok bool) {
	switch number := value.(type) {
	case int:
		return strconv.Itoa(number), true
	case int64:
		return strconv.FormatInt(number, 10), true
	case uint64:
		return strconv.FormatUint(number, 10), true
	case float64:
		return strconv.FormatFloat(number, 'f', -1, 64), true
	case json.Number:
		return number.String(), true
	}
	return "", false
}

func escapeJSON(text string, html bool) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(html)
	_ = encoder.Encode(text) // a string always encodes
	return string(quoted.Bytes()[1 : quoted.Len()-len("\"\n")])
}
