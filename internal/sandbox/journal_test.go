package sandbox_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func readJournal(t *testing.T, dir string) []byte {
	data, err := os.ReadFile(filepath.Join(dir, "cloud.journal"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// dirWith is what a process that was killed with this on disk leaves behind.
func dirWith(t *testing.T, journal []byte) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "cloud.journal"), journal, 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestCloudSurvivesAKill(t *testing.T) {
	dir := t.TempDir()
	c := start(t, sandbox.Options{Dir: dir})
	insert := zone + "instances" + requestID
	c.run("POST " + zone + `disks {"name":"d"}` + "\nPOST /sandbox/faults slow,delay=50ms\n" + "POST& " + zone + `disks/d/resize {"sizeGb":"2000"}`)
	before := len(readJournal(t, dir))
	first := c.send("POST", insert, vm("a"))
	journal := readJournal(t, dir)

	c = start(t, sandbox.Options{Dir: dirWith(t, journal)})
	c.run("POST " + insert + " " + vm("a") + " => name=" + first.at("name") + `
		GET ` + zone + `instances/a => status=RUNNING
		POST ` + c.get(zone+"operations").at("items.1.selfLink") + `/wait
		GET ` + zone + `disks/d => sizeGb=2000
		DELETE ` + zone + `disks/a => 400 resourceInUseByAnotherResource
		POST ` + zone + `instances ` + vm("b") + `
		GET ` + zone + `instances/b => networkInterfaces.0.networkIP=10.142.0.3`)

	for _, torn := range []int{before + 5, before + 40} {
		opts := sandbox.Options{Dir: dirWith(t, journal[:torn])}
		c = start(t, opts)
		c.run("GET " + zone + "disks/a => 404 notFound\nPOST global/addresses {\"name\":\"next\"}")
		if err := c.Close(); err != nil {
			t.Fatal(err)
		}
		start(t, opts).wantResources("compute#address next", "compute#disk d")
	}
}

func TestDamageIsRefusedAndKept(t *testing.T) {
	dir := t.TempDir()
	start(t, sandbox.Options{Dir: dir}).run(`POST global/addresses {"name":"a"}`)
	good := readJournal(t, dir)
	for want, journal := range map[string][]byte{
		"damaged":       bytes.Replace(good, []byte("default"), []byte("Default"), 1),
		"newer version": bytes.Replace(good, []byte("format 1"), []byte("format 2"), 1),
	} {
		dir := dirWith(t, journal)
		if _, err := sandbox.Start(t.Context(), "", sandbox.Options{Dir: dir}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if !bytes.Equal(readJournal(t, dir), journal) {
			t.Errorf("%s: the journal was changed", want)
		}
	}
}

func TestSecondOpenerWaits(t *testing.T) {
	opts := sandbox.Options{Dir: t.TempDir()}
	start(t, opts)
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := sandbox.Start(ctx, "", opts); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, want a wait until the deadline", err)
	}
}

func TestNoSecretOnDisk(t *testing.T) {
	certificate, key := keyPair(t)
	var plain []byte
	opts := sandbox.Options{
		Dir: t.TempDir(),
		Seal: func(b []byte) ([]byte, error) {
			plain = append(plain, b...)
			return base64.StdEncoding.AppendEncode(nil, b), nil
		},
		Unseal: func(b []byte) ([]byte, error) { return base64.StdEncoding.AppendDecode(nil, b) },
	}
	c := start(t, opts)
	c.run("POST " + zone + "instances " + vm("a", `"metadata":{"items":[{"key":"k","value":"top-secret"}]}`) + `
		POST /sandbox/faults slow,delay=1h
		POST& global/sslCertificates {"name":"c","selfManaged":{"certificate":` + certificate + `,"privateKey":` + key + `}}`)
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(readJournal(t, opts.Dir), []byte("top-secret")) || bytes.Contains(plain, []byte("PRIVATE KEY")) {
		t.Error("a secret was stored")
	}
	entries, _ := os.ReadDir(opts.Dir)
	for _, entry := range entries {
		if info, _ := entry.Info(); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", entry.Name(), info.Mode())
		}
	}
	if _, err := sandbox.Start(t.Context(), "", sandbox.Options{Dir: opts.Dir}); err == nil || !strings.Contains(err.Error(), "needs its key") {
		t.Errorf("with no key: %v", err)
	}
	start(t, opts).run("GET " + zone + "instances/a => metadata.items.0.value=top-secret")
}

func BenchmarkStart(b *testing.B) {
	opts := sandbox.Options{Dir: b.TempDir()}
	for b.Loop() {
		c := open(b, opts)
		c.get("global/networks/default")
		if err := c.Close(); err != nil {
			b.Fatal(err)
		}
	}
}
