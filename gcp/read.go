package gcp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/api/googleapi"
)

// Get reads an object. It returns nil, and no error, if there is none.
func (c *Client) Get(ctx context.Context, ref Ref) (map[string]any, error) {
	var object map[string]any
	err := c.call(ctx, http.MethodGet, string(ref), nil, nil, &object)
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return object, err
}

type page struct {
	Items         jsontext.Value   `json:"items"`
	ManagedZones  []map[string]any `json:"managedZones"`
	RecordSets    []map[string]any `json:"rrsets"`
	NextPageToken string           `json:"nextPageToken"`
}

// List reads every page of a collection, such as projects/p/global/networks or
// projects/p/aggregated/instances.
func (c *Client) List(ctx context.Context, path string) ([]map[string]any, error) {
	var objects []map[string]any
	query := url.Values{}
	aggregated := Ref(path).part(2) == "aggregated"
	for {
		var next page
		if err := c.call(ctx, http.MethodGet, path, query, nil, &next); err != nil {
			return nil, err
		}
		items, err := next.items(aggregated, Ref(path).part(3))
		if err != nil {
			return nil, fmt.Errorf("read the list %s: %w", path, err)
		}
		objects = append(objects, items...)
		if next.NextPageToken == "" {
			return objects, nil
		}
		query.Set("pageToken", next.NextPageToken)
	}
}

func (p *page) items(aggregated bool, collection string) (items []map[string]any, err error) {
	if p.Items == nil {
		return append(p.ManagedZones, p.RecordSets...), nil
	}
	if !aggregated {
		err = json.Unmarshal(p.Items, &items)
		return items, err
	}
	var scopes map[string]map[string]jsontext.Value
	if err := json.Unmarshal(p.Items, &scopes); err != nil {
		return nil, err
	}
	for _, scope := range slices.Sorted(maps.Keys(scopes)) {
		var scoped []map[string]any
		if text, found := scopes[scope][collection]; found {
			if err := json.Unmarshal(text, &scoped); err != nil {
				return nil, err
			}
		}
		items = append(items, scoped...)
	}
	return items, nil
}

// call sends JSON to a path from "projects/" on, and decodes the reply.
func (c *Client) call(ctx context.Context, method, path string, query url.Values, body map[string]any, reply any) error {
	root := c.roots.compute + "/compute/v1/"
	if Ref(path).isDNS() {
		root = c.roots.dns + "/dns/v1/"
	}
	var content io.Reader
	if body != nil {
		text, err := json.Marshal(body, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err != nil {
			return fmt.Errorf("encode the request: %w", err)
		}
		content = bytes.NewReader(text)
	}
	request, err := http.NewRequestWithContext(ctx, method, root, content)
	if err != nil {
		return fmt.Errorf("make the request: %w", err)
	}
	request.URL.Path += path
	request.URL.RawQuery = "prettyPrint=false"
	if len(query) > 0 {
		request.URL.RawQuery += "&" + query.Encode()
	}
	if body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Explain(err)
	}
	defer response.Body.Close()
	if err := googleapi.CheckResponse(response); err != nil {
		return Explain(err)
	}
	text, err := io.ReadAll(response.Body)
	if err == nil && len(text) > 0 {
		err = json.Unmarshal(text, reply, jsontext.AllowInvalidUTF8(true))
	}
	if err != nil {
		return fmt.Errorf("read the reply to %s %s: %w", method, path, err)
	}
	return nil
}
