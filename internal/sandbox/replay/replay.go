package replay

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	_ "embed"
	"encoding/pem"
	"fmt"
	"math/big"
	"net/http"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

//go:embed testdata/differences.yaml
var differences []byte

// An allowance is an entry of testdata/differences.yaml.
type allowance struct {
	Files, Calls, Fields []string
	Reason               string
	used                 bool
}

func readAllowances(t *testing.T) (allowances []*allowance) {
	if err := yaml.Unmarshal(differences, &allowances); err != nil {
		t.Fatal(err)
	}
	return allowances
}

func (a *allowance) covers(file, call, field string) bool {
	fits := func(patterns []string, text string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { ok, _ := path.Match(pattern, text); return ok })
	}
	return fits(a.Files, filepath.Base(file)) && fits(a.Calls, call) && fits(a.Fields, field)
}

var certificatePattern = regexp.MustCompile(`-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----(\\n)?`)

// withKey gives a function that swaps a recording's certificate, whose key is withheld, for one with a key.
func withKey(t *testing.T) func(string) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	escaped := func(typ string, der []byte) string {
		return strings.ReplaceAll(string(pem.EncodeToMemory(&pem.Block{Type: typ, Bytes: der})), "\n", `\n`)
	}
	return func(text string) string {
		text = regexp.MustCompile(`"privateKey":\s*"[^"]*"`).ReplaceAllLiteralString(text, `"privateKey": "`+escaped("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))+`"`)
		return certificatePattern.ReplaceAllStringFunc(text, func(recorded string) string {
			template := &x509.Certificate{SerialNumber: big.NewInt(1)}
			if block, _ := pem.Decode([]byte(strings.ReplaceAll(recorded, `\n`, "\n"))); block != nil {
				if theirs, err := x509.ParseCertificate(block.Bytes); err == nil {
					template.DNSNames = theirs.DNSNames
				}
			}
			der, err := x509.CreateCertificate(rand.Reader, template, template, &key.PublicKey, key)
			if err != nil {
				t.Fatal(err)
			}
			return escaped("CERTIFICATE", der)
		})
	}
}

// Play sends each recording in a folder to a sandbox of its own, and fails the test on a difference that is not
// allowed. It plays the exchanges with Compute and DNS, or with every API.
func Play(t *testing.T, dir string, everyAPI bool) {
	logs, _ := filepath.Glob(filepath.Join(dir, "*.log"))
	cassettes, _ := filepath.Glob(filepath.Join(dir, "*.yaml"))
	allowances, swapKey := readAllowances(t), withKey(t)
	var played, equal, filledIn, fields int
	for _, file := range append(logs, cassettes...) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			exchanges, err := Read(file)
			if err != nil {
				t.Fatal(err)
			}
			server, err := sandbox.Start(t.Context(), "", sandbox.Options{
				Faults: []sandbox.Fault{{Kind: sandbox.Slow, Call: `^compute\..*\.delete$`, Delay: time.Hour}},
			})
			if err != nil {
				t.Fatal(err)
			}
			defer server.Close()
			p := &player{t: t, server: server, made: map[string][]string{}, aliases: map[string]string{}, address: map[string]string{}, adopted: map[string]bool{}}
			if everyAPI {
				p.names, p.sent = map[string]string{}, map[string]bool{}
			}
			p.send(http.MethodGet, "/compute/v1/projects/"+recordedProject, nil) // It existed before its first recorded use.
			reported := map[string]bool{}
			for i, e := range exchanges {
				e.Request.Body, e.Response.Body = swapKey(e.Request.Body), swapKey(e.Response.Body)
				m, c := p.play(e)
				if m == nil {
					continue
				}
				if played, fields = played+1, fields+c.fields; len(c.differences) == 0 {
					equal++
				}
				call := strings.TrimPrefix(m.ID, m.API()+".")
				if m.API() != "compute" && m.API() != "dns" && len(c.differences) > 0 {
					// What a service fills in is not in the documents, so the sandbox cannot know it.
					if call, c.differences = m.ID, slices.DeleteFunc(c.differences, p.unsent); len(c.differences) == 0 {
						filledIn++
					}
				}
				for _, d := range c.differences {
					if j := slices.IndexFunc(allowances, func(a *allowance) bool { return a.covers(file, call, d.field) }); j >= 0 {
						allowances[j].used = true
					} else if !reported[call+d.field] {
						reported[call+d.field] = true
						t.Errorf("exchange %d, %s: %s was %.150s, the sandbox gives %.300s", i, call, d.field, fmt.Sprint(d.want), fmt.Sprint(d.got))
					}
				}
			}
		})
	}
	if played == 0 {
		t.Fatalf("%s holds nothing to replay", dir)
	}
	t.Logf("replayed %d exchanges and compared %d fields; %d exchanges show no difference, and %d more lack only what a service fills in", played, fields, equal, filledIn)
	for _, a := range allowances {
		if !a.used {
			t.Logf("these recordings do not need the entry for %s %s", a.Calls, a.Fields)
		}
	}
}
