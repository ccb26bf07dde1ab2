package view

import (
	"fmt"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/gcp-provision/gcp-provision/internal/blueprint"
	"github.com/gcp-provision/gcp-provision/internal/lazy"
	"github.com/gcp-provision/gcp-provision/internal/userfile"
)

// quotable returns a file's lines, unless it may be a file of secrets.
func (v *View) quotable(path string) []string {
	if v.MayHoldSecrets(path) {
		return nil
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	text, err := userfile.ReadText(path)
	if err != nil || !utf8.Valid(text) {
		return nil
	}
	return strings.Split(string(text), "\n")
}

const (
	// maxQuotedLine avoids searching one huge line again for each of its findings.
	maxQuotedLine  = 16 << 10
	maxQuotedWidth = 70
)

// mayHoldCredential matches a line that is not quoted: a blueprint that does not
// load has not yet told which of its values are secret.
var mayHoldCredential = lazy.Compile(
	`(?i)(private_key|_secret|token|password|auth)["']?\s*:\s*[^\s{*&]|^\s*[A-Za-z0-9+/=]{40,}\s*$|^\s*(default|value)\s*:\s*[^\s{\[]\S{11}`)

// quote shows a source line with a caret under the column.
func (v *View) quote(line string, pos blueprint.Position) {
	if len(line) > maxQuotedLine {
		return
	}
	line = strings.ReplaceAll(strings.TrimRight(line, "\r"), "\t", " ")
	if mayHoldCredential.MatchString(strings.ReplaceAll(line, "get_secret", "")) || v.Log.Clean(line) != line {
		return
	}
	runes := []rune(line)
	column := min(max(pos.Column-1, 0), len(runes))
	if column > maxQuotedWidth-20 && len(runes) > maxQuotedWidth {
		runes, column = append([]rune("…"), runes[column-20:]...), 21
	}
	number := fmt.Sprintf("%5d", pos.Line)
	v.Log.Linef("%s | %s", number, runewidth.Truncate(string(runes), maxQuotedWidth, "…"))
	v.Log.Linef("%*s | %*s%s", len(number), "", runewidth.StringWidth(string(runes[:column])), "", v.Log.paint(color.FgRed, "^"))
}
