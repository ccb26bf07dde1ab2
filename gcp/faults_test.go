package gcp_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/gcp-provision/gcp-provision/gcp"
)

func anonymous(t *testing.T, handler http.HandlerFunc) *gcp.Client {
	t.Helper()
	client, err := gcp.NewClient(t.Context(), gcp.Access{Rehearsal: true, SandboxURL: serve(t, handler)})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func refuse(w http.ResponseWriter, status int, reason string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error":{"code":%d,"message":"No.","errors":[{"reason":%q}]}}`, status, reason)
}

func TestOnlyPassingFaultsAreRetried(t *testing.T) {
	for _, test := range []struct {
		status      int
		reason, fix string // no fix: the third attempt succeeds
	}{
		{403, "rateLimitExceeded", ""}, {429, "", ""}, {503, "backendError", ""},
		{403, "forbidden", "grant the account"}, {403, "accessNotConfigured", "enable the API"},
		{403, "quotaExceeded", "more quota"}, {401, "authError", "gcp_config.auth"}, {400, "invalid", "No (invalid)"},
	} {
		var ids []string
		client := anonymous(t, func(w http.ResponseWriter, r *http.Request) {
			if ids = append(ids, r.URL.Query().Get("requestId")); len(ids) < 3 {
				refuse(w, test.status, test.reason)
				return
			}
			fmt.Fprint(w, `{"status":"DONE"}`)
		})
		err := client.Do(t.Context(), gcp.Request{Method: http.MethodPost, Path: "projects/p/global/networks", Body: map[string]any{}, ID: "id"})
		if test.fix == "" && (err != nil || !slices.Equal(ids, []string{"id", "id", "id"})) ||
			test.fix != "" && (err == nil || len(ids) != 1 || !strings.Contains(err.Error(), test.fix)) {
			t.Errorf("%d %s: got %v after the requests %q", test.status, test.reason, err, ids)
		}
	}
}

func TestAFailedPollSaysNothingOfTheOperation(t *testing.T) {
	client := anonymous(t, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/wait") {
			refuse(w, http.StatusForbidden, "forbidden")
			return
		}
		fmt.Fprint(w, `{"name":"op","status":"RUNNING"}`)
	})
	err := client.Do(t.Context(), gcp.Request{Method: http.MethodDelete, Path: "projects/p/global/networks/n"})
	if err == nil || gcp.Answered(err) != nil {
		t.Errorf("got %v, want an error that leaves the outcome open", err)
	}
}

func TestOneBadRecordFailsAlone(t *testing.T) {
	var stored atomic.Int64
	client := anonymous(t, func(w http.ResponseWriter, r *http.Request) {
		var change struct{ Additions []string }
		if err := json.NewDecoder(r.Body).Decode(&change); err != nil || slices.Contains(change.Additions, "7") {
			refuse(w, http.StatusConflict, "alreadyExists")
			return
		}
		stored.Add(int64(len(change.Additions)))
		fmt.Fprint(w, `{"status":"done"}`)
	})
	t.Setenv("PROVISION_BACKOFF_SCALE", "1")
	var records sync.WaitGroup
	for i := range 50 {
		records.Go(func() {
			body := map[string]any{"additions": []any{strconv.Itoa(i)}}
			err := client.Do(t.Context(), gcp.Request{Method: http.MethodPost, Path: "projects/p/managedZones/z/changes", Body: body})
			if i == 7 && !errors.Is(err, gcp.ErrExists) || i != 7 && err != nil {
				t.Errorf("record %d: %v", i, err)
			}
		})
	}
	if records.Wait(); stored.Load() != 49 {
		t.Errorf("%d records were stored, want 49", stored.Load())
	}
}
