package sandbox_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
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

// The first release wrote this journal, which is never made again. It was closed with five operations unfinished.
func TestFormat1StillOpens(t *testing.T) {
	const century = 100 * 365 * 24 * time.Hour
	c := start(t, sandbox.Options{
		Dir: dirWith(t, readJournal(t, filepath.Join("testdata", "format1"))), OperationTTL: century, Quotas: map[string]int{"CPUS": 6},
	})
	c.wantResources("storage#object o", "dns#managedZone z", "dns#resourceRecordSet www.example.com.", "compute#instanceTemplate t",
		"compute#network n", "compute#address ip", "compute#subnetwork s", "compute#disk d", "compute#instanceGroupManager m",
		"compute#instanceGroup g", "compute#instance a")
	nic := `"networkInterfaces":[{"subnetwork":"` + region + `subnetworks/s"}]`
	c.run(`
		GET global/networks => items.#=1
		GET ` + zone + `disks/d => sizeGb=20
		GET ` + zone + `instances/a => deletionProtection=true; disks.0.autoDelete=false
		GET ` + zone + `instanceGroupManagers/m => status.isStable=true; currentActions.none=1
		GET ` + zone + `operations?filter=targetLink+eq+.*doomed => items.0.error.errors.0.code=ZONE_RESOURCE_POOL_EXHAUSTED; items.0.httpErrorStatusCode=503
		POST ` + zone + `instances` + requestID + ` ` + vm("a") + ` => targetId=<` + zone + `instances/a id>
		GET ` + zone + `instanceGroups/g => size=1
		DELETE ` + region + `addresses/ip => 400 resourceInUseByAnotherResource
		DELETE ` + region + `subnetworks/s => 400 resourceInUseByAnotherResource
		POST ` + zone + `instances ` + vm("b", nic) + `
		GET ` + zone + `instances/b => networkInterfaces.0.networkIP=10.0.0.4
		POST ` + zone + `instances ` + vm("c", nic) + ` => QUOTA_EXCEEDED
		POST managedZones/z/changes {"deletions":[{"name":"www.example.com.","type":"A","ttl":60,"rrdatas":["192.0.2.1"]}]} => id=2`)
	response, err := http.Get(c.URL() + "/storage/v1/b/demo/o/o?alt=media")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if got, err := io.ReadAll(response.Body); string(got) != `{"kept":true}` {
		t.Errorf("the object holds %q (%v)", got, err)
	}
}

func TestANewerFormatIsRefusedAndKept(t *testing.T) {
	journal := []byte("provision sandbox, format 2\nwhatever comes next")
	dir := dirWith(t, journal)
	_, err := sandbox.Start(t.Context(), "", sandbox.Options{Dir: dir})
	if got := fmt.Sprint(err); !strings.Contains(got, "format 2") || !strings.Contains(got, "upgrade") || strings.Contains(got, "delete") {
		t.Errorf("got %v, want the format named, and advice to upgrade and not to delete", err)
	}
	if !bytes.Equal(readJournal(t, dir), journal) {
		t.Error("the journal was changed")
	}
}

func TestDamageIsRefusedAndKept(t *testing.T) {
	dir := t.TempDir()
	start(t, sandbox.Options{Dir: dir}).run(`POST global/addresses {"name":"a"}`)
	good := readJournal(t, dir)
	for want, journal := range map[string][]byte{
		"damaged":            bytes.Replace(good, []byte("default"), []byte("Default"), 1),
		"no sandbox journal": good[1:],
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
		POST ` + secrets + `?secretId=s {"replication":{"automatic":{}}}
		POST ` + secrets + `/s:addVersion {"payload":{"data":"cGF5bG9hZC10ZXh0"}}
		POST ` + sql + ` {"name":"db","rootPassword":"root-word"}
		POST /sandbox/faults slow,delay=1h
		POST& global/sslCertificates {"name":"c","selfManaged":{"certificate":` + certificate + `,"privateKey":` + key + `}}`)
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(readJournal(t, opts.Dir), []byte("top-secret")) || bytes.Contains(plain, []byte("PRIVATE KEY")) {
		t.Error("a secret was stored")
	}
	// A Seal may encrypt only the secrets that it finds in a record.
	if !bytes.Contains(plain, []byte("payload-text")) || !bytes.Contains(plain, []byte("root-word")) || bytes.Contains(plain, []byte("cGF5bG9hZC10ZXh0")) {
		t.Error("a secret was stored in a form that Seal cannot find")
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
	start(t, opts).run("GET " + zone + "instances/a => metadata.items.0.value=top-secret\nGET " + secrets + "/s/versions/1:access => payload.data=cGF5bG9hZC10ZXh0")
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
