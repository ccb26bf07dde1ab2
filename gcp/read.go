package gcp

import (
	"context"
	"errors"
	"net/http"
)

// Get reads an object. It returns nil, and no error, if there is none.
func (c *Client) Get(ctx context.Context, ref Ref) (found map[string]any, err error) {
	if api := c.protocolFor(string(ref)); api == protocol(c.policies) {
		found, err = c.policies.read(ctx, string(ref))
	} else {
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
	api := c.protocolFor(path)
	var objects []object
	for request := (Request{Method: http.MethodGet, Path: path}); ; {
		page, _, err := c.call(ctx, api, request)
		if err != nil {
			return nil, err
		}
		objects = append(objects, api.items(path, page)...)
		token := textIn(page, "nextPageToken")
		if token == "" {
			return objects, nil
		}
		request.Query = map[string]string{"pageToken": token}
	}
}
