package view

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"
	"golang.org/x/term"

	"github.com/gcp-provision/gcp-provision/internal/secret"
	"github.com/gcp-provision/gcp-provision/plugin"
)

// Printer is an output stream that redacts secrets.
type Printer struct {
	file     *os.File
	hidden   *secret.Set
	terminal bool
	colored  bool

	mu sync.Mutex
	// sink is the file, or the progress display while that owns it.
	sink io.Writer
	// failure is that of the first write that failed.
	failure error
}

func newPrinter(file *os.File, hidden *secret.Set) *Printer {
	terminal := term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &Printer{file: file, sink: file, hidden: hidden, terminal: terminal, colored: terminal && os.Getenv("NO_COLOR") == ""}
}

// Linef prints one line. Its arguments must have passed through Clean
// if they can hold a secret, since short secrets only match a whole text.
func (p *Printer) Linef(format string, args ...any) {
	p.Raw(p.hidden.Redact(fmt.Sprintf(format, args...)) + "\n")
}

// Raw prints text that holds no secret, or one that the user asked to see.
func (p *Printer) Raw(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if _, err := io.WriteString(p.sink, text); p.failure == nil {
		p.failure = err
	}
}

// Err reports output that was lost, unless its reader chose to leave, as head does.
func (p *Printer) Err() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.failure == nil || errors.Is(p.failure, syscall.EPIPE) {
		return nil
	}
	return fmt.Errorf("the result could not be written: %w", p.failure)
}

func (p *Printer) redirect(sink io.Writer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sink = sink
}

// overwriteEcho moves back over the ^C that a terminal shows, which would shift
// the next frame of the progress display.
func (p *Printer) overwriteEcho() {
	if p.terminal {
		_, _ = p.file.WriteString("\r") // there is nowhere to report it
	}
}

// JSON prints a document whose values are already redacted.
func (p *Printer) JSON(document any, indent bool) error {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if indent {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(document); err != nil {
		return fmt.Errorf("write JSON: %w", err)
	}
	p.Raw(text.String())
	return nil
}

func (p *Printer) paint(attribute color.Attribute, text string) string {
	if !p.colored {
		return text
	}
	style := color.New(attribute)
	style.EnableColor()
	return style.Sprint(text)
}

func (p *Printer) width() int {
	if width, _, err := term.GetSize(int(p.file.Fd())); err == nil && width > 0 {
		return width
	}
	return 80
}

// Clean makes others' text safe to show: no secrets, and no control codes that
// could rewrite the screen.
func (p *Printer) Clean(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, p.hidden.Redact(text))
}

// redact returns a tree without its secrets, and with words for unknown values.
func (p *Printer) redact(value any) any {
	switch value := value.(type) {
	case plugin.Unknown:
		return value.String()
	case map[string]any:
		tree := make(map[string]any, len(value))
		for key, item := range value {
			tree[p.hidden.Redact(key)] = p.redact(item)
		}
		return tree
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = p.redact(item)
		}
		return list
	default:
		return p.hidden.RedactValue(value)
	}
}

// inline writes a value on one line.
func inline(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return fmt.Sprint(value)
	}
	return strings.TrimSuffix(text.String(), "\n")
}

// Plural writes a count with its noun.
func Plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

func seconds(d time.Duration) string {
	if d >= time.Minute {
		return d.Round(time.Second).String()
	}
	return fmt.Sprintf("%.1fs", d.Seconds())
}

// list prints items after a title. On a terminal it breaks lines between them.
func (p *Printer) list(title, separator string, items []string) {
	lines := []string{title}
	for i, item := range items {
		if item = " " + p.Clean(item); i < len(items)-1 {
			item += separator
		}
		if last := len(lines) - 1; p.terminal && runewidth.StringWidth(lines[last]+item) >= p.width() {
			lines = append(lines, "   "+item)
		} else {
			lines[last] += item
		}
	}
	p.Linef("%s", strings.Join(lines, "\n"))
}

const columnGap = 2

func tableWidth(rows [][]string) int {
	total := -columnGap
	for column := range rows[0] {
		widest := 0
		for _, row := range rows {
			widest = max(widest, runewidth.StringWidth(row[column]))
		}
		total += widest + columnGap
	}
	return total
}

// Table prints rows in aligned columns.
func (p *Printer) Table(rows [][]string) {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, columnGap, ' ', 0)
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = p.Clean(cell)
		}
		fmt.Fprintln(columns, strings.Join(cells, "\t"))
	}
	_ = columns.Flush() // a strings.Builder cannot fail
	for line := range strings.Lines(text.String()) {
		p.Raw(strings.TrimRight(line, " \n") + "\n")
	}
}

// paragraph prints text wrapped to the reference's width, and nothing for none.
func (p *Printer) paragraph(indent, text string) {
	for _, line := range WrapWords(p.Clean(text), referenceWidth-len(indent)) {
		p.Linef("%s%s", indent, line)
	}
}

// WrapWords breaks text into lines that fit the width.
func WrapWords(text string, width int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && runewidth.StringWidth(lines[last]+word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, strings.Split(runewidth.Wrap(word, width), "\n")...)
		}
	}
	return lines
}
