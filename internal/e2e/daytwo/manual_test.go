package daytwo

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

var (
	consoleBlock = regexp.MustCompile("(?s)```console\n(.*?)```")
	// randomEnd is the end of an instance's id, or of a name made from one.
	randomEnd = regexp.MustCompile(`([_-])xxxxxx`)
)

// TestTheWalkThrough runs each command of the console blocks in docs/day-two.md
// in a shell. The lines under a command must be in its output, where xxxxxx
// stands for any id and … for any text.
func TestTheWalkThrough(t *testing.T) {
	e2e.NeedLong(t)
	t.Parallel()
	if _, err := exec.LookPath("openssl"); err != nil {
		t.Skip("the walk-through needs openssl")
	}
	var session strings.Builder
	for _, block := range consoleBlock.FindAllStringSubmatch(e2e.Read(t, e2e.Root(), "docs", "day-two.md"), -1) {
		session.WriteString(block[1])
	}
	steps := strings.Split("\n"+strings.ReplaceAll(session.String(), "\\\n", ""), "\n$ ")[1:]
	for _, topic := range []string{"openssl", "--to 4", "--to 2", "heal", "import"} {
		if !strings.Contains(session.String(), topic) {
			t.Errorf("the walk-through lacks %q", topic)
		}
	}
	d := newDeployment(t)
	for _, step := range steps {
		command, shown, _ := strings.Cut(step, "\n")
		shell := exec.CommandContext(t.Context(), "sh", "-c", command)
		shell.Dir, shell.Env = d.Dir, d.Env
		output, err := shell.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, output)
		}
		for line := range strings.Lines(shown) {
			pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimRight(line, "\n")), "…", ".*")
			if !regexp.MustCompile("(?m)^" + randomEnd.ReplaceAllString(pattern, `$1\w{6}`) + "$").Match(output) {
				t.Errorf("%s does not print %q:\n%s", command, line, output)
			}
		}
	}
}
