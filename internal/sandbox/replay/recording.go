package replay

import (
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/gcp-provision/gcp-provision/internal/apispec"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/conform"
)

// An Exchange is a request and its response.
type Exchange struct {
	Request  struct{ Method, URL, Body string }
	Response struct {
		Code int
		Body string
	}
}

var (
	statusLine = regexp.MustCompile(`(?m)^(\d{3})( [A-Z].*)?$`)
	apiVersion = regexp.MustCompile(`/(compute|dns)/(?:beta|alpha|v1beta2)/`)
)

// Read reads a go-vcr cassette, or k8s-config-connector's text log. Beta URLs become v1.
func Read(path string) ([]Exchange, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r", "", "${projectId}", "example-project", "${uniqueId}", "unique",
		"projects/${projectNumber}/", "projects/example-project/", "projects/123456789/", "projects/example-project/").Replace(string(data))
	text = apiVersion.ReplaceAllString(text, "/$1/v1/")
	if strings.Contains(text, "\ninteractions:") || strings.HasPrefix(text, "interactions:") {
		var cassette struct{ Interactions []Exchange }
		err := yaml.Unmarshal([]byte(text), &cassette)
		return cassette.Interactions, err
	}
	var exchanges []Exchange
	for block := range strings.SplitSeq(text, "\n---\n") {
		block = strings.TrimSpace(block)
		status := statusLine.FindStringSubmatchIndex(block)
		if status == nil {
			continue // gRPC calls have no status line.
		}
		var e Exchange
		line, _, _ := strings.Cut(block, "\n")
		e.Request.Method, e.Request.URL, _ = strings.Cut(line, " ")
		_, e.Request.Body, _ = strings.Cut(block[:status[0]], "\n\n")
		_, e.Response.Body, _ = strings.Cut(block[status[0]:], "\n\n")
		e.Response.Code, _ = strconv.Atoi(block[status[2]:status[3]])
		exchanges = append(exchanges, e)
	}
	if len(exchanges) == 0 {
		return nil, fmt.Errorf("%s holds no exchange", path)
	}
	return exchanges, nil
}

var (
	// otherVersion finds a version that the table lacks, such as v1beta1.
	otherVersion = regexp.MustCompile(`^/(sql/)?(v\d+)(alpha|beta|p\d)\w*/`)
	// location starts the host of a regional endpoint.
	location = regexp.MustCompile(`^.*-`)
)

// Match returns the method that a recorded request calls, or nil, and the path at which the sandbox has it.
func Match(httpMethod string, u *url.URL) (*apispec.Method, string) {
	host, _, _ := strings.Cut(u.Host, ".")
	api := location.ReplaceAllString(host, "")
	target := "/" + api + strings.TrimPrefix(otherVersion.ReplaceAllString(u.EscapedPath(), "/$2/"), "/"+api)
	if strings.HasPrefix(u.Path, "/upload/") {
		target = u.EscapedPath()
	}
	served, _ := url.Parse(target) // It was part of a URL.
	m, _ := conform.Match(httpMethod, served)
	return m, target
}
