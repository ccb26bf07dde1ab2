package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type document struct {
	Name, Version, Revision, RootURL, ServicePath string
	Auth                                          struct {
		OAuth2 struct{ Scopes map[string]any }
	}
	Parameters map[string]*schema
	Schemas    map[string]*schema
	resource
}

type resource struct {
	Resources map[string]resource
	Methods   map[string]method
}

type method struct {
	HTTPMethod, Path, FlatPath string
	Parameters                 map[string]*schema
	Request, Response          *schema
	SupportsMediaUpload        bool
}

type schema struct {
	Ref                         string `json:"$ref"`
	Type, Format, Location      string
	Description                 string
	ReadOnly, Required          bool
	Enum                        []string
	Items, AdditionalProperties *schema
	Properties                  map[string]*schema
}

// lasting are APIs that are in service, though their documents are no longer revised.
var lasting = []string{"firebaserules/v1", "iam/v2", "identitytoolkit/v2", "securesourcemanager/v1"}

var generallyAvailable = regexp.MustCompile(`^v\d+$`)

// readDocuments returns those of Google Cloud's generally available APIs. One that
// was not revised in the year before the newest is taken for retired.
func readDocuments() ([]*document, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "google.golang.org/api").Output()
	if err != nil {
		return nil, fmt.Errorf("locate google.golang.org/api: %w", err)
	}
	paths, err := filepath.Glob(filepath.Join(strings.TrimSpace(string(dir)), "*", "v*", "*-api.json"))
	if err != nil {
		return nil, err
	}
	var documents []*document
	newest := 0
	for _, path := range paths {
		if !generallyAvailable.MatchString(filepath.Base(filepath.Dir(path))) {
			continue
		}
		d := &document{}
		data, err := os.ReadFile(path)
		if err == nil {
			err = json.Unmarshal(data, d)
		}
		if err != nil {
			return nil, fmt.Errorf("read %s: %w", path, err)
		}
		if _, isCloud := d.Auth.OAuth2.Scopes["https://www.googleapis.com/auth/cloud-platform"]; isCloud && generallyAvailable.MatchString(d.Version) {
			documents, newest = append(documents, d), max(newest, d.date())
		}
	}
	const year = 10000 // in a date such as 20260131
	return slices.DeleteFunc(documents, func(d *document) bool {
		return d.date() < newest-year && !slices.Contains(lasting, d.Name+"/"+d.Version)
	}), nil
}

func (d *document) date() int {
	date, _ := strconv.Atoi(d.Revision) // one with no date counts as old
	return date
}
