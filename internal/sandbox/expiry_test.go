package sandbox

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gcp-provision/gcp-provision/internal/sandbox/core"
)

// A fake clock cannot serve a socket, so this test calls the handler.
func TestOldOperationsDoNotPileUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, err := core.Open(t.Context(), core.Config{OperationTTL: time.Hour}, apis)
		if err != nil {
			t.Fatal(err)
		}
		s, kept := &Server{cloud: c}, 0
		for day := range 3 {
			request := httptest.NewRequest(http.MethodPatch, "/compute/v1/projects/demo/global/networks/default", strings.NewReader("{}"))
			answer := httptest.NewRecorder()
			if s.serveAPI(answer, request); answer.Code != http.StatusOK {
				t.Fatal(answer.Body)
			}
			if day > 0 && c.Len() != kept {
				t.Errorf("on day %d the cloud keeps %d records, and the day before %d", day, c.Len(), kept)
			}
			kept = c.Len()
			time.Sleep(24 * time.Hour)
		}
	})
}
