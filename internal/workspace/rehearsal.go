package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"google.golang.org/api/googleapi"
	"google.golang.org/api/option"
	"google.golang.org/api/storage/v1"

	"github.com/gcp-provision/gcp-provision/internal/sandbox"
	"github.com/gcp-provision/gcp-provision/internal/secret"
)

// sandboxURL returns the root of the rehearsal's cloud, starting the embedded
// one if need be. It is empty outside a rehearsal.
func (w *Workspace) sandboxURL(ctx context.Context) (string, error) {
	switch {
	case !w.rehearsal():
		return "", nil
	case w.config.SandboxURL != "":
		return w.config.SandboxURL, checkListening(ctx, w.config.SandboxURL)
	}
	w.cloudMu.Lock()
	defer w.cloudMu.Unlock()
	if w.cloud != nil {
		return w.cloud.URL(), nil
	}
	dir := w.embeddedCloudDir()
	seal, unseal, err := w.keys.Cipher(dir)
	if err != nil {
		return "", err
	}
	sealer := &journalSealer{hidden: w.config.Hidden, stored: secret.NewSet(), encrypt: seal, decrypt: unseal}
	ctx, cancel := UntilStopped(ctx, w.config.Stop)
	defer cancel()
	waiting := time.AfterFunc(2*time.Second, func() { w.log.Note("Waiting for the embedded sandbox, which another command may be using.") })
	defer waiting.Stop()
	if w.cloud, err = sandbox.Start(ctx, "", sandbox.Options{Dir: dir, Seal: sealer.seal, Unseal: sealer.unseal}); err != nil {
		return "", fmt.Errorf("start the sandbox: %w", err)
	}
	return w.cloud.URL(), nil
}

func (w *Workspace) embeddedCloudDir() string {
	return filepath.Join(w.localDir(true), "cloud")
}

// checkSameSandbox warns if a deployment moves between the embedded cloud and a
// served one, which share a state. Served ones are not told apart, since a server
// may come back on another port.
func (w *Workspace) checkSameSandbox(workDir string, installed, changes bool) {
	if inBucket(w.config.State) && storageEmulator() == "" {
		return // the state is inside the cloud that it describes
	}
	marker, served := filepath.Join(workDir, "served"), w.config.SandboxURL != ""
	_, err := os.Stat(marker)
	switch wasServed := err == nil; {
	case served == wasServed:
		return
	case installed && served:
		// A state that came from another folder has no marker either.
		if _, err := os.Stat(w.embeddedCloudDir()); err == nil {
			w.log.Warn("this deployment was rehearsed with --sandbox, which is another cloud; its resources will seem to be gone")
		}
	case installed:
		w.log.Warn("this deployment was rehearsed with --sandbox-url, which is another cloud; its resources will seem to be gone")
	}
	// Failing to keep the marker costs only a warning.
	if changes && served && os.MkdirAll(workDir, 0o700) == nil {
		_ = os.WriteFile(marker, nil, 0o600)
	} else if changes {
		_ = os.Remove(marker)
	}
}

// checkListening fails at once where the plugin would retry for minutes.
func checkListening(ctx context.Context, root string) error {
	parsed, err := url.Parse(root)
	if err != nil {
		return err
	}
	dialer := net.Dialer{Timeout: 5 * time.Second}
	conn, err := dialer.DialContext(ctx, "tcp", net.JoinHostPort(parsed.Hostname(), cmp.Or(parsed.Port(), parsed.Scheme)))
	if err != nil {
		return fmt.Errorf("no sandbox answers at %s; start one with `provision sandbox serve`, or use --sandbox: %w", root, err)
	}
	return conn.Close()
}

// storageEmulator returns the Storage on this machine that the environment names, or "".
func storageEmulator() string {
	endpoint := cmp.Or(os.Getenv("GOOGLE_STORAGE_CUSTOM_ENDPOINT"), os.Getenv("CLOUDSDK_API_ENDPOINT_OVERRIDES_STORAGE"))
	if parsed, err := url.Parse(endpoint); err != nil || (parsed.Hostname() != "localhost" && !net.ParseIP(parsed.Hostname()).IsLoopback()) {
		return ""
	}
	return endpoint
}

// rehearsalStorage returns the Storage that holds a rehearsal's gs:// state: the
// sandbox's own, unless the environment names an emulator on this machine.
func (w *Workspace) rehearsalStorage(ctx context.Context, bucket string) (*storage.Service, error) {
	endpoint := storageEmulator()
	if endpoint == "" {
		var err error
		if endpoint, err = w.sandboxURL(ctx); err != nil {
			return nil, err
		}
	}
	endpoint = strings.TrimSuffix(strings.TrimRight(endpoint, "/"), "/storage/v1") + "/storage/v1/"
	service, err := storage.NewService(ctx, option.WithEndpoint(endpoint), option.WithHTTPClient(http.DefaultClient))
	if err != nil {
		return nil, err
	}
	if w.readOnly {
		return service, nil
	}
	_, err = service.Objects.List(bucket).MaxResults(1).Context(ctx).Do()
	if failure, is := errors.AsType[*googleapi.Error](err); is && failure.Code == http.StatusNotFound {
		// If this fails, or another command won the race, opening the state tells.
		_, _ = service.Buckets.Insert("sandbox-project", &storage.Bucket{Name: bucket}).Context(ctx).Do()
	}
	return service, nil
}
