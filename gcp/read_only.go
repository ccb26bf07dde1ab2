package gcp

import (
	"fmt"
	"net/http"

	"github.com/gcp-provision/gcp-provision/internal/lazy"
)

// readingPost matches the paths of the reads that are sent by POST.
var readingPost = lazy.Compile(`[^/]:getIamPolicy$|/(global|regions/[^/]+|zones/[^/]+)/` +
	`(instanceGroups/[^/]+/listInstances|instanceGroupManagers/[^/]+/list(ManagedInstances|PerInstanceConfigs)|networkEndpointGroups/[^/]+/listNetworkEndpoints)$`)

// readOnly lets nothing but reads leave.
type readOnly struct{ next http.RoundTripper }

func (t readOnly) RoundTrip(request *http.Request) (*http.Response, error) {
	if isRead(request) {
		return t.next.RoundTrip(request)
	}
	if request.Body != nil {
		request.Body.Close()
	}
	return nil, &Error{Cause: ErrRejected, Message: fmt.Sprintf("%s %s was not sent, as this client only reads", request.Method, request.URL.Path)}
}

func isRead(request *http.Request) bool {
	// Google's servers let either of these stand for the method.
	if request.Header.Get("X-HTTP-Method-Override") != "" || request.URL.Query().Has("$httpMethod") {
		return false
	}
	return request.Method == http.MethodGet || request.Method == http.MethodPost && readingPost.MatchString(request.URL.EscapedPath())
}
