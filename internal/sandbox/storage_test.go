package sandbox_test

import (
	"bytes"
	"crypto/rand"
	"io"
	"net/http"
	"testing"

	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
)

func TestUploadsThroughTheClientLibrary(t *testing.T) {
	c := start(t, sandbox.Options{})
	service, err := storage.NewService(t.Context(), option.WithEndpoint(c.URL()+"/storage/v1/"), option.WithHTTPClient(http.DefaultClient))
	if err != nil {
		t.Fatal(err)
	}
	const chunk = googleapi.MinUploadChunkSize
	for name, size := range map[string]int{"dir/multipart": 10, "dir/resumable": 2*chunk + 1, "whole chunks": 2 * chunk} {
		data := make([]byte, size)
		_, _ = rand.Read(data)
		upload := func() error {
			_, err := service.Objects.Insert("demo", &storage.Object{Name: name}).Media(bytes.NewReader(data), googleapi.ChunkSize(chunk)).IfGenerationMatch(0).Do()
			return err
		}
		if err := upload(); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if e, _ := upload().(*googleapi.Error); e == nil || e.Code != http.StatusPreconditionFailed { //nolint:errorlint // The library does not wrap it.
			t.Errorf("%s: a second create-only upload gave %v", name, e)
		}
		response, err := service.Objects.Get("demo", name).Download()
		if err != nil {
			t.Fatal(err)
		}
		got, _ := io.ReadAll(response.Body)
		if response.Body.Close(); !bytes.Equal(got, data) {
			t.Errorf("%s: the download differs", name)
		}
	}
	const objects = "/storage/v1/b/demo/o"
	c.run(`
		GET ` + objects + `?delimiter=/ => prefixes=[dir/]; items.#=1
		GET ` + objects + `?prefix=dir/&maxResults=1 => items.0.name=dir/multipart
		GET ` + objects + `?prefix=dir/&pageToken=<` + objects + `?maxResults=1 nextPageToken> => items.#=1; items.0.name=dir/resumable
		PATCH ` + objects + `/dir%2Fmultipart?ifMetagenerationMatch=1 {"metadata":{"k":"v"}} => metageneration=2
		DELETE ` + objects + `/dir%2Fmultipart?ifGenerationMatch=1 => 412 conditionNotMet
		DELETE ` + objects + `/dir%2Fmultipart?ifGenerationMatch=<` + objects + `/dir%2Fmultipart generation>
		DELETE /storage/v1/b/demo => 409 conflict
		GET /storage/v1/b/no_such_bucket/o => 404 notFound
		POST /storage/v1/b?project=demo {"name":"mine"}
		DELETE /storage/v1/b/mine
		GET /storage/v1/b/mine => 404 notFound`)
	c.wantResources("storage#object dir/resumable", "storage#object whole chunks")
}
