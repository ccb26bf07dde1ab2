package gcp

import (
	"context"
	"errors"
	"maps"
	"net/http"
)

// Get reads an object. It returns nil, and no error, if there is none. Many reads of one
// collection at once share a list, which is sent after each of them was asked for.
func (c *Client) Get(ctx context.Context, ref Ref) (found map[string]any, err error) {
	if api := c.protocolFor(string(ref)); api == protocol(c.policies) {
		found, err = c.policies.read(ctx, string(ref))
	} else if found = c.getInBulk(ctx, ref); found == nil {
		found, _, err = c.call(ctx, api, Request{Method: http.MethodGet, Path: string(ref)})
	}
	if errors.Is(err, ErrNotFound) {
		return nil, nil
	}
	return found, err
}

// List reads every page of a collection, such as projects/p/global/networks or
// projects/p/aggregated/instances.
func (c *Client) List(ctx context.Context, path string) ([]map[string]any, error) {
	var objects []object
	err := c.eachPage(ctx, path, nil, func(items []object) bool {
		objects = append(objects, items...)
		return true
	})
	if err != nil {
		return nil, err
	}
	return objects, nil
}

// eachPage gives visit the objects of each page, for as long as it returns true.
func (c *Client) eachPage(ctx context.Context, path string, query map[string]string, visit func([]object) bool) error {
	api, request := c.protocolFor(path), Request{Method: http.MethodGet, Path: path, Query: map[string]string{}}
	maps.Copy(request.Query, query)
	for {
		page, _, err := c.call(ctx, api, request)
		if err != nil {
			return err
		}
		token := textIn(page, "nextPageToken")
		if !visit(api.items(path, page)) || token == "" {
			return nil
		}
		request.Query["pageToken"] = token
	}
}
