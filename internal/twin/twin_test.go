package twin

import (
	"net/http"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
	"github.com/gcp-provision/gcp-provision/internal/rehearsal"
	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
)

func TestServesOnlyThoseWithItsKey(t *testing.T) {
	original := sandboxtest.Start(t, sandbox.Options{})
	twin, err := Start(t.Context(), Options{Original: original.URL()})
	if err != nil {
		t.Fatal(err)
	}
	defer twin.Close()
	for _, c := range []struct {
		key  []byte
		want int
	}{{nil, http.StatusForbidden}, {make([]byte, rehearsal.KeySize), http.StatusForbidden}, {twin.Key(), http.StatusOK}} {
		request, _ := http.NewRequest(http.MethodGet, twin.URL()+"/pubsub/v1/projects/shop-prod/topics", nil)
		header, _ := rehearsal.Settings{TwinKey: c.key}.Seal(gcp.Access{})
		request.Header.Set(rehearsal.AccessHeader, header)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		response.Body.Close()
		if read := original.Stats().Requests > 0; response.StatusCode != c.want || read != (c.want == http.StatusOK) {
			t.Errorf("status %d, want %d; the original was read: %v", response.StatusCode, c.want, read)
		}
	}
}
