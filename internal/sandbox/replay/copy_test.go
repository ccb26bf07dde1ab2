package replay

import (
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// identityFields are those by which an object is known to be someone's.
var identityFields = []string{"id", "uid", "uniqueId", "creationTimestamp", "creationTime", "createTime", "timeCreated", "description", "labels"}

func TestCopiesOfRecordedObjectsKeepTheirIdentity(t *testing.T) {
	for _, variable := range []string{"PROVISION_RECORDINGS", "PROVISION_SERVICE_RECORDINGS"} {
		t.Run(variable, func(t *testing.T) {
			if os.Getenv(variable) == "" {
				t.Skip(variable + " is not set")
			}
			copied := 0
			err := filepath.WalkDir(os.Getenv(variable), func(path string, _ fs.DirEntry, err error) error {
				if extension := filepath.Ext(path); err == nil && (extension == ".log" || extension == ".yaml") {
					copied += copyRecording(t, path)
				}
				return err
			})
			if t.Logf("%d objects were copied", copied); err != nil || copied == 0 {
				t.Errorf("nothing was copied: %v", err)
			}
		})
	}
}

// copyRecording plants the first answer about each object of a recording, and reads it back.
func copyRecording(t *testing.T, file string) (copied int) {
	exchanges, err := Read(file)
	if err != nil {
		t.Fatal(err)
	}
	server, err := sandbox.Start(t.Context(), "", sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	client, planter, seen := &player{t: t, server: server}, server.NewCopy(), map[string]bool{}
	for _, e := range exchanges {
		address, err := url.Parse(e.Request.URL)
		if err != nil || e.Request.Method != http.MethodGet || e.Response.Code != http.StatusOK {
			continue
		}
		m, target := Match(http.MethodGet, address)
		want, _ := core.ParseObject([]byte(e.Response.Body))
		objects := sandbox.ObjectsAlong(target)
		if m == nil || strings.HasSuffix(m.Response, "Operation") || m.ID == "dns.changes.get" || len(objects) == 0 || objects[len(objects)-1] != target || seen[target] || want == nil {
			continue
		}
		// What the sandbox provides, or does not serve, is never copied.
		if status, _ := client.send(http.MethodGet, target, nil); status != http.StatusNotFound {
			continue
		}
		if seen[target] = true; len(objects) > 1 { // A recording may never read the parent.
			if err := server.StandIn(objects[len(objects)-2], rehearsal.Hint{}); err != nil {
				t.Fatal(err)
			}
		}
		if err := planter.Plant(http.MethodGet, target, want); err != nil {
			t.Errorf("%s: %s: %v", filepath.Base(file), target, err)
			continue
		}
		copied++
		status, got := client.send(http.MethodGet, target, nil)
		for _, field := range identityFields {
			if status != http.StatusOK || !core.Equal(got[field], want[field]) {
				t.Errorf("%s: %s: status %d, and %s is %v, want %v", filepath.Base(file), target, status, field, got[field], want[field])
				break
			}
		}
	}
	return copied
}
