package rehearse

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/gcp-provision/gcp-provision/examples"
	"github.com/gcp-provision/gcp-provision/internal/e2e"
	"github.com/gcp-provision/gcp-provision/internal/e2e/keys"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestTwinOfEachStarterPlansNoChange(t *testing.T) {
	e2e.NeedLong(t)
	starters, err := examples.Starters.ReadDir(".")
	e2e.Must(t, err)
	for _, starter := range starters {
		t.Run(starter.Name(), func(t *testing.T) {
			t.Parallel()
			p := inSandbox(t, sandbox.Options{})
			e2e.Must(t, os.CopyFS(p.Dir, examples.Starters))
			args := []string{starter.Name() + "/blueprint.yaml"}
			p.Run(append([]string{"install"}, args...)...)
			p.settled(args...)
			p.succeeds("--destroy")
		})
	}
}

func TestTwinOfEachCorpusCasePlansNoChange(t *testing.T) {
	e2e.NeedLong(t)
	for _, variable := range []string{"PROVISION_CORPUS", "PROVISION_SERVICE_CORPUS"} {
		t.Run(variable, func(t *testing.T) {
			sources, _ := filepath.Glob(filepath.Join(corpus(t, variable), "*", "source.json"))
			if len(sources) == 0 {
				t.Fatal("there are no cases")
			}
			for _, source := range sources {
				t.Run(filepath.Base(filepath.Dir(source)), func(t *testing.T) {
					t.Parallel()
					p := inSandbox(t, sandbox.Options{})
					args := p.copyCase(filepath.Dir(source))
					p.Run(append([]string{"install", "--stand-ins"}, args...)...)
					p.settled(args...)
				})
			}
		})
	}
}

func corpus(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Skip(variable + " is not set")
	}
	return os.Getenv(variable)
}

// copyCase puts a case of a corpus into the project, and returns the arguments of install.
func (p project) copyCase(dir string) []string {
	var source struct{ Entry string }
	e2e.Must(p.T, os.CopyFS(p.Dir, os.DirFS(dir)), json.Unmarshal([]byte(e2e.Read(p.T, dir, "source.json")), &source))
	p.Write("plugin.yaml", e2e.Read(p.T, e2e.Root(), "plugin.yaml"))
	args := []string{source.Entry, "-i", "inputs.yaml", "--secrets", "secrets.yaml"}
	if filepath.Base(dir) == "st-https-forwarding" {
		certificate, key := keys.NewCertificate(p.T)
		p.Write("tls.json", e2e.Text(map[string]string{"ssl_cert": certificate, "ssl_key": key}))
		args = append(args, "-i", "tls.json")
	}
	return args
}
