package replay

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

type exchange struct {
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

// readRecording reads a go-vcr cassette, or k8s-config-connector's text log. Beta URLs become v1.
func readRecording(path string) ([]exchange, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	text := strings.NewReplacer("\r", "", "${projectId}", "example-project", "${uniqueId}", "unique",
		"projects/${projectNumber}/", "projects/example-project/", "projects/123456789/", "projects/example-project/").Replace(string(data))
	text = apiVersion.ReplaceAllString(text, "/$1/v1/")
	if strings.Contains(text, "\ninteractions:") || strings.HasPrefix(text, "interactions:") {
		var cassette struct{ Interactions []exchange }
		err := yaml.Unmarshal([]byte(text), &cassette)
		return cassette.Interactions, err
	}
	var exchanges []exchange
	for block := range strings.SplitSeq(text, "\n---\n") {
		block = strings.TrimSpace(block)
		status := statusLine.FindStringSubmatchIndex(block)
		if status == nil {
			continue // gRPC calls have no status line.
		}
		var e exchange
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
