package state

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/sandbox/sandboxtest"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// victimVariable makes the test binary a run that holds a state until it is killed.
const victimVariable = "STATE_TEST_VICTIM"

func TestMain(m *testing.M) {
	if where := os.Getenv(victimVariable); where != "" {
		if err := writeUntilKilled(where); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		os.Exit(1)
	}
	os.Exit(m.Run())
}

// writeUntilKilled prints the key of each instance once it is durable.
func writeUntilKilled(where string) error {
	ctx := context.Background()
	at := Local(where, "default")
	if url, bucket, ok := strings.Cut(where, "#"); ok {
		at = site{url: url, bucket: bucket}.at("default")
	}
	store, err := Open(ctx, at, Options{Keys: &Keyring{}, Command: "victim"})
	for i := 0; err == nil; i++ {
		key := fmt.Sprint("vm", i)
		if err = store.Write(put(key, Values{"n": int64(i)}))(ctx); err == nil {
			_, err = fmt.Fprintln(os.Stdout, key)
		}
	}
	return err
}

// site is a state directory, or a bucket on some server.
type site struct {
	dir, url, bucket string
	// transport, if set, stands between a client and the server.
	transport roundTripper
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func (s site) service() *storage.Service {
	client := &http.Client{}
	if s.transport != nil {
		client.Transport = s.transport
	}
	service, err := storage.NewService(context.Background(), option.WithEndpoint(s.url+"/storage/v1/"), option.WithHTTPClient(client))
	if err != nil {
		panic(err)
	}
	return service
}

func (s site) at(deployment string) Location {
	if s.dir != "" {
		return Local(s.dir, deployment)
	}
	at := Bucket(s.service(), s.bucket, "/team/", deployment).(objects)
	at.writeInterval = time.Millisecond
	return at
}

func (s site) deployments(t *testing.T) []string {
	t.Helper()
	if s.dir != "" {
		return must(ListLocal(s.dir))(t)
	}
	return must(ListBucket(t.Context(), s.service(), s.bucket, "team"))(t)
}

// overwrite changes a file behind the store's back. Nil deletes it.
func (s site) overwrite(t *testing.T, name string, data []byte) {
	t.Helper()
	switch at := s.at("default").(type) {
	case local:
		if data == nil {
			check(t, os.Remove(at.path(name)))
		} else {
			check(t, os.WriteFile(at.path(name), data, fileMode))
		}
	case objects:
		if data == nil {
			check(t, at.service.Objects.Delete(s.bucket, at.folder+name).Do())
		} else {
			must(at.service.Objects.Insert(s.bucket, &storage.Object{Name: at.folder + name}).Media(bytes.NewReader(data)).Do())(t)
		}
	}
}

func localSite(t *testing.T) site { return site{dir: filepath.Join(t.TempDir(), "state")} }

func bucketSite(t *testing.T, url string) site {
	s := site{url: url, bucket: "b" + strings.ToLower(rand.Text())}
	must(s.service().Buckets.Insert("sandbox-project", &storage.Bucket{Name: s.bucket}).Do())(t)
	return s
}

func sandboxSite(t *testing.T, behaviors ...sandbox.Behavior) site {
	return bucketSite(t, sandboxtest.Start(t, sandbox.Options{Behaviors: behaviors}).URL())
}

// startFakeGCS runs fsouza/fake-gcs-server on loopback and returns its URL.
func startFakeGCS(t *testing.T) string {
	program := os.Getenv("PROVISION_FAKE_GCS")
	if program == "" {
		var err error
		if program, err = exec.LookPath("fake-gcs-server"); err != nil {
			t.Skip("fake-gcs-server is neither on PATH nor in PROVISION_FAKE_GCS")
		}
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	address := listener.Addr().String()
	check(t, listener.Close())
	host, port, _ := net.SplitHostPort(address)
	server := exec.CommandContext(t.Context(), program, "-scheme", "http", "-host", host, "-port", port, "-backend", "memory")
	output := must(server.StderrPipe())(t)
	server.Stdout = server.Stderr
	check(t, server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	for lines := bufio.NewScanner(output); lines.Scan(); {
		if strings.Contains(lines.Text(), "server started") {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return "http://" + address
		}
	}
	t.Fatal("fake-gcs-server ended before it served")
	return ""
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got  %#v\nwant %#v", got, want)
	}
}

func failsWith(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got the error %v, want one that says %q", err, part)
		}
	}
}

func newKeys(t testing.TB) *Keyring {
	return &Keyring{path: filepath.Join(t.TempDir(), "config", "state.key")}
}

// with returns the options of a new command that was given some secrets.
func with(keys *Keyring, secrets ...any) Options {
	set := secret.NewSet()
	set.Add(secrets)
	return Options{Keys: keys, Secrets: set, Command: "install"}
}

func plain() Options { return with(&Keyring{}) }

func put(key string, attributes Values) Batch {
	return Batch{Instances: map[string]*Instance{key: {Key: key, ID: key, Node: "vm", State: "started", Attributes: attributes}}}
}

func drop(key string) Batch { return Batch{Instances: map[string]*Instance{key: nil}} }

// begin opens a store and makes each batch durable by itself.
func begin(t *testing.T, at Location, options Options, batches ...Batch) *Store {
	t.Helper()
	store := must(Open(t.Context(), at, options))(t)
	t.Cleanup(func() { _ = store.Close() })
	for _, batch := range batches {
		check(t, store.Write(batch)(t.Context()))
	}
	return store
}

func run(t *testing.T, at Location, options Options, batches ...Batch) {
	t.Helper()
	check(t, begin(t, at, options, batches...).Close())
}

// crash leaves the files as a killed run would, but frees the lock.
func crash(t *testing.T, at Location, options Options, batches ...Batch) {
	t.Helper()
	store := begin(t, at, options, batches...)
	store.fail(errClosed)
	_ = store.Close()
}

func read(t *testing.T, at Location, options Options) *State {
	t.Helper()
	return must(Read(t.Context(), at, options))(t)
}

// files returns the contents of a location, less its lock.
func files(t *testing.T, at Location) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, name := range must(at.list(t.Context()))(t) {
		if name != lockFile && name != holderFile {
			all[name] = string(must(at.read(t.Context(), name))(t))
		}
	}
	return all
}

func noFileHolds(t *testing.T, at Location, texts ...string) {
	t.Helper()
	for name, content := range files(t, at) {
		for _, text := range texts {
			if strings.Contains(content, text) {
				t.Errorf("%s holds %q:\n%s", name, text, content)
			}
		}
	}
}
