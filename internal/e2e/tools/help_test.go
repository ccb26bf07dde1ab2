package tools

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
)

var listedCommand = regexp.MustCompile(`(?m)^  ([a-z-]+) {1,20}[A-Z][a-z]`)

func TestEveryHelpHasAnExampleAndFits(t *testing.T) {
	t.Parallel()
	p := offline(t)
	checked := 0
	for queue := []string{"provision"}; len(queue) > 0; queue, checked = queue[1:], checked+1 {
		command := queue[0]
		help := p.Run(append(strings.Fields(command)[1:], "--help")...).Stdout
		expectNarrow(t, command+" --help", help)
		_, rest, _ := strings.Cut(help, "\nExamples:\n")
		examples, rest, _ := strings.Cut(rest, "\n\n")
		if !strings.Contains(examples, command) {
			t.Errorf("%s --help has no example of it", command)
		}
		for _, match := range listedCommand.FindAllStringSubmatch(rest, -1) {
			queue = append(queue, command+" "+match[1])
		}
	}
	if checked < 25 {
		t.Errorf("only %d commands were found", checked)
	}
}

func TestCommandsPageIsCurrent(t *testing.T) {
	t.Parallel()
	if offline(t).Run("help", "--markdown").Stdout != e2e.Read(t, e2e.Root(), "docs", "commands.md") {
		t.Error("docs/commands.md is stale; run: go run ./cmd/provision help --markdown > docs/commands.md")
	}
}
