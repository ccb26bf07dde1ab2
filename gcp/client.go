// Package gcp talks to Google Cloud's APIs: it signs
// in, retries, waits for operations and explains failures.
//
// Bodies travel as plain JSON, because the generated structs would drop zeros
// and the fields that they do not know. Each style of API has a protocol.
package gcp

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"golang.org/x/oauth2"
	"google.golang.org/api/compute/v1"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
)

// Access says how to reach GCP. What it leaves out comes from the environment.
type Access struct {
	// Auth is a key as a map or as JSON text, the path of its file, or a map
	// with an access_token.
	Auth any
	// Dir is where a relative path in Auth starts.
	Dir         string
	Impersonate string
	// Endpoints override the URLs of the APIs, by name.
	Endpoints map[string]string
	// Rehearsal sends every call to SandboxURL, and signs in nowhere.
	Rehearsal  bool
	SandboxURL string
	// ReadOnly refuses to send anything but reads. Signing in is not affected.
	ReadOnly bool
}

// Client is safe for concurrent use, and limits its own use of the APIs, so
// there should be one for each [Access].
type Client struct {
	roots   endpoints
	access  Access
	secrets []string
	project string
	signIn  func() (identity, error)

	// transport sends a request once, and http retries.
	transport http.RoundTripper
	http      *http.Client
	compute   *computeProtocol
	dns       *dnsProtocol
	policies  *policyProtocol
}

// NewClient checks what can be checked offline, and makes no call.
func NewClient(ctx context.Context, access Access) (*Client, error) {
	roots, err := access.endpoints()
	if err != nil {
		return nil, err
	}
	c := &Client{roots: roots, access: access}
	// Tokens are renewed long after the call that first needed one.
	ctx = context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, &http.Client{Timeout: time.Minute})
	if err := c.loadCredentials(ctx, access); err != nil {
		return nil, err
	}
	if c.transport = (&signer{signIn: c.signIn}); access.Rehearsal {
		if err := c.rehearse(ctx, rehearsal.Current()); err != nil {
			return nil, err
		}
	}
	c.http = c.httpClient(&retrier{next: c.transport, limiter: newLimiter()})
	typed, err := compute.NewService(ctx, option.WithHTTPClient(c.http), option.WithEndpoint(roots.compute+"/compute/v1/"))
	if err != nil {
		return nil, fmt.Errorf("make the Compute Engine client: %w", err)
	}
	c.compute = &computeProtocol{client: c, typed: typed, inFlight: map[string]chan struct{}{}}
	c.dns = &dnsProtocol{client: c, base: roots.dns + "/dns/v1/", batchers: map[Ref]*batcher{}}
	c.policies = &policyProtocol{restProtocol: restProtocol{c}}
	return c, nil
}

func (c *Client) httpClient(transport http.RoundTripper) *http.Client {
	if c.access.ReadOnly {
		transport = readOnly{transport}
	}
	return &http.Client{Transport: transport}
}

// Secrets returns the parts of [Access.Auth] that must stay hidden.
func (c *Client) Secrets() []string { return c.secrets }

// KnownProject returns the default project if that takes no call, or "".
func (c *Client) KnownProject() string { return c.project }

// Project returns the default project, or "" if there is none. It may have to
// look for the default credentials.
func (c *Client) Project() (string, error) {
	if c.project != "" {
		return c.project, nil
	}
	who, err := c.signIn()
	return who.key.field("project_id"), err
}

// Compute returns the typed client. Pass its errors through [Explain].
func (c *Client) Compute() *compute.Service { return c.compute.typed }

// Storage returns a client that leaves retries to its caller, who alone knows
// whether a conditional write may be repeated. It fails if there are no credentials.
func (c *Client) Storage(ctx context.Context) (*storage.Service, error) {
	if _, err := c.signIn(); err != nil {
		return nil, err
	}
	service, err := storage.NewService(ctx,
		option.WithHTTPClient(c.httpClient(c.transport)),
		option.WithEndpoint(c.roots.storage+"/storage/v1/"))
	if err != nil {
		return nil, fmt.Errorf("make the Cloud Storage client: %w", err)
	}
	return service, nil
}
