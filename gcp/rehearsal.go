package gcp

import (
	"context"
	"fmt"
	"net/http"

	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
)

// sandboxHeaders adds what a twin, or a sandbox that makes stand-ins, must be told.
type sandboxHeaders struct {
	next     http.RoundTripper
	access   string
	standIns bool
}

func (t sandboxHeaders) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if t.access != "" {
		request.Header.Set(rehearsal.AccessHeader, t.access)
	}
	if hint, external := rehearsal.HintOf(request.Context()); t.standIns && (external || !isRead(request)) {
		request.Header.Set(rehearsal.StandInHeader, hint.Header())
	}
	return t.next.RoundTrip(request)
}

// rehearse has the client's calls go to a sandbox unsigned. In the twin of a real
// project the credentials still count: they give the default project, and the twin reads with them.
func (c *Client) rehearse(ctx context.Context, settings rehearsal.Settings) (err error) {
	headers := sandboxHeaders{next: &signer{signIn: c.signIn}, standIns: settings.StandIns}
	original := c.access
	if settings.InTwinOfReal() {
		original.Rehearsal, original.SandboxURL = false, ""
		if auth, _ := original.Auth.(object); len(auth) == 1 && auth["project_id"] != nil { // all that is known of a sealed key
			original.Auth = nil
		}
		if err := c.loadCredentials(ctx, original); err != nil {
			return err
		}
	}
	if settings.InTwin() {
		if headers.access, err = settings.Seal(original); err != nil {
			return fmt.Errorf("seal the credentials for the twin: %w", err)
		}
	}
	c.transport = headers
	return nil
}
