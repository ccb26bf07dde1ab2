package archive_test

import (
	"archive/tar"
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/archive"
)

func TestUnpackStaysInsideItsFolder(t *testing.T) {
	link := func(name, target string) *tar.Header {
		return &tar.Header{Name: name, Linkname: target, Typeflag: tar.TypeSymlink}
	}
	for name, entries := range map[string][]*tar.Header{
		"parent":         {{Name: "../escaped"}},
		"link":           {link("up", ".."), {Name: "up/escaped"}},
		"unused chain":   {link("a/b", ".."), link("a/b/c", "..")},
		"chain of links": {link("a/b", ".."), link("a/b/c", ".."), {Name: "c/escaped"}},
	} {
		var packed bytes.Buffer
		writer := tar.NewWriter(&packed)
		for _, entry := range entries {
			if err := writer.WriteHeader(entry); err != nil {
				t.Fatal(err)
			}
		}
		if err := writer.Close(); err != nil {
			t.Fatal(err)
		}
		dir := t.TempDir()
		if err := archive.Unpack(t.Context(), bytes.NewReader(packed.Bytes()), int64(packed.Len()), filepath.Join(dir, "inner")); err == nil {
			t.Errorf("%s: no error", name)
		}
		if left, _ := os.ReadDir(dir); len(left) != 1 {
			t.Errorf("%s: wrote %v", name, left)
		}
	}
}
