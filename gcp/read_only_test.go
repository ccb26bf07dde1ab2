package gcp_test

import (
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/api/compute/v1"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/gcp"
)

func TestReadOnlyClientSendsOnlyReads(t *testing.T) {
	var arrived atomic.Int32
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if arrived.Add(1); strings.Contains(r.URL.Path, "/moved:") {
			http.Redirect(w, r, "/v1/projects/p/topics/t:publish", http.StatusTemporaryRedirect)
			return
		}
		_, _ = w.Write([]byte("{}"))
	})
	client, err := gcp.NewClient(t.Context(), gcp.Access{Auth: map[string]any{"access_token": "t"}, Endpoints: map[string]string{"pubsub": url}, ReadOnly: true})
	if err != nil {
		t.Fatal(err)
	}
	buckets, err := client.Storage(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	const zone, topics = "//compute.googleapis.com/compute/v1/projects/p/zones/z/", "//pubsub.googleapis.com/v1/projects/p/topics/"
	send := func(method, path string) func() error {
		return func() error {
			return client.Do(t.Context(), gcp.Request{Method: method, Path: path, Body: map[string]any{}})
		}
	}
	for name, c := range map[string]struct {
		call    func() error
		arrives int32
		refused bool
	}{
		"get":                      {send("GET", topics+"t"), 1, false},
		"policy":                   {send("POST", topics+"t:getIamPolicy"), 1, false},
		"members":                  {send("POST", zone+"instanceGroups/g/listInstances"), 1, false},
		"managed members":          {send("POST", zone+"instanceGroupManagers/g/listManagedInstances"), 1, false},
		"insert":                   {send("POST", "projects/p/global/networks"), 0, true},
		"delete":                   {send("DELETE", "projects/p/global/networks/n"), 0, true},
		"patch":                    {send("PATCH", topics+"t"), 0, true},
		"put":                      {send("PUT", topics+"t:getIamPolicy"), 0, true},
		"set policy":               {send("POST", topics+"t:setIamPolicy"), 0, true},
		"DNS change":               {send("POST", "projects/p/managedZones/z/changes"), 0, true},
		"a name like a read":       {send("POST", topics+"getIamPolicy"), 0, true},
		"a read in the query":      {send("POST", topics+"t:publish?x=t:getIamPolicy"), 0, true},
		"a method in the query":    {send("GET", topics+"t?$httpMethod=DELETE"), 0, true},
		"a redirect into a change": {send("POST", topics+"moved:getIamPolicy"), 1, true},
		"typed client": {func() error {
			_, err := client.Compute().Networks.Insert("p", &compute.Network{}).Do()
			return err
		}, 0, true},
		"upload": {func() error {
			_, err := buckets.Objects.Insert("b", &storage.Object{Name: "o"}).Media(strings.NewReader("x")).Do()
			return err
		}, 0, true},
	} {
		arrived.Store(0)
		if err := c.call(); arrived.Load() != c.arrives || errors.Is(err, gcp.ErrRejected) != c.refused || !c.refused && err != nil {
			t.Errorf("%s: %d requests arrived, and the error is %v", name, arrived.Load(), err)
		}
	}
}
