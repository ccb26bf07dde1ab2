package gcp

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/api/googleapi"

	"github.com/gcp-provision/gcp-provision/internal/policy"
)

type object = map[string]any

// protocol is how the APIs of one style are spoken to.
type protocol interface {
	// url is where a request's path leads.
	url(path string) (*url.URL, error)
	// send makes a change, and waits until it has taken effect.
	send(ctx context.Context, r Request) (object, error)
	// find is [Client.Outcome].
	find(ctx context.Context, r Request) (reply object, arrived bool, err error)
	// items returns the objects in one page of a collection.
	items(path string, page object) []object
	classify(*googleapi.Error) Cause
	// repeatable says whether the transport may resend a request that got no answer.
	repeatable(r Request) bool
}

// protocolFor finds the API of a path. One from "projects/" on is Compute
// Engine's or Cloud DNS's, and any other starts with //HOST/.
func (c *Client) protocolFor(path string) protocol {
	switch {
	case strings.HasSuffix(path, policy.Suffix):
		return c.policies
	case strings.HasPrefix(path, "//"):
		return restProtocol{c}
	case Ref(path).isDNS():
		return c.dns
	}
	return c.compute
}

// serviceOf returns the host of a path's API.
func serviceOf(path string) string {
	if host := Ref(path).Host(); host != "" {
		return host
	} else if Ref(path).isDNS() {
		return "dns.googleapis.com"
	}
	return "compute.googleapis.com"
}

// under returns the URL of an unescaped path within an API's root.
func under(root, path string) (*url.URL, error) {
	address, err := url.Parse(root)
	if err == nil {
		address.Path += path
	}
	return address, err
}

// call sends one request as JSON, and decodes the reply. repeated is as in [Error].
func (c *Client) call(ctx context.Context, api protocol, r Request) (reply object, repeated bool, err error) {
	notes := &callNotes{service: serviceOf(r.Path), classify: api.classify, repeatable: r.Method == http.MethodGet || api.repeatable(r)}
	request, err := newHTTPRequest(context.WithValue(ctx, notesKey{}, notes), api, r)
	if err != nil {
		return nil, false, err
	}
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		err = googleapi.CheckResponse(response)
	}
	if err = explain(err, api.classify); err != nil {
		if failure := Answered(err); failure != nil {
			failure.Repeated, failure.Service = notes.repeated, notes.service
		}
		return nil, notes.repeated, err
	}
	text, err := io.ReadAll(response.Body)
	if err == nil && len(text) > 0 {
		err = json.Unmarshal(text, &reply, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		return nil, notes.repeated, fmt.Errorf("read the reply to %s %s: %w", r.Method, r.Path, err)
	}
	return reply, notes.repeated, nil
}

func newHTTPRequest(ctx context.Context, api protocol, r Request) (*http.Request, error) {
	address, err := api.url(r.Path)
	if err != nil {
		return nil, err
	}
	var content io.Reader
	mediaType := "application/json"
	if r.Body != nil {
		text, err := json.Marshal(r.Body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if strings.HasPrefix(r.Path, uploadRoot) {
			text, mediaType, err = encodeUpload(r.Body)
		}
		if err != nil {
			return nil, fmt.Errorf("encode the request: %w", err)
		}
		content = bytes.NewReader(text)
	}
	query := address.Query()
	query.Set("prettyPrint", "false")
	for name, value := range r.Query {
		query.Set(name, value)
	}
	address.RawQuery = query.Encode()
	request, err := http.NewRequestWithContext(ctx, r.Method, address.String(), content)
	if err != nil {
		return nil, fmt.Errorf("make the request: %w", err)
	}
	if r.Body != nil {
		request.Header.Set("Content-Type", mediaType)
	}
	return request, nil
}

func objectsIn(list any) (objects []object) {
	items, _ := list.([]any)
	for _, item := range items {
		if each, isObject := item.(object); isObject {
			objects = append(objects, each)
		}
	}
	return objects
}

func textIn(reply object, field string) string {
	text, _ := reply[field].(string)
	return text
}
