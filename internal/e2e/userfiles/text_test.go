//go:build unix

// Package userfiles tests how the files and values that users give are read.
package userfiles

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// newProject starts a parallel test whose b.yaml holds the sections.
func newProject(t *testing.T, sections string) *e2e.Project {
	t.Helper()
	t.Parallel()
	p := e2e.New(t, sandbox.Options{})
	p.Write("b.yaml", e2e.Header+sections)
	return p
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text) // any UTF-8 encodes
		return encoded
	}
}

var encodings = map[string]func(string) string{
	"UTF-8 with a mark": func(text string) string { return "\ufeff" + text },
	"UTF-16LE":          utf16(unicode.LittleEndian),
	"UTF-16BE":          utf16(unicode.BigEndian),
}

const vm = `inputs: {file: {default: boot.sh}}
node_templates:
  vm:
    type: cloudify.nodes.gcp.Instance
    properties: {image_id: debian-cloud/debian-12, zone: us-east1-b, startup_script: {type: file, script: {get_input: file}}}
`

const certificate = `  certificate:
    type: cloudify.nodes.gcp.SslCertificate
    properties: {certificate: {type: file, data: site.crt}, private_key: {type: file, data: site.key}}
`

const script = `  app:
    type: cloudify.nodes.Root
    interfaces:
      cloudify.interfaces.lifecycle:
        create: {implementation: script.script_runner.tasks.run, inputs: {script_path: {get_input: file}}}
        delete: {implementation: delete.sh}
`

func TestTheCloudGetsTextHoweverItWasSaved(t *testing.T) {
	const boot = "#!/bin/sh\necho Grüße 🚀\n"
	for name, encode := range encodings {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, vm+certificate)
			public, private := keys.NewCertificate(t)
			p.Write("boot.sh", encode(boot))
			p.Write("site.crt", encode(public))
			p.Write("site.key", encode(private))
			p.Run("install", "b.yaml")
			e2e.Expect(t, p.Resource("compute#sslCertificate", "*"), "certificate", public)
			e2e.Says(t, e2e.Text(p.Resource("compute#instance", "*")["metadata"]), `"#!/bin/sh\necho Grüße 🚀\n"`)
			p.Write("boot.sh", boot)
			p.Write("site.crt", strings.ReplaceAll(public, "\n", "\r\n"))
			p.Write("site.key", strings.TrimSpace(private))
			p.Settled("b.yaml")
		})
	}
}

func TestAStartupScriptThatWouldNotRunIsExplained(t *testing.T) {
	p := newProject(t, vm)
	p.Write("boot.sh", "e\x00c\x00h\x00o\x00")
	p.Fail([]string{"validate", "b.yaml"}, "b.yaml:7:", "save it as UTF-8")
	for text, want := range map[string]string{"": "is empty", "echo caf\xe9\n": "save it as UTF-8", "#!/bin/sh\r\necho\r\n": "save it with LF"} {
		p.Write("boot.sh", text)
		e2e.Says(t, p.Run("validate", "b.yaml").Stderr, want)
	}
}

func TestScriptsRunHoweverTheyWereSaved(t *testing.T) {
	for name, encode := range encodings {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "inputs: {file: {}}\nnode_templates:\n"+script)
			p.Flags = append(p.Flags, "--run-scripts")
			create := encode(strings.ReplaceAll(`#!/bin/sh
ctx download-resource-and-render note.txt "$HOME/rendered"
ctx download-resource note.txt "$HOME/copied"
ctx logger info "$(cat "$HOME/rendered") $(wc -c <"$HOME/copied" | tr -d ' ')."
`, "\n", "\r\n"))
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(create)) }))
			defer server.Close()
			note := encode("Zoë {{ 1 + 1 }}")
			p.Write("create.sh", create)
			p.Write("note.txt", note)
			p.Write("delete.sh", encode("ctx logger info Tschüß\n"))
			for _, file := range []string{"create.sh", server.URL + "/create.sh"} {
				e2e.Says(t, p.Run("install", "b.yaml", "-i", "file="+file).Stderr, " Zoë 2 "+e2e.Text(len(note))+".")
			}
			e2e.Must(t, os.Remove(filepath.Join(p.Dir, "delete.sh")))
			e2e.Says(t, p.Run("uninstall").Stderr, "Tschüß")
		})
	}
}

func TestAFindingQuotesItsLineFromUTF16(t *testing.T) {
	p := newProject(t, "")
	p.Write("b.yaml", encodings["UTF-16LE"](e2e.Header+"node_templates: {nœud: {type: Nothing}}\n"))
	p.Fail([]string{"validate", "b.yaml"}, "3 | node_templates: {nœud")
}

// sparse makes a file that is over the limit, and takes no room.
func sparse(p *e2e.Project, name string) {
	p.Write(name, "")
	e2e.Must(p.T, os.Truncate(filepath.Join(p.Dir, name), 9<<20))
}

// readers are nodes that read the file that an input names.
var readers = map[string]string{
	"startup script": vm[strings.Index(vm, "  vm:"):],
	"certificate":    strings.NewReplacer("site.crt", "{get_input: file}", "site.key", "{get_input: file}").Replace(certificate),
	"script":         strings.Replace(script, "        delete: {implementation: delete.sh}\n", "", 1),
	"public key":     "  key: {type: cloudify.nodes.gcp.KeyPair, properties: {use_external_resource: true, user: ada, public_key_path: {get_input: file}}}\n",
}

func TestHugeAndEndlessFilesAreRefused(t *testing.T) {
	for name, node := range readers {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, "inputs: {file: {}}\nnode_templates:\n"+node)
			sparse(p, "huge")
			e2e.Must(t, syscall.Mkfifo(filepath.Join(p.Dir, "pipe"), 0o600))
			for _, c := range [][2]string{{"huge", "limit of 8 MiB"}, {"/dev/zero", "limit of 8 MiB"}, {"pipe", "it is a pipe"}} {
				if p.Fail([]string{"validate", "b.yaml", "-i", "file=" + c[0]}, "b.yaml:", c[1]); t.Failed() {
					return // with no limit, the next would never end
				}
			}
		})
	}
}

func TestAHugeKeyFileIsRefused(t *testing.T) {
	p := newProject(t, "node_templates: {net: {type: cloudify.nodes.gcp.Network, properties: {gcp_config: {project: demo-project, auth: key.json}}}}\n")
	sparse(p, "key.json")
	p.Flags, p.Env = nil, append(p.Env, e2e.Endpoints(p.Cloud.URL())...)
	p.Fail([]string{"plan", "b.yaml"}, "limit of 8 MiB")
}

func TestWhatIsCopiedHasNoSizeLimit(t *testing.T) {
	p := newProject(t, "inputs: {file: {default: create.sh}}\nnode_templates:\n"+readers["script"])
	sparse(p, "huge")
	p.Write("create.sh", "ctx download-resource huge "+p.Dir+"/copy\nctx download-resource huge "+p.Dir+"/huge\n")
	p.Run("install", "b.yaml", "--run-scripts")
	for _, name := range []string{"copy", "huge"} {
		if size := len(e2e.Read(t, p.Dir, name)); size != 9<<20 {
			t.Errorf("%s has %d bytes", name, size)
		}
	}
}

func TestAnImageMustBeARegularFile(t *testing.T) {
	p := newProject(t, "node_templates: {image: {type: cloudify.nodes.gcp.Image, properties: {image_path: /dev/null}}}\n")
	p.Fail([]string{"validate", "b.yaml"}, "name a regular file")
}

func TestSecretsMayComeThroughAPipe(t *testing.T) {
	p := newProject(t, "node_templates: {a: {type: cloudify.nodes.Root, properties: {resource_id: {get_secret: pw}}}}\n")
	command := p.Command("install", "b.yaml", "--secrets", "/dev/stdin")
	command.Stdin = strings.NewReader("pw: hunter2\n")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}
