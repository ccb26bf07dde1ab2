package team

import (
	"bufio"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

const twoDisks = e2e.Header + `
node_templates:
  a: {type: cloudify.nodes.gcp.Volume, properties: {gcp_config: {zone: us-east1-b}}}
  b: {type: cloudify.nodes.gcp.Volume, properties: {gcp_config: {zone: us-east1-b}}, relationships: [{type: cloudify.relationships.depends_on, target: a}]}
`

func TestAKilledSavedPlanIsFinishedByRepeatingIt(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	p.Write("blueprint.yaml", twoDisks)
	p.Run("plan", "blueprint.yaml", "--out", "saved.plan")
	// An artifact store or a checkout may change the file's line ends.
	p.Write("saved.plan", "\uFEFF"+strings.ReplaceAll(e2e.Read(t, p.Dir, "saved.plan"), "\n", "\r\n"))
	killAt(p, "hold-after,call=disks.insert,skip=1", "install", "--plan", "saved.plan")
	p.Run("install", "--plan", "saved.plan")
	p.Settled("blueprint.yaml")
	var history any
	p.JSON(&history, "history")
	e2e.Expect(t, history, "runs.0.result", "unfinished")
	e2e.Expect(t, len(p.Resources("compute#disk")), "", "2")
}

func TestARepeatedPlanDoesNoMoreThanWhatIsLeft(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	stack := func(source, more string) {
		p.Write("blueprint.yaml", e2e.Header+`
node_templates:
  disk: {type: cloudify.nodes.gcp.Volume, properties: {gcp_config: {zone: us-east1-b}}}
  allow: {type: cloudify.nodes.gcp.FirewallRule, properties: {name: allow, allowed: [icmp], sources: [`+source+"]}}\n"+more)
	}
	stack("10.0.0.0/8", "")
	p.Run("install", "blueprint.yaml")
	stack("{get_attribute: [front, address]}",
		"  front: {type: cloudify.nodes.gcp.GlobalAddress, relationships: [{type: cloudify.relationships.depends_on, target: disk}]}")
	p.Run("plan", "blueprint.yaml", "--replace", "disk", "--out", "saved.plan")
	killAt(p, "hold-after,call=Addresses.insert", "install", "--plan", "saved.plan")

	rule := e2e.Link(p.Resource("compute#firewall", "allow"))
	p.API(http.MethodPatch, rule, `{"allowed": [{"IPProtocol": "tcp"}]}`)
	p.WithoutMutations(func() { p.Fail([]string{"install", "--plan", "saved.plan"}, "Needed now", "allowed") })
	p.API(http.MethodPatch, rule, `{"allowed": [{"IPProtocol": "icmp"}]}`)
	e2e.Expect(t, p.Mutations(func() { p.Run("install", "--plan", "saved.plan") }), "", `["firewalls.patch"]`)
}

func TestARunWaitsForTheLock(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	p.Write("blueprint.yaml", twoDisks)
	first, held := p.StartHeld("hold-before,call=disks.insert,n=1", "install", "blueprint.yaml")
	p.Fail([]string{"uninstall", "--lock-timeout", "10ms"}, "Waiting up to 10ms", "locked by install")

	second := p.Command("uninstall", "--lock-timeout", "5m")
	log, err := second.StderrPipe()
	e2e.Must(t, err, second.Start())
	line, err := bufio.NewReader(log).ReadString('\n')
	e2e.Must(t, err)
	e2e.Says(t, line, "Waiting up to 5m")
	held.Release()
	_, err = io.Copy(io.Discard, log)
	e2e.Must(t, err, second.Wait())
	if first.Wait() != 0 || len(p.Calls("compute.disks.delete")) != 2 {
		t.Errorf("the uninstall did not follow the install:\n%s", first.Printed())
	}
}

func TestUsersTextStaysTextInMarkdown(t *testing.T) {
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	p.Write("blueprint.yaml", e2e.Header+"node_templates:\n  \"a\\n````\\n<img src=x> @team\": {type: cloudify.nodes.gcp.Network, properties: {name: net}}\n")
	page := p.Run("plan", "blueprint.yaml", "--format", "markdown").Stdout
	parts := strings.Split(page, "\n`````")
	if len(parts) != 3 || !strings.Contains(parts[1], "<img src=x> @team") || strings.ContainsAny(parts[0]+parts[2], "<@") {
		t.Errorf("the name is not within one code block:\n%s", page)
	}
}
