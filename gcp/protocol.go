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
)

type object = map[string]any

// protocol is how the APIs of one style are spoken to.
type protocol interface {
	// root is the URL that a request's path follows.
	root() string
	// send makes a change, and waits until it has taken effect.
	send(ctx context.Context, r Request) (object, error)
	// find is [Client.Await].
	find(ctx context.Context, r Request) (arrived bool, err error)
	// items returns the objects in one page of a collection.
	items(path string, page object) []object
	classify(*googleapi.Error) Cause
	// repeatable says whether the transport may resend a request that got no answer.
	repeatable(r Request) bool
}

// protocolFor finds the API of a path. One from "projects/" on is Compute
// Engine's or Cloud DNS's, and any other starts with //SERVICE/.
func (c *Client) protocolFor(path string) (protocol, error) {
	switch rest, named := strings.CutPrefix(path, "//"); {
	case named:
		service, _, _ := strings.Cut(rest, "/")
		return nil, fmt.Errorf("%s is not an API that this release speaks", service)
	case Ref(path).isDNS():
		return c.dns, nil
	}
	return c.compute, nil
}

// call sends one request as JSON, and decodes the reply. repeated is as in [Error].
func (c *Client) call(ctx context.Context, api protocol, r Request) (reply object, repeated bool, err error) {
	notes := &callNotes{classify: api.classify, repeatable: r.Method == http.MethodGet || api.repeatable(r)}
	request, err := newHTTPRequest(context.WithValue(ctx, notesKey{}, notes), api.root(), r)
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
			failure.Repeated = notes.repeated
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

func newHTTPRequest(ctx context.Context, root string, r Request) (*http.Request, error) {
	var content io.Reader
	if r.Body != nil {
		text, err := json.Marshal(r.Body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return nil, fmt.Errorf("encode the request: %w", err)
		}
		content = bytes.NewReader(text)
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, root, content)
	if err != nil {
		return nil, fmt.Errorf("make the request: %w", err)
	}
	query := url.Values{"prettyPrint": {"false"}}
	for name, value := range r.Query {
		query.Set(name, value)
	}
	request.URL.Path, request.URL.RawQuery = request.URL.Path+r.Path, query.Encode()
	if r.Body != nil {
		request.Header.Set("Content-Type", "application/json")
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
