package registry_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gcp-provision/gcp-provision/internal/registry"
)

// script stands for a built plugin wherever it is not launched.
const script = "#!/bin/sh\n"

func open(t *testing.T) (r *registry.Registry, dir string) {
	t.Helper()
	dir = filepath.Join(t.TempDir(), "registry")
	t.Setenv("PROVISION_PLUGIN_DIR", dir)
	r, err := registry.Open()
	check(t, err)
	return r, dir
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func failsWith(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one that says %q", err, part)
	}
}

func writeFiles(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(content), 0o700))
	}
	return dir
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	check(t, err)
	return string(data)
}

func zipOf(t *testing.T, files map[string]string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for name, content := range files {
		file, err := archive.Create(name)
		check(t, err)
		_, err = file.Write([]byte(content))
		check(t, err)
	}
	check(t, archive.Close())
	return data.Bytes()
}

// tarOf makes a tar.gz of the entries, with script as the content of each file.
func tarOf(t *testing.T, entries ...tar.Header) []byte {
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	for _, entry := range entries {
		file := entry.Typeflag == 0 && entry.Size == 0
		if file {
			entry.Size = int64(len(script))
		}
		check(t, archive.WriteHeader(&entry))
		if file {
			_, err := archive.Write([]byte(script))
			check(t, err)
		}
	}
	_ = archive.Close() // fails for an entry that only claims a size
	check(t, compressed.Close())
	return data.Bytes()
}

func serve(t *testing.T, data []byte) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/missing":
			http.NotFound(w, r)
		case "/huge":
			w.Header().Set("Content-Length", "9999999999")
		default:
			_, _ = w.Write(data)
		}
	}))
	t.Cleanup(server.Close)
	return server
}

func checksumOf(data []byte) string { return fmt.Sprintf("sha256:%x", sha256.Sum256(data)) }
