package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"testing"
)

func TestTableIsCurrent(t *testing.T) {
	documents, readErr := readDocuments()
	table, err := zip.OpenReader("../table.zip")
	if err := errors.Join(readErr, err); err != nil {
		t.Fatal(err)
	}
	defer table.Close()
	if len(table.File) != len(documents) {
		t.Errorf("the table has %d documents, want %d: run go generate ./internal/apispec", len(table.File), len(documents))
	}
	for _, d := range documents {
		if got, err := fs.ReadFile(table, d.Name+"."+d.Version); err != nil || !bytes.Equal(got, condense(d)) {
			t.Errorf("%s/%s is stale (%v): run go generate ./internal/apispec", d.Name, d.Version, err)
		}
	}
}

func TestMarksComeFromTheStartOfADescription(t *testing.T) {
	for description, want := range map[string]string{
		"Required. Immutable. The size.":          "ir",
		"Optional. Input only. The password.":     "w",
		"[Output Only] The address.":              "o",
		"The size. Immutable. Required if large.": "",
	} {
		if got := (writer{doc: &document{Name: "redis"}}).marks("redis.Instance", "size", &schema{Description: description}); got != want {
			t.Errorf("%q has the marks %q, want %q", description, got, want)
		}
	}
}
